# yaml-language-server: $schema=../entry.schema.json
name: perceptron
plural: perceptrons
synonyms: [perceptron algorithm]
topic: Classification
abstract: An algorithm that learns a linear classifier by correcting one mistake at a time.
description: |
  The perceptron [@Rosenblatt1958] needs [[labels]] $\pm 1$. To find the weights of a [[linclass]],
  start from $w = 0$ and repeat:

  1. Find a training point with $y_i \, w^\top x_i \le 0$. If there is none, stop.
  2. Replace $w$ by $w + y_i x_i$.

  The update raises $y_i \, w^\top x_i$ by $\norm{x_i}^2$, so it moves that point towards its own
  side. To learn an offset too, append the constant feature 1 to each [[featurevec]]. In scikit-learn,
  the method is `Perceptron`.

  ## Why it stops

  Suppose that every $\norm{x_i} \le R$, and that some [[hyperplane]] through the origin separates the
  classes with the [[margin]] $\rho$. Each update adds at least $\rho$ to the part of $w$ along
  that hyperplane's unit normal. It adds at most $R^2$ to $\norm{w}^2$. After $t$ updates, then,
  $t\rho \le \norm{w} \le R\sqrt{t}$. So [there are at most $(R/\rho)^2$
  updates]{check="no run exceeds"}, whatever the number of points or features
  [@Shalev2014, Sec. 9.1.2]. The bound covers the worst case. With $R = 1$ and
  $\rho = {{ perceptron.MARGIN }}$ it allows {{ perceptron.bound:.0f }} updates, but after
  {{ perceptron.updates }} the demo's first run [stops with every point on its own
  side]{check="every point on its own side"}.

  > [!EXERCISE]
  > Widen `MARGIN` from 0.05 to 0.25. How many updates does the run need now? Does its boundary keep
  > that wide margin?

  > [!ANSWER]
  > One update is enough, where the bound allows 16. But the margin of its boundary is only 0.041,
  > although 0.25 is possible. The perceptron stops as soon as no point is wrong.

  ## What goes wrong

  If no hyperplane separates the classes, the perceptron never stops. [One wrong label can be
  enough]{check="with one wrong label"}. If a hyperplane does separate them, it stops at the first
  that it meets, whose own margin may be far below $\rho$. The soft-margin [[svm]] mends both
  faults.
see_also: [stochGD, logreg, neuralnet]
demos:
  - script: perceptron.py
    title: Counting the perceptron's updates
