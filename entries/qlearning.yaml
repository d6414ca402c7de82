# yaml-language-server: $schema=../entry.schema.json
name: Q-learning
topic: Reinforcement learning
description: To be written.
