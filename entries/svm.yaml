# yaml-language-server: $schema=../entry.schema.json
name: support vector machine
plural: support vector machines
synonyms: [SVM, maximum-margin classifier]
topic: Classification
abstract: The linear classifier that separates two classes with the widest margin, or trades that width against mistakes.
description: |
  Take a [[linclass]] that makes no mistake on the [[labels]] $\pm 1$, and scale $h(x) = w^\top x + b$
  so that the nearest points have $y_i h(x_i) = 1$. [The [[margin]] is then
  $1/\norm{w}$]{check="widest margin of any line"}, so the SVM [@Cortes1995] solves

  $$\min_{w, b} \norm{w}^2 \quad \text{with all } y_i h(x_i) \ge 1.$$

  [The solution rests on points at the edge of the margin]{check="support vectors have"}, the *support
  vectors*. [Delete all other points, and it stays the same]{check="alone give the same classifier"}
  [@Bishop2006, Sec. 7.1].

  There is a picture for this. Stretch a rubber band around each class, which gives its *convex hull*.
  Draw the shortest segment between the two hulls. The boundary cuts it in half, at a right angle. The
  demo trains its SVM this way. Of {{ svm.m }} points, {{ svm.n_support }} are support vectors, and
  the margin is {{ svm.margin:.3f }}.

  ## When the classes overlap

  Then no $w$ and $b$ meet the constraints. The *soft-margin* SVM lets points violate them, and
  charges the *hinge loss* for it [@Shalev2014, Sec. 15.2]:

  $$\frac{1}{m} \sum_{i=1}^m \max(0, 1 - y_i h(x_i)) + \lambda \norm{w}^2.$$

  This is [[erm]] with [[regularization]]. [A larger $\lambda$ gives a wider margin and a larger hinge
  loss]{check="a larger lambda"}. Many libraries take a parameter $C$ instead, which is proportional
  to $1/\lambda$.

  ## What goes wrong

  The margin is a distance, so the result depends on the units of the features. Standardize them
  first. The score is not a probability; for that, use [[logreg]]. The boundary stays flat unless you
  add a [[featuremap]].
see_also: [perceptron, hyperplane]
demos:
  - script: svm.py
    title: The widest margin, and the points that hold it
