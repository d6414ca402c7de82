# yaml-language-server: $schema=../entry.schema.json
name: convolutional network
topic: Neural networks
description: To be written.
