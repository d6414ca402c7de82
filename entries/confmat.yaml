# yaml-language-server: $schema=../entry.schema.json
name: confusion matrix
topic: Evaluation
description: To be written.
