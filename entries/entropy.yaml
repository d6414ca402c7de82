# yaml-language-server: $schema=../entry.schema.json
name: entropy
topic: Information theory
description: To be written.
