# yaml-language-server: $schema=../entry.schema.json
name: curse of dimensionality
topic: Unsupervised learning
description: To be written.
