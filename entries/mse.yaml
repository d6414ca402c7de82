# yaml-language-server: $schema=../entry.schema.json
name: mean squared error
topic: Evaluation
description: To be written.
