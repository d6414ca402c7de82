# yaml-language-server: $schema=../entry.schema.json
name: attention
topic: Neural networks
description: To be written.
