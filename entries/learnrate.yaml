# yaml-language-server: $schema=../entry.schema.json
name: learning rate
plural: learning rates
synonyms: [step size]
topic: Optimization
abstract: The factor by which gradient descent multiplies the gradient to get its step.
description: |
  The rate $\eta$ in the update $w \leftarrow w - \eta \nabla f(w)$ of [[gd]] is a *hyperparameter*:
  you set it, and the descent does not learn it.

  ![Eight steps on the parabola $f(w) = w^2$. Find the rate that arrives in one step, and the first one that diverges.](learnrate-files/learnrate.png)

  The [[gradient]] describes $f$ only near $w$. The learning rate says how far to trust it. [For
  $f(w) = w^2$, one step multiplies $w$ by $1 - 2\eta$]{check="each step multiplies"}:

  | $\eta$ | $w$ in three steps from 1 | result |
  |---|---|---|
  | 0.01 | {{ learnrate.crawls }} | crawls |
  | 0.5 | {{ learnrate.arrives }} | arrives at once |
  | 0.9 | {{ learnrate.overshoots }} | overshoots, but converges |
  | 1.1 | {{ learnrate.diverges }} | diverges |

  In practice, try rates that differ by factors of 3 or 10, and plot the [[loss]] against the step.
  Take a rate somewhat below the largest at which it falls steadily. A *line search* instead picks a
  new rate at each step [@Boyd2004, Sec. 9.2].

  ## What goes wrong

  The best rate can lie just below a divergent one. In the demo of gradient descent,
  {{ gd.best_rate:.3f }} is fastest, and anything above {{ gd.limit:.1f }} diverges. A rate also does
  not carry over when the scale changes. [Summing the loss over $m$ points instead of averaging it
  makes every step $m$ times as long]{check="m times as long"}.
see_also: [stochGD]
demos:
  - script: learnrate.py
    title: Crawling, arriving, overshooting and diverging
