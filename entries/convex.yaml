# yaml-language-server: $schema=../entry.schema.json
name: convex function
plural: convex functions
topic: Optimization
abstract: A function whose graph never rises above a chord. Each of its local minima is a global one.
description: |
  A function $f$ on $\R^d$ is convex [@Boyd2004, Sec. 3.1] if, for all $u$ and $v$, and all $\alpha$
  between 0 and 1,

  $$f(\alpha u + (1 - \alpha) v) \le \alpha f(u) + (1 - \alpha) f(v).$$

  ![The function on the left is convex. The one on the right is not, and a descent can get stuck in its higher valley.](figures/convex.svg)

  If the [[gradient]] of a convex function is zero at a point, then no other point is lower. So [[gd]]
  cannot settle in a wrong valley.

  [The squared, logistic and hinge [[loss functions]] are convex in the
  score]{check="stay below every chord"}. Sums of convex functions are convex, and so is a convex
  function of $w^\top x + b$. So [their averages over a training set are convex in $w$ and
  $b$]{check="convex in w and b"}, which makes [[linreg]], [[logreg]] and the [[svm]] convex problems.

  > [!EXERCISE]
  > Cap the hinge loss at 2, so that no single point can cost more: in the demo, replace
  > `np.maximum(0, 1 - h)` by `np.clip(1 - h, 0, 2)`. Is it still convex?

  > [!ANSWER]
  > No. The graph now rises above about 3,100 of the 10,000 chords. A convex function on the whole
  > line that has an upper bound is constant, so no useful loss of a score is both convex and capped.

  ## What goes wrong

  Convexity does not promise that a minimum exists: $e^{-w}$ is convex and falls for ever. Nor does it
  promise speed.

  Many useful costs lack it. [The squared error of a sigmoid is not convex]{check="rises above some"},
  and neither is the cost of [[kmeans]] or, in general, the loss of a [[neuralnet]]. In the demo of
  $k$-means, {{ kmeans.stuck }} of {{ kmeans.starts }} starts end above the true minimum.
see_also: [learnrate]
demos:
  - script: convex.py
    title: Testing four losses with chords
