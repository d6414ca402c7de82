# yaml-language-server: $schema=../entry.schema.json
name: value iteration
topic: Reinforcement learning
description: To be written.
