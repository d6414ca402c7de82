# yaml-language-server: $schema=../entry.schema.json
name: central limit theorem
topic: Probability
description: To be written.
