# yaml-language-server: $schema=../entry.schema.json
name: coefficient of determination
topic: Evaluation
description: To be written.
