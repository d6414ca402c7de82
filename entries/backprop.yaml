# yaml-language-server: $schema=../entry.schema.json
name: backpropagation
topic: Neural networks
description: To be written.
