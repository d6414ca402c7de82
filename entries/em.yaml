# yaml-language-server: $schema=../entry.schema.json
name: expectation–maximization algorithm
topic: Unsupervised learning
description: To be written.
