# yaml-language-server: $schema=../entry.schema.json
name: random forest
topic: Trees and ensembles
description: To be written.
