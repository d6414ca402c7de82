# yaml-language-server: $schema=../entry.schema.json
name: Adam
topic: Optimization
description: To be written.
