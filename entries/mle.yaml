# yaml-language-server: $schema=../entry.schema.json
name: maximum likelihood
topic: Statistics
description: To be written.
