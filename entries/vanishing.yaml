# yaml-language-server: $schema=../entry.schema.json
name: vanishing gradient
synonyms: [vanishing gradient problem]
topic: Neural networks
abstract: The shrinking of the gradient on its way back through a deep network, which leaves the first layers almost unable to learn.
description: |
  In a [[neuralnet]], [[backprop]] carries the [[gradient]] $\delta$ from each layer $l$ to the one
  before. It multiplies by the layer's weights $W_l$, and then, entry by entry, by the slopes of the
  [[activation]] $g$ at the weighted sums $z_{l-1}$:

  $$\delta_{l-1} = (W_l^\top \delta_l) \odot g'(z_{l-1}).$$

  These factors compound. If each layer halves the gradient's length, twenty layers leave about a
  millionth. If each doubles it, they multiply it by about a million, which is an **exploding gradient**.

  ![The gradient's length, on a logarithmic scale. A typical sigmoid layer multiplies it by {{ vanishing.factor:.2f }}.](vanishing-files/vanishing.png)

  The sigmoid's slope is at most 1/4. [The demo's twenty sigmoid layers leave less than a millionth of
  the gradient]{check="less than a millionth"}.

  ## Remedies

  A ReLU has the slope 1 where it is active, which at a random start holds for about half of the units.
  **He initialization** makes up for the other half. It draws the weights with mean 0 and the variance
  $2/d$, for a unit with $d$ inputs [@He2015]. [With this start, the demo's ReLU layers keep the length
  within a factor of 10]{check="within a factor of 10"}.

  A *residual connection* computes $a + f(a)$ in place of $f(a)$, so the gradient also has a direct way
  back, past the layer $f$.

  > [!EXERCISE]
  > Multiply all weights by 1.5. Does that rescue the sigmoid network? What does it do to the ReLU network?

  > [!ANSWER]
  > The sigmoid's gradient still vanishes, with a factor of 0.43 per layer. [The ReLU network's gradient
  > grows by the factor $1.5^{20}$]{check="compounds in every layer"}, which is {{ vanishing.growth:,.0f }}.

  ## What goes wrong

  - The loss stalls, and it looks as if training had converged. Print the gradient's length for each layer.
  - A [[learnrate]] large enough for the first layers can be far too large for the last.
  - An exploding gradient can make the weights overflow. *Clipping* it to a largest length guards
    against that, but does nothing for a vanishing one.
see_also: [activation, transformer, learnrate]
demos:
  - script: vanishing.py
    title: A gradient on its way through twenty layers
