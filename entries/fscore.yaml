# yaml-language-server: $schema=../entry.schema.json
name: F1 score
topic: Evaluation
description: To be written.
