# yaml-language-server: $schema=../entry.schema.json
name: epoch
topic: Optimization
description: To be written.
