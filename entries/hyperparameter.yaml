# yaml-language-server: $schema=../entry.schema.json
name: hyperparameter
topic: Generalization
description: To be written.
