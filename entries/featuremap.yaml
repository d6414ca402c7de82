# yaml-language-server: $schema=../entry.schema.json
name: feature map
plural: feature maps
synonyms: [basis expansion, feature transformation]
topic: Data
abstract: A function that computes new features from the given ones, so that a linear method can fit a curved pattern.
description: |
  A feature map is a function $\phi$ that turns a [[featurevec]] $x$ into a new one, $\phi(x)$. A
  linear method then works on the new features:

  $$h(x) = w^\top \phi(x) + b.$$

  This [[hypothesis]] can be curved in $x$, but it is still linear in $w$. So it is trained exactly
  as before [@Shalev2014, Sec. 16.1]. With $\phi(x) = (x, x^2, x^3)$, [[linreg]] fits a cubic. (In
  convolutional networks, "feature map" has another meaning: the output of one filter.)

  ## An example

  One class fills a disc, and the other a ring around it. The best straight line that a fine search
  finds is right on {{ featuremap.acc_line:.0% }} of the points. Now add the squared distance from the
  centre: $\phi(x) = (x_1, x_2, x_1^2 + x_2^2)$. The ring lies above the disc in the third feature,
  and a [[linclass]] is right on {{ featuremap.acc_mapped:.0% }}. Its flat boundary in three
  dimensions is a circle in the original two.

  ## What goes wrong

  The number of features grows fast. There are $\binom{d + p}{p}$ monomials of degree at most $p$ in
  $d$ features. For $d = 100$ and $p = 3$ that is {{ featuremap.monomials:, }}. Each one brings a
  weight to learn, which invites [[overfitting]].
see_also: [decisionboundary, regularization, svm]
claims:
  - text: None of the lines searched comes close to separating the disc from the ring.
    check: no line of the search
  - text: With $x_1^2 + x_2^2$ as a third feature, a linear classifier separates them.
    check: every point is classified correctly
  - text: The learned boundary lies in the gap between the classes, all the way round.
    check: runs through the gap
  - text: There are $\binom{103}{3}$ monomials of degree at most 3 in 100 features.
    check: the number of monomials
demos:
  - script: featuremap.py
    title: Separating a disc from a ring
