# yaml-language-server: $schema=../entry.schema.json
name: imputation
topic: Data
description: To be written.
