# yaml-language-server: $schema=../entry.schema.json
name: outlier
topic: Data
description: To be written.
