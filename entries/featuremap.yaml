# yaml-language-server: $schema=../entry.schema.json
name: feature map
plural: feature maps
synonyms: [basis expansion, feature transformation]
topic: Data
abstract: A function that computes new features from the given ones, so that a linear method can fit a curved pattern.
description: |
  A feature map $\phi$ turns a [[featurevec]] $x$ into $\phi(x)$, which takes its place in the score:

  $$h(x) = w^\top \phi(x) + b.$$

  This [[hypothesis]] can be curved in $x$, but it is still linear in $w$. So it is trained exactly as
  before [@Shalev2014, Sec. 16.1]. With $\phi(x) = (x, x^2, x^3)$, [[linreg]] fits a cubic. In
  scikit-learn, `PolynomialFeatures` computes such powers and products. (In a [[convolution]],
  "feature map" has another meaning: the output of one filter.)

  ## An example

  One class fills a disc, and the other a ring around it. [No straight line that a fine search tries
  comes close to separating them]{check="no line of the search"}: the best is right on
  {{ featuremap.acc_line:.0% }} of the points. Now add the squared distance from the centre:
  $\phi(x) = (x_1, x_2, x_1^2 + x_2^2)$. The ring lies above the disc in the third feature, and [a
  [[linclass]] separates the two]{check="every point is classified correctly"}. Its flat boundary in
  three dimensions is a circle in the original two, which [runs through the gap between the classes,
  all the way round]{check="runs through the gap"}.

  ![The points in their original features, and with the new one. Choose another third feature, and the boundary takes another shape.](featuremap-files/featuremap.png)

  > [!EXERCISE]
  > Choose `|x1| + |x2|` as the third feature. What shape does the boundary take, and does it still
  > separate the classes?

  > [!ANSWER]
  > It has four straight sides, like a square that stands on a corner. All 200 training points are
  > still classified correctly. But the boundary no longer stays in the gap all the way round, so a
  > new point could fall on its wrong side.

  ## What goes wrong

  The number of features grows fast. [There are $\binom{d + q}{q}$ monomials of degree at most $q$ in
  $d$ features]{check="the number of monomials"}. For $d = 100$ and $q = 3$ that is
  {{ featuremap.monomials:, }}. Each one brings a weight to learn, which invites [[overfitting]]. A
  [[kernel]] saves the work of computing them, and a [[neuralnet]] learns its own feature map.
see_also: [decisionboundary, regularization, svm]
demos:
  - script: featuremap.py
    title: Separating a disc from a ring
