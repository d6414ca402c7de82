# yaml-language-server: $schema=../entry.schema.json
name: variance
topic: Probability
description: To be written.
