# yaml-language-server: $schema=../entry.schema.json
name: gradient boosting
topic: Trees and ensembles
description: To be written.
