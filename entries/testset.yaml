# yaml-language-server: $schema=../entry.schema.json
name: test set
topic: Data
description: To be written.
