# yaml-language-server: $schema=../entry.schema.json
name: ridge regression
topic: Learning
description: To be written.
