# yaml-language-server: $schema=../entry.schema.json
name: standardization
topic: Data
description: To be written.
