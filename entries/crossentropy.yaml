# yaml-language-server: $schema=../entry.schema.json
name: cross-entropy
topic: Information theory
description: To be written.
