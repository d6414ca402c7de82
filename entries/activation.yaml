# yaml-language-server: $schema=../entry.schema.json
name: activation function
topic: Neural networks
description: To be written.
