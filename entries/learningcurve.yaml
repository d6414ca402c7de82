# yaml-language-server: $schema=../entry.schema.json
name: learning curve
topic: Generalization
description: To be written.
