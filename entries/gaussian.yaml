# yaml-language-server: $schema=../entry.schema.json
name: normal distribution
topic: Probability
description: To be written.
