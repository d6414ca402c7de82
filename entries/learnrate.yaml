# yaml-language-server: $schema=../entry.schema.json
name: learning rate
plural: learning rates
synonyms: [step size]
topic: Optimization
abstract: The factor by which gradient descent multiplies the gradient to get its step.
description: |
  The rate $\eta$ in the update $w \leftarrow w - \eta \nabla f(w)$ of [[gd]] is a [[hyperparameter]]:
  you set it, and the descent does not learn it.

  ![Eight steps on the parabola $f(w) = w^2$. At a rate above 0.5, each step jumps across the minimum.](learnrate-files/learnrate.png)

  The [[gradient]] describes $f$ only near $w$. The learning rate says how far to trust it. [For
  $f(w) = w^2$, one step multiplies $w$ by $1 - 2\eta$]{check="each step multiplies"}:

  | $\eta$ | $w$ in three steps from 1 | result |
  |---|---|---|
  | 0.01 | ${{ learnrate.paths[0.01][1]:.2f }},\; {{ learnrate.paths[0.01][2]:.2f }},\; {{ learnrate.paths[0.01][3]:.2f }}$ | crawls |
  | 0.5 | ${{ learnrate.paths[0.5][1]:.2f }},\; {{ learnrate.paths[0.5][2]:.2f }},\; {{ learnrate.paths[0.5][3]:.2f }}$ | arrives at once |
  | 0.9 | ${{ learnrate.paths[0.9][1]:.2f }},\; {{ learnrate.paths[0.9][2]:.2f }},\; {{ learnrate.paths[0.9][3]:.2f }}$ | overshoots, but converges |
  | 1.1 | ${{ learnrate.paths[1.1][1]:.2f }},\; {{ learnrate.paths[1.1][2]:.2f }},\; {{ learnrate.paths[1.1][3]:.2f }}$ | diverges |

  In practice, try rates that differ by factors of 3 or 10, and plot the [[loss]] against the step.
  Take a rate somewhat below the largest at which it falls steadily. A *line search* instead picks a
  new rate at each step [@Boyd2004, Sec. 9.2].

  > [!EXERCISE]
  > Move `RATE` to find the rate at which the descent neither approaches the minimum nor moves away
  > from it. What does $w$ do there?

  > [!ANSWER]
  > At $\eta = 1$ the factor $1 - 2\eta$ is $-1$, so $w$ jumps between $1$ and $-1$. The loss stays at
  > 1, although $w$ moves at every step. A flat loss curve need not mean that you have arrived.

  ## What goes wrong

  The best rate can lie just below a divergent one. In the demo of gradient descent,
  {{ gd.best_rate:.3f }} is fastest, and anything above {{ gd.limit:.1f }} diverges. A rate also does
  not carry over when the scale changes. [Summing the loss over $n$ points instead of averaging it
  makes the step from any given $w$ exactly $n$ times as long]{check="n times as long"}.
see_also: [stochGD, momentum, adam]
demos:
  - script: learnrate.py
    title: Crawling, arriving, overshooting and diverging
