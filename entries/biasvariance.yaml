# yaml-language-server: $schema=../entry.schema.json
name: bias–variance trade-off
topic: Generalization
description: To be written.
