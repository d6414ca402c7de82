# yaml-language-server: $schema=../entry.schema.json
name: decision boundary
plural: decision boundaries
synonyms: [decision surface]
topic: Classification
abstract: The points at which a classifier's prediction changes from one class to another.
description: |
  The decision boundary of a classifier is the set of [[feature vectors]] at which its prediction
  changes from one class to another. It separates the *decision regions*, in each of which the
  prediction is the same [@Bishop2006, Sec. 1.5.1].

  If the class is the sign of a continuous score $h(x)$, then $h(x) = 0$ on the boundary. For a
  [[linclass]] this is a [[hyperplane]]. With a [[featuremap]] it can bend: the score
  $1 - x_1^2 - x_2^2$ has a circle as its boundary.

  The distance of a point from the boundary says how far its features must change before its
  prediction does. In the vineyard example of the linear classifier, one patch lies
  {{ linclass.example_distance:.2f }} away. An error of measurement has to be at least that long to
  flip it.

  ## What goes wrong

  The boundary belongs to the classifier, and not to the data. Where the classes overlap, even the
  best boundary has points on its wrong side, which is the [[bayesrisk]]. A boundary that bends
  around each of them is [[overfitting]]. And a point far from the boundary may also be far from all
  training data, where the prediction is only a guess.
see_also: [margin]
claims:
  - text: No change that is shorter than a point's distance from the boundary alters its prediction.
    check: no shorter push
  - text: A slightly longer one can.
    check: a slightly longer push
  - text: With a feature map, the boundary of a linear classifier can close around a class.
    check: runs through the gap
demos:
  - linclass.py
  - featuremap.py
