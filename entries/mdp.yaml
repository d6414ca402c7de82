# yaml-language-server: $schema=../entry.schema.json
name: Markov decision process
synonyms: [MDP]
topic: Reinforcement learning
abstract: A model of decisions in sequence, in which the chances of the next state and reward depend only on the present state and action.
description: |
  A Markov decision process states the rules of a task in [[rl]] [@Sutton2018, Ch. 3]. It has

  - *states* $s$ and *actions* $a$, here finitely many;
  - the [[condprob]] $P(s' \mid s, a)$ of each next state $s'$;
  - the expected *reward* $r(s, a)$ of each action in each state;
  - a **discount factor** $0 \le \gamma < 1$, by which a reward is multiplied for each step that it is delayed.

  The **Markov property** says that, given the present state and action, the earlier history tells nothing
  more about what happens next.

  A deterministic **policy** $\pi$ picks an action $\pi(s)$ in each state. Its *value* $V^\pi(s)$ is the
  expected sum of discounted rewards when it starts in $s$, and $V^\pi$ is its **value function**. A
  value is the expected first reward plus the discounted expected value of what follows:

  $$V^\pi(s) = r(s, \pi(s)) + \gamma \sum_{s'} P(s' \mid s, \pi(s)) \, V^\pi(s').$$

  This is one linear equation per state. Remarkably, [there is a deterministic policy that is best in all
  states at once]{check="best in all cells at once"}. [[valueiteration|Value iteration]] finds one.

  In the demo, the states are the eight cells of a corridor, and the actions are left and right. One move
  in ten goes the wrong way. Leaving on the left pays 1, leaving on the right pays 10, and either ends the walk.

  ![The best action in each cell, and the cell's value. The best policy goes left in {{ valueiteration.go_left }} of the cells.](valueiteration-files/valueiteration.png)

  > [!EXERCISE]
  > Does the discount change only the values, or also the best policy? Try 0.3 and 0.9.

  > [!ANSWER]
  > Also the policy. At 0.3, the first three cells take the small, near reward. At 0.9, every cell heads
  > for the large one. The discount is a part of the goal.

  ## What goes wrong

  - A state that leaves something out can break the Markov property. A ball's position does not tell where
    it goes next without its velocity.
  - States multiply: ten variables with ten values each make ten billion.
  - The probabilities are rarely known. [[qlearning]] does without them.
see_also: [rl, valueiteration, qlearning, bandit]
demos:
  - script: valueiteration.py
    title: A near reward or a far one
