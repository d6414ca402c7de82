# yaml-language-server: $schema=../entry.schema.json
name: singular value decomposition
topic: Linear algebra
description: To be written.
