# yaml-language-server: $schema=../entry.schema.json
name: Gaussian mixture model
topic: Unsupervised learning
description: To be written.
