# yaml-language-server: $schema=../entry.schema.json
name: calibration
topic: Evaluation
description: To be written.
