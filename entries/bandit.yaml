# yaml-language-server: $schema=../entry.schema.json
name: multi-armed bandit
synonyms: [bandit, bandit problem]
topic: Reinforcement learning
abstract: The problem of choosing again and again among actions with unknown mean rewards, while seeing only the reward of the chosen one.
description: |
  A website can show one of five headlines to each visitor, and learns only how the shown one did. Each
  choice is an *arm*, named after the lever of a slot machine. Arm $a$ pays a random reward with an
  unknown mean $\mu_a$. This is [[rl]] with a single state [@Sutton2018, Ch. 2].

  The **regret** after $T$ rounds is the reward that you expect to lose against always pulling the best arm, whose mean is $\mu^*$:

  $$\E \sum_{t=1}^T (\mu^* - \mu_{a_t}).$$

  A *greedy* player always pulls the arm with the highest average so far. If the best arm starts
  unluckily, it may never get another chance. [In over a fifth of the demo's games, the greedy player
  never pulls it in the second half]{check="abandons the best arm"}.

  An **epsilon-greedy** player *explores* with the probability $\varepsilon$, by picking any arm at
  random, and otherwise *exploits* the best average. How much to do of each is the
  **exploration–exploitation trade-off**. [With $\varepsilon = 0.1$, exploring lowers the demo's regret
  over 500 rounds]{check="lowers the regret"}.

  ![Exploring costs at first, and can pay later. The regret ends at {{ bandit.regret:.0f }}, against {{ bandit.regret_greedy:.0f }} for greedy play.](bandit-files/bandit.png)

  The method of *upper confidence bounds* explores more selectively. It adds a bonus to each average, which
  is larger for rarely pulled arms, and pulls the arm with the highest sum.

  > [!EXERCISE]
  > Double $\varepsilon$ to 0.2. Does more exploring help?

  > [!ANSWER]
  > Not over 500 rounds. The regret rises from 63 to 87, above the greedy player's 73. The random pulls
  > alone now cost 0.14 per round.

  ## What goes wrong

  - A constant $\varepsilon$ never stops costing. [Even late rounds lose, on average, at least $\varepsilon$ times
    the mean gap between an arm and the best]{check="late rounds still cost"}. Let $\varepsilon$ shrink slowly.
  - If the means drift, old rewards mislead. Give recent ones more weight.
  - The averages are biased, because an unlucky arm gets fewer chances to recover. An ordinary [[confint]]
    does not allow for that.
see_also: [rl, qlearning, confint]
demos:
  - script: bandit.py
    title: The price of exploring, and of not exploring
