# yaml-language-server: $schema=../entry.schema.json
name: momentum
topic: Optimization
description: To be written.
