# yaml-language-server: $schema=../entry.schema.json
name: hierarchical clustering
topic: Unsupervised learning
description: To be written.
