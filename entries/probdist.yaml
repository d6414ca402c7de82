# yaml-language-server: $schema=../entry.schema.json
name: probability distribution
topic: Probability
description: To be written.
