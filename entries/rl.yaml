# yaml-language-server: $schema=../entry.schema.json
name: reinforcement learning
topic: Reinforcement learning
description: To be written.
