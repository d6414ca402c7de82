# yaml-language-server: $schema=../entry.schema.json
name: Q-learning
topic: Reinforcement learning
abstract: A method that learns from experience how much each action is worth in each state, without a model of the environment.
description: |
  In a [[mdp]], let $Q^*(s, a)$ be the expected sum of discounted rewards for taking the action $a$ in the
  state $s$, and acting as well as possible afterwards. This is the **action value**, and $Q^*$ is the optimal
  **Q-function**. Whoever knows $Q^*$ can simply pick the action with the
  highest value.

  Q-learning keeps a table $Q$ of estimates, the **Q-table**. After each move, it sees the reward $r$ and the next state
  $s'$, and nudges one entry [@Sutton2018, Sec. 6.5]:

  $$Q(s, a) \leftarrow Q(s, a) + \eta \left[ r + \gamma \max_{a'} Q(s', a') - Q(s, a) \right].$$

  Here $\eta$ is the [[learnrate]] and $\gamma < 1$ the discount. If the move ends the task, the maximum counts
  as 0. The bracket is the *temporal-difference error*. The update resembles [[valueiteration]], with one
  observed move in place of an average over all possible ones.

  ![The two estimates in the start cell of a corridor. The near exit on the left pays 1, and the far one on the right pays 10. A step to the left can be worth more than 1, since the robot can still turn back.](qlearning-files/qlearning.png)

  A finite table converges to $Q^*$ with probability 1 if the rewards are bounded, every action is tried in every state
  infinitely often, and each entry's rates satisfy $\sum \eta_t = \infty$ and $\sum \eta_t^2 < \infty$
  [@Watkins1992]. The demo's corridor involves no chance, so a constant rate will do. [With half of the moves
  random, the table comes within 0.01 of the exact values]{check="within 0.01"}.

  The method is *off-policy*: [even a robot that moves entirely at random learns the values of the best
  policy]{check="random moves alone"}.

  > [!EXERCISE]
  > Set `EPSILON = 0`, so that no move is random. Then also set `FIRST_GUESS = 10.0`. Which way does the robot prefer?

  > [!ANSWER]
  > At first left, with 0.90 against 0. With the optimistic guess it prefers right, with the exact value 7.29.
  > Untried moves now look attractive, so even a greedy robot tries them.

  ## What goes wrong

  - [Without exploring, the robot can settle for a small reward]{check="settles for the small reward"}, as a
    greedy player of a [[bandit]] does.
  - The maximum of noisy estimates tends to be too high. *Double Q-learning* counters this with two tables.
  - With too many states for a table, a [[neuralnet]] can stand in for it, but the guarantee of convergence is lost.
see_also: [rl, valueiteration, bandit]
demos:
  - script: qlearning.py
    title: Learning a corridor by walking it
