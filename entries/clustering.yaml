# yaml-language-server: $schema=../entry.schema.json
name: clustering
topic: Unsupervised learning
description: To be written.
