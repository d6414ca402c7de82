# yaml-language-server: $schema=../entry.schema.json
name: dimensionality reduction
topic: Unsupervised learning
description: To be written.
