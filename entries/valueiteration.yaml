# yaml-language-server: $schema=../entry.schema.json
name: value iteration
topic: Reinforcement learning
abstract: A method that solves a known Markov decision process by repeatedly updating each state's value from the values of the states that can follow it.
description: |
  In a [[mdp]], the best value $V^*(s)$ of a state is the highest expected sum of discounted rewards that
  can be earned from there. If we knew it for the next states $s'$, we could pick the best action by looking
  one step ahead. Value iteration does so with a guess, such as $V_0 = 0$, and repeats [@Sutton2018, Sec. 4.4]:

  $$V_{t+1}(s) = \max_a \left[ r(s, a) + \gamma \sum_{s'} P(s' \mid s, a) \, V_t(s') \right].$$

  Here $r$ is the expected reward, $\gamma < 1$ the discount, and $P$ the probability of moving to $s'$. One
  *sweep* updates all states, and carries the news of a reward one step further. With $V^*$ on both
  sides, the formula is the **Bellman optimality equation**, often just called the **Bellman equation**.

  [Each sweep multiplies the largest error by at most $\gamma$]{check="multiplies the largest error"}, so
  with finitely many states and actions the values converge from any start. In practice, stop when they
  hardly change. The policy then takes, in each state, an action that attains the maximum.

  ![Values and best moves in a corridor where one move in ten goes the wrong way. The first cell is worth {{ valueiteration.V[0]:.2f }}.](valueiteration-files/valueiteration.png)

  The demo's corridor has only 256 deterministic policies, so it can try them all. [Value iteration finds
  the best values and a best policy]{check="finds the best values"} without that search.

  > [!EXERCISE]
  > Raise the discount to 0.9. The first cell lies next to an exit that pays 1. How can it be worth more than 1?

  > [!ANSWER]
  > Its best move now leads away from that exit. Seven moves of delay leave $10 \cdot 0.9^7 \approx 4.8$ of the far
  > reward, and the slips bring the value down to 3.75.

  ## What goes wrong

  - The method needs the probabilities and rewards. If you can only try actions out, use [[qlearning]].
  - Each sweep visits every state, and their number grows exponentially with the number of variables: the
    [[curse]].
  - With $\gamma$ near 1, convergence can be slow. A last change of at most $\varepsilon$ guarantees only an error of at
    most $\varepsilon \gamma/(1 - \gamma)$.
see_also: [mdp, qlearning, rl]
demos:
  - script: valueiteration.py
    title: A near reward or a far one
