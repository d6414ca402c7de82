# yaml-language-server: $schema=../entry.schema.json
name: ROC curve
topic: Evaluation
description: To be written.
