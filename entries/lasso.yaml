# yaml-language-server: $schema=../entry.schema.json
name: lasso
topic: Learning
description: To be written.
