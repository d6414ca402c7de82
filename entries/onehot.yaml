# yaml-language-server: $schema=../entry.schema.json
name: one-hot encoding
topic: Data
description: To be written.
