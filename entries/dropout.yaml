# yaml-language-server: $schema=../entry.schema.json
name: dropout
topic: Neural networks
description: To be written.
