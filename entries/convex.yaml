# yaml-language-server: $schema=../entry.schema.json
name: convex function
plural: convex functions
topic: Optimization
abstract: A function whose graph never rises above a chord. Each of its local minima is a global one.
description: |
  A function $f$ on $\R^d$ is convex if its graph never rises above the chord between two of its
  points [@Boyd2004, Sec. 3.1]. For all $u$ and $v$, and all $t$ between 0 and 1,

  $$f(tu + (1 - t)v) \le t f(u) + (1 - t) f(v).$$

  ![A convex function stays below each chord. The function on the right does not, and a descent can get stuck in its higher valley.](figures/convex.svg)

  Every local minimum of a convex function is a global minimum. If the [[gradient]] is zero at a
  point, then no other point is lower. So [[gd]] cannot settle in a wrong valley.

  The squared, logistic and hinge [[loss functions]] are convex in the score. Sums of convex
  functions are convex, and so is a convex function of $w^\top x + b$. That makes [[linreg]],
  [[logreg]] and the [[svm]] convex problems in $w$ and $b$.

  ## What goes wrong

  Convexity does not promise that a minimum exists: $e^{-w}$ is convex and falls for ever. Nor does
  it promise speed.

  Many useful costs are not convex. The squared error of a sigmoid is one, and the cost of [[kmeans]]
  another. In the demo of $k$-means, {{ kmeans.stuck }} of {{ kmeans.starts }} starts end above the
  true minimum.
see_also: [learnrate]
claims:
  - text: The squared, logistic and hinge losses stay below each of 10,000 random chords.
    check: stay below every chord
  - text: So do their averages over a training set, as functions of $w$ and $b$.
    check: convex in w and b
  - text: The squared error of a sigmoid is not convex.
    check: rises above some
demos:
  - script: convex.py
    title: Testing four losses with chords
