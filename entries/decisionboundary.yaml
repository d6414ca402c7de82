# yaml-language-server: $schema=../entry.schema.json
name: decision boundary
plural: decision boundaries
synonyms: [decision surface]
topic: Classification
abstract: The points at which a classifier's prediction changes from one class to another.
description: |
  A decision boundary cuts the space of [[feature vectors]] into *decision regions*, in each of which
  the prediction is the same [@Bishop2006, Sec. 1.5.1].

  If the class is the sign of a continuous score $h(x)$, then $h(x) = 0$ on the boundary. For a
  [[linclass]] this is a [[hyperplane]]. [With a [[featuremap]] it can close around a
  class]{check="runs through the gap"}: the score $1 - x_1^2 - x_2^2$ has a circle as its boundary.
  For two features, scikit-learn's `DecisionBoundaryDisplay` draws the regions of a classifier.

  ![The straight boundary of a linear classifier. The disc around the black point just touches it.](linclass-files/linclass.png)

  The distance of a point from the boundary says how safe its prediction is. [No shorter change to its
  features alters the prediction]{check="no shorter push"}, but [a slightly longer one
  can]{check="a slightly longer push"}. In the vineyard example of the linear classifier, one patch
  lies {{ linclass.example_distance:.2f }} away, so it tolerates errors of measurement up to that
  length.

  ## What goes wrong

  The boundary belongs to the classifier, and not to the data. Where the classes overlap, even the
  best boundary has points on its wrong side. Their expected share is the [[bayesrisk]]. A boundary that
  bends around each of them is [[overfitting]]. And a point far from the boundary may also be far from all training
  data, where the prediction is only a guess.

  ![With a third feature, a linear classifier has a curved boundary in the first two.](featuremap-files/featuremap.png)

  > [!EXERCISE]
  > Below the second figure, choose `x1²` as the third feature. Why can the boundary no longer close
  > around the disc?

  > [!ANSWER]
  > The boundary is now $w_1 x_1 + w_2 x_2 + w_3 x_1^2 + b = 0$. That is a parabola, or straight
  > lines, and never a closed curve. Parts of the ring lie on the side of the disc, and only 80% of
  > the points are classified correctly.
see_also: [margin, knn, decisiontree, kernel]
demos:
  - linclass.py
  - featuremap.py
