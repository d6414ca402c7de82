# yaml-language-server: $schema=../entry.schema.json
name: Markov decision process
topic: Reinforcement learning
description: To be written.
