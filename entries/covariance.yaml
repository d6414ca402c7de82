# yaml-language-server: $schema=../entry.schema.json
name: covariance
topic: Probability
description: To be written.
