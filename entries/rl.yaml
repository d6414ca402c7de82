# yaml-language-server: $schema=../entry.schema.json
name: reinforcement learning
synonyms: [RL]
topic: Reinforcement learning
abstract: Learning how to act from the rewards that one's own actions bring.
description: |
  An **agent**, such as a robot or a program that plays a game, acts in an *environment*. At each step $t$
  it sees a state $s_t$, and chooses an action $a_t$. It then receives a number, the **reward** $r_{t+1}$, and
  sees the next state. Its rule for choosing is its *policy* $\pi$. It seeks the policy with the highest
  [[expectation]] of the *return* [@Sutton2018, Ch. 3],

  $$G = r_1 + \gamma r_2 + \gamma^2 r_3 + \dots$$

  The *discount* $\gamma$, between 0 and 1, says how much later rewards count. Three things set
  reinforcement learning apart from [[supervised]]:

  - No [[label]] names the right action. The agent learns only what its own choice brought.
  - A reward can come long after the action that earned it.
  - The agent's actions decide which data it gets. It has to *explore* unfamiliar actions as well as
    *exploit* the best that it knows.

  ![A robot's estimates of the return for going left and going right. The left exit is near and pays 1. The right one is far and pays 10. A step to the left can be worth more than 1, since the robot can still turn back.](qlearning-files/qlearning.png)

  In the demo, [a robot that starts with estimates of zero and never explores settles for the small reward that it finds
  first]{check="settles for the small reward"}.

  The [[bandit]] isolates the problem of exploring, and the [[mdp]] adds states. If its rules are known,
  [[valueiteration]] computes a best policy. If not, [[qlearning]] can learn one from experience.
  *Policy-gradient* methods instead adjust the policy's parameters directly.

  > [!EXERCISE]
  > Set the probability of a random move to 0. What does the robot believe about going right?

  > [!ANSWER]
  > That it is worth 0, against 0.90 for going left. Going right is really worth 7.29, but the robot never
  > tries it, so nothing corrects its belief.

  ## What goes wrong

  - The agent pursues the reward as written. A cleaner that is paid for each piece of dirt collected gains
    by spilling it again.
  - Learning can take more trials than a real machine survives, and a policy learnt in a simulator may rely
    on the simulator's errors.
  - Results can vary widely between random seeds. Report several runs.
see_also: [mdp, bandit, qlearning, supervised]
demos:
  - script: qlearning.py
    title: Learning a corridor by walking it
