# yaml-language-server: $schema=../entry.schema.json
name: naive Bayes classifier
topic: Classification
description: To be written.
