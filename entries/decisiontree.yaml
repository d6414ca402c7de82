# yaml-language-server: $schema=../entry.schema.json
name: decision tree
topic: Trees and ensembles
description: To be written.
