# yaml-language-server: $schema=../entry.schema.json
name: Kullback–Leibler divergence
topic: Information theory
description: To be written.
