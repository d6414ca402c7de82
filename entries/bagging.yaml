# yaml-language-server: $schema=../entry.schema.json
name: bagging
topic: Trees and ensembles
description: To be written.
