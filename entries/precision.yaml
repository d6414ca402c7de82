# yaml-language-server: $schema=../entry.schema.json
name: precision
topic: Evaluation
description: To be written.
