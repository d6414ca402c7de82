# yaml-language-server: $schema=../entry.schema.json
name: Gini impurity
topic: Trees and ensembles
description: To be written.
