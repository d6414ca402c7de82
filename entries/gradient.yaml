# yaml-language-server: $schema=../entry.schema.json
name: gradient
plural: gradients
topic: Optimization
abstract: The vector of a function's partial derivatives. It points in the direction in which the function rises fastest.
description: |
  For a differentiable function $f \colon \R^d \to \R$, the gradient is

  $$\nabla f(w) = \left( \frac{\partial f}{\partial w_1}, \dots, \frac{\partial f}{\partial w_d} \right).$$

  The gradient predicts the effect of a small move $u$, by
  $f(w + u) \approx f(w) + \nabla f(w)^\top u$. Among moves of one length, the inner product is
  largest for the one along the gradient. That is why [no direction is
  steeper]{check="points along the steepest rise"}, and why [the gradient's length is the slope in
  that direction]{check="its length is the slope"}. [[gd|Gradient descent]] steps the opposite way. In
  a [[neuralnet]], [[backprop]] computes the gradient.

  ## An example

  The function $f(w) = e^{w_1/2} + w_1 w_2 + 2 w_2^2$ has the gradient
  $(e^{w_1/2}/2 + w_2,\; w_1 + 4 w_2)$. At $(1, 0.2)$ that is
  $({{ gradient.g[0]:.3f }}, {{ gradient.g[1]:.3f }})$, which points at {{ gradient.angle:.1f }}° from
  the first axis. A search over 3,600 directions finds the steepest rise at
  {{ gradient.steepest:.1f }}°.

  ## What goes wrong

  Gradients derived by hand often lose a sign or a factor. Test each entry with a *central
  difference*, where $e_j$ is the $j$-th unit vector [@Nocedal2006, Sec. 8.1]:

  $$\frac{\partial f}{\partial w_j} \approx \frac{f(w + \varepsilon e_j) - f(w - \varepsilon e_j)}{2\varepsilon}.$$

  [For a smooth $f$, the error of this formula shrinks like $\varepsilon^2$]{check="a hundredth of the error"}, until
  rounding takes over. In double precision, with values near 1, choose $\varepsilon$ near $10^{-5}$.
  [A step of $10^{-13}$ is far less accurate]{check="far worse than"}.

  > [!EXERCISE]
  > Make a typical slip: in the demo's `gradient`, change `4 * w[1]` to `2 * w[1]`. How do the central
  > differences show which entry is wrong?

  > [!ANSWER]
  > They use only values of $f$, so they still give $(1.0244, 1.8)$. The formula now gives
  > $(1.0244, 1.4)$. The first entries agree, so the slip is in the second.
see_also: [stochGD, convex]
demos:
  - script: gradient.py
    title: Testing a gradient with finite differences
