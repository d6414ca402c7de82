# yaml-language-server: $schema=../entry.schema.json
name: expected value
topic: Probability
description: To be written.
