# yaml-language-server: $schema=../entry.schema.json
name: stochastic gradient descent
synonyms: [SGD]
topic: Optimization
abstract: Gradient descent in which each step uses one random data point, or a few, in place of the whole training set.
description: |
  Let $f = \frac{1}{n} \sum_i f_i$ be an average of losses. Draw a [[datapoint]] $i$, and follow the
  [[gradient]] of its term [@Shalev2014, Sec. 14.3]:

  $$w_{t+1} = w_t - \eta_t \, \nabla f_i(w_t).$$

  [On average this is the step of [[gd]]]{check="average to the full gradient"}, at $1/n$ of the cost.
  [Averaging over a *mini-batch* of $B$ independent draws divides the [[variance]] of the step by
  $B$]{check="divides the variance"}. One pass over the [[trainset]] is an [[epoch]]. In scikit-learn,
  `SGDRegressor` and `SGDClassifier` train linear models this way.

  ## What goes wrong

  The single gradients usually do not vanish at the minimum. Only their average does. So with a
  constant [[learnrate]], $w$ keeps jittering around it.

  Take $f_i(w) = (w - y_i)^2/2$, where the $y_i$ have the variance $\sigma^2$, and a rate
  $0 < \eta < 2$. [The mean squared
  distance from the minimum settles at
  $\sigma^2 \eta / (2 - \eta)$]{check="stalls at the predicted error"}. With
  $\sigma^2 = {{ stochGD.variance:.3f }}$, the demo measures {{ stochGD.measured[0.2]:.4f }} for
  $\eta = 0.2$, and {{ stochGD.measured[0.02]:.4f }} for $\eta = 0.02$. The smaller rate gets closer,
  but takes longer to get there.

  ![Each constant rate stalls at its own floor. The shrinking rate $1/t$ does not.](stochGD-files/stochGD.png)

  The remedy is to let the rate shrink, though not too fast. The classic conditions are
  $\sum_t \eta_t = \infty$ and $\sum_t \eta_t^2 < \infty$ [@Robbins1951]. [With $\eta_t = 1/t$ the
  demo's error falls like $1/t$]{check="falls like 1/t"}, to {{ stochGD.shrinking[-1]:.4f }} after
  2,000 steps.

  > [!EXERCISE]
  > Let the rate shrink faster: in the demo, change `descend(1 / t)` to `descend(0.5 / t**2)`. Does
  > the error fall faster too?

  > [!ANSWER]
  > No, it stalls at about 1.3, far above both constant rates. These rates have a finite sum, which
  > breaks the first condition. The steps die out when $w$ has covered only about two thirds of the
  > way to the minimum.
see_also: [momentum, adam, perceptron, erm]
demos:
  - script: stochGD.py
    title: Why the learning rate has to shrink
