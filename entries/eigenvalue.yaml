# yaml-language-server: $schema=../entry.schema.json
name: eigenvalue
topic: Linear algebra
description: To be written.
