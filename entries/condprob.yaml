# yaml-language-server: $schema=../entry.schema.json
name: conditional probability
topic: Probability
description: To be written.
