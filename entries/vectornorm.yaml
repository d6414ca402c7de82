# yaml-language-server: $schema=../entry.schema.json
name: norm
topic: Linear algebra
description: To be written.
