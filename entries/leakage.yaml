# yaml-language-server: $schema=../entry.schema.json
name: data leakage
topic: Data
description: To be written.
