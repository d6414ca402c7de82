# yaml-language-server: $schema=../entry.schema.json
name: recall
topic: Evaluation
description: To be written.
