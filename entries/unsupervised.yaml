# yaml-language-server: $schema=../entry.schema.json
name: unsupervised learning
topic: Unsupervised learning
description: To be written.
