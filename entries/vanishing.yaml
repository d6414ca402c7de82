# yaml-language-server: $schema=../entry.schema.json
name: vanishing gradient
topic: Neural networks
description: To be written.
