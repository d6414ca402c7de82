# yaml-language-server: $schema=../entry.schema.json
name: transformer
topic: Neural networks
description: To be written.
