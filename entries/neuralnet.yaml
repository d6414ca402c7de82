# yaml-language-server: $schema=../entry.schema.json
name: neural network
topic: Neural networks
description: To be written.
