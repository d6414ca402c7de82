# yaml-language-server: $schema=../entry.schema.json
name: margin
plural: margins
synonyms: [geometric margin]
topic: Classification
abstract: The distance from a classifier's decision boundary to the nearest training point.
description: |
  Take a [[linclass]] with the score $h(x) = w^\top x + b$ that separates its [[trainset]]. With
  [[labels]] $\pm 1$, its margin [@Bishop2006, Sec. 7.1] is

  $$\rho = \min_i \frac{y_i \, h(x_i)}{\norm{w}}.$$

  Each term is the margin of one point: its distance from the [[decisionboundary]], counted as
  negative on the wrong side. The numerator alone is the **functional margin**. It is not a distance,
  since it doubles when $w$ and $b$ do.

  A wide margin is room for error. [Every training point can move by less than $\rho$, in any
  direction, and keep its prediction]{check="the longest push"}. A wide margin also limits the number
  of updates of the [[perceptron]]. The [[svm]] finds the widest.

  ## What goes wrong

  A few points decide the margin. For the {{ svm.n }} points in the figure, the band of the support vector
  machine reaches {{ svm.margin:.3f }} to each side. [Without the {{ svm.n_support }} points that hold it,
  it widens]{check="the margin widens"} to {{ svm.margin_rest:.3f }}. One wrong label can leave no
  positive margin at all. The margin also has the units of the features, so judge it against their
  spread.

  ![The shaded band reaches one margin to each side. Once the classes are too close, the demo lets points into the band, which is a soft margin.](svm-files/svm.png)

  > [!EXERCISE]
  > Raise `SPREAD` from 0.7 to 1.4, and read the line "widest margin of the search" on the demo's
  > page. What does its sign tell you?

  > [!ANSWER]
  > It falls from 0.853 to −0.316. A negative value means that even the best line leaves a point on
  > its wrong side, so no line separates the classes.
see_also: [hyperplane]
demos:
  - svm.py
