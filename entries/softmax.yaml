# yaml-language-server: $schema=../entry.schema.json
name: softmax function
topic: Neural networks
description: To be written.
