# yaml-language-server: $schema=../entry.schema.json
name: bootstrap
topic: Statistics
description: To be written.
