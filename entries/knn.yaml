# yaml-language-server: $schema=../entry.schema.json
name: k-nearest neighbours
topic: Classification
description: To be written.
