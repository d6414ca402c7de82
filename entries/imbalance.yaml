# yaml-language-server: $schema=../entry.schema.json
name: class imbalance
topic: Data
description: To be written.
