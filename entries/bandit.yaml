# yaml-language-server: $schema=../entry.schema.json
name: multi-armed bandit
topic: Reinforcement learning
description: To be written.
