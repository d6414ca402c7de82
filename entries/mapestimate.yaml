# yaml-language-server: $schema=../entry.schema.json
name: maximum a posteriori estimate
topic: Statistics
description: To be written.
