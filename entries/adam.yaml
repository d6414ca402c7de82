# yaml-language-server: $schema=../entry.schema.json
name: Adam
synonyms: [Adam optimizer, adaptive moment estimation]
topic: Optimization
abstract: A variant of gradient descent that averages recent gradients and scales each weight's step by their typical size.
description: |
  In a [[neuralnet]], some weights get far larger [[gradient|gradients]] than others, and no single
  [[learnrate]] suits them all. Adam keeps two running averages for each weight, one of its gradient $g_t$
  and one of the square [@Kingma2015]:

  $$m_t = \beta_1 m_{t-1} + (1 - \beta_1) \, g_t, \qquad v_t = \beta_2 v_{t-1} + (1 - \beta_2) \, g_t^2.$$

  The first is a form of [[momentum]]. Both start at zero, which shrinks their early values. Adam corrects
  this with $\hat m_t = m_t/(1 - \beta_1^t)$ and $\hat v_t = v_t/(1 - \beta_2^t)$, and then steps:

  $$w_t = w_{t-1} - \eta \, \frac{\hat m_t}{\sqrt{\hat v_t} + \varepsilon}.$$

  Common settings are $\eta = 0.001$, $\beta_1 = 0.9$ and $\beta_2 = 0.999$. The tiny $\varepsilon = 10^{-8}$
  prevents a division by zero. As long as it is negligible, the size of the gradient cancels. [The first
  step moves each weight by $\eta$]{check="first step moves each weight"}, unless its gradient is zero.
  [Making a bowl steeper along one weight's axis leaves the path unchanged]{check="that in a round bowl"},
  if the bowl's axes are those of the weights.

  ![Sixty steps of Adam at the rate 0.1, and of gradient descent at the rate 0.04.](adam-files/adam.png)

  In scikit-learn, Adam is the default `solver` of `MLPClassifier` and `MLPRegressor`.

  > [!EXERCISE]
  > Raise the curvature to 55. What happens to each path?

  > [!ANSWER]
  > Adam's stays the same. [[gd|Gradient descent]] flies off, because its rate 0.04 is now above the
  > limit $2/55$.

  ## What goes wrong

  - Adam rescales single weights, and not combinations of them. [Turning the demo's valley and start by 45°
    slows it down]{check="diagonal valley slows"}: it ends {{ adam.left_turned:.2f }} from the minimum, in place of
    {{ adam.left_straight:.2f }}.
  - The rate still needs tuning. With a constant rate, Adam need not settle at the minimum, so the rate is
    often lowered during training.
  - A penalty on squared weights is rescaled with the rest of the gradient. The variant *AdamW* shrinks
    the weights in a separate step.
see_also: [momentum, stochGD, standardization]
demos:
  - script: adam.py
    title: The same path, however steep the bowl
