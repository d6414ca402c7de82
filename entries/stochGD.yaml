# yaml-language-server: $schema=../entry.schema.json
name: stochastic gradient descent
synonyms: [SGD]
topic: Optimization
abstract: Gradient descent in which each step uses one random data point, or a few, in place of the whole training set.
description: |
  Stochastic gradient descent (SGD) minimizes an average of losses, $f = \frac{1}{m} \sum_i f_i$,
  with one term at a time. Each step draws a [[datapoint]] $i$ at random and follows only its
  [[gradient]] [@Shalev2014, Sec. 14.3]:

  $$w_{t+1} = w_t - \eta_t \, \nabla f_i(w_t).$$

  On average this is the step of [[gd]], at $1/m$ of the cost. Averaging over a *mini-batch* of $B$
  independent draws divides the variance of the step by $B$. One pass over the [[trainset]] is an
  *epoch*.

  ## What goes wrong

  The single gradients usually do not vanish at the minimum. Only their average does. So with a
  constant [[learnrate]], $w$ keeps jittering around it.

  Take $f_i(w) = (w - y_i)^2/2$, where the $y_i$ have the variance $s^2$. The mean squared distance
  from the minimum settles at $s^2 \eta / (2 - \eta)$. With $s^2 = {{ stochGD.variance:.3f }}$, the
  demo measures {{ stochGD.floor_large:.4f }} for $\eta = 0.2$, and {{ stochGD.floor_small:.4f }} for
  $\eta = 0.02$. The smaller rate gets closer, but takes longer to get there.

  The remedy is to let the rate shrink, though not too fast. The classic conditions are
  $\sum_t \eta_t = \infty$ and $\sum_t \eta_t^2 < \infty$ [@Robbins1951]. With $\eta_t = 1/t$ the
  demo's error is {{ stochGD.final:.4f }} after 2,000 steps, and still falling.
see_also: [perceptron, erm]
claims:
  - text: The gradients of the single data points average to the full gradient.
    check: average to the full gradient
  - text: With a constant rate, the squared error in this example stalls at $s^2 \eta / (2 - \eta)$.
    check: stalls at the predicted error
  - text: With the rate $1/t$, it falls like $1/t$.
    check: falls like 1/t
  - text: A mini-batch of $B$ draws divides the variance of the gradient by $B$.
    check: divides the variance
demos:
  - script: stochGD.py
    title: Why the learning rate has to shrink
