# yaml-language-server: $schema=../entry.schema.json
name: kernel
topic: Classification
description: To be written.
