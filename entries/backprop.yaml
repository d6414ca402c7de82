# yaml-language-server: $schema=../entry.schema.json
name: backpropagation
synonyms: [backprop]
topic: Neural networks
abstract: A method that computes the gradient of a network's loss by applying the chain rule from the last layer back to the first.
description: |
  To train a [[neuralnet]], we need to know how the [[loss]] $\ell$ changes with each weight.
  Backpropagation computes this [[gradient]] [@Rumelhart1986]. It changes no weights: that is the job of
  [[gd]] or a variant. Applied to any program that is made of differentiable steps, the method is called
  **reverse-mode automatic differentiation**.

  The **forward pass** starts from $a_0 = x$. Each layer $l$ computes and stores $z_l = W_l a_{l-1} + b_l$
  and $a_l = g(z_l)$, where $g$ is its [[activation]].

  The **backward pass** finds $\delta_l$, the gradient of the loss with respect to $z_l$. For a last layer
  without activation and the loss $(\hat y - y)^2/2$, this is the error $\hat y - y$. The chain rule
  gives the rest:

  $$\delta_{l-1} = (W_l^\top \delta_l) \odot g'(z_{l-1}), \qquad \nabla_{W_l} \ell = \delta_l \, a_{l-1}^\top, \qquad \nabla_{b_l} \ell = \delta_l.$$

  Here $\odot$ multiplies entry by entry. In words, a weight's derivative is the signal that enters it
  times the error that comes back to it.

  ![Each mark is one weight. The computed derivatives equal the measured slopes.](backprop-files/backprop.png)

  One could also nudge each weight up and down, and watch the loss. [Both ways give the same
  derivatives]{check="matches its measured slope"}, up to a small numerical error. But nudging the demo's
  {{ backprop.count }} weights takes {{ backprop.passes }} forward passes. A backward pass costs about as
  much as two forward passes, however many weights there are. scikit-learn's `MLPClassifier` and
  `MLPRegressor` use it inside `fit`.

  > [!EXERCISE]
  > Plant a bug: replace `slope = 1 - a**2` with `slope = 1`. Which layers get wrong derivatives?

  > [!ANSWER]
  > Layers 1 and 2 leave the diagonal. Layer 3 stays right, because no activation function lies between
  > its weights and the loss.

  ## What goes wrong

  - A wrong gradient may still lower the loss, which hides the bug. Compare it with measured slopes on a
    tiny network.
  - [If all weights and offsets start with the same value, the units of a hidden layer stay copies of each
    other]{check="stay copies"}. Start with random weights.
  - The stored values take memory in proportion to the number of units times the size of the batch.
see_also: [gd, activation, vanishing]
demos:
  - script: backprop.py
    title: One backward pass against many nudges
