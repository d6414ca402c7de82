# yaml-language-server: $schema=../entry.schema.json
name: early stopping
topic: Generalization
description: To be written.
