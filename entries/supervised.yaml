# yaml-language-server: $schema=../entry.schema.json
name: supervised learning
topic: Learning
description: To be written.
