# yaml-language-server: $schema=../entry.schema.json
name: confidence interval
topic: Statistics
description: To be written.
