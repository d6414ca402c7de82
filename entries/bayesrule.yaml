# yaml-language-server: $schema=../entry.schema.json
name: Bayes' rule
topic: Probability
description: To be written.
