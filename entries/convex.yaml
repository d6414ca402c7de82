# yaml-language-server: $schema=../entry.schema.json
name: convex function
plural: convex functions
topic: Optimization
abstract: A function whose graph never rises above a chord. Each of its local minima is a global one.
description: |
  A function $f$ on $\R^d$ is convex [@Boyd2004, Sec. 3.1] if, for all $u$ and $v$, and all $t$
  between 0 and 1,

  $$f(tu + (1 - t)v) \le t f(u) + (1 - t) f(v).$$

  ![The function on the left is convex. The one on the right is not, and a descent can get stuck in its higher valley.](figures/convex.svg)

  If the [[gradient]] of a convex function is zero at a point, then no other point is lower. So [[gd]]
  cannot settle in a wrong valley.

  [The squared, logistic and hinge [[loss functions]] are convex in the
  score]{check="stay below every chord"}. Sums of convex functions are convex, and so is a convex
  function of $w^\top x + b$. So [their averages over a training set are convex in $w$ and
  $b$]{check="convex in w and b"}, which makes [[linreg]], [[logreg]] and the [[svm]] convex problems.

  ## What goes wrong

  Convexity does not promise that a minimum exists: $e^{-w}$ is convex and falls for ever. Nor does it
  promise speed.

  Many useful costs lack it. [The squared error of a sigmoid is not convex]{check="rises above some"},
  and neither is the cost of [[kmeans]]. In the demo of $k$-means, {{ kmeans.stuck }} of
  {{ kmeans.starts }} starts end above the true minimum.
see_also: [learnrate]
demos:
  - script: convex.py
    title: Testing four losses with chords
