# yaml-language-server: $schema=../entry.schema.json
name: training set
plural: training sets
synonyms: [training data]
topic: Data
abstract: The data points that a method uses to choose its hypothesis.
description: |
  A training set is the collection of [[data points]] $(x_1, y_1), \dots, (x_m, y_m)$ that a method
  uses to choose its [[hypothesis]]. The average loss on these points is the *training error*, and
  [[erm]] makes it as small as it can [@Shalev2014, Sec. 2.2].

  The training set stands in for the data that you will meet later. It can do so only if it comes
  from the same source. A classifier trained on summer photographs has no reason to work in winter.

  ## What goes wrong

  The training error flatters the hypothesis, because the hypothesis was chosen to make it small. A
  polynomial of degree 11 passes through 12 noisy points with no error at all. On fresh points from
  the same source its mean squared error is {{ overfitting.fresh_11:.3f }}, against
  {{ overfitting.fresh_best:.3f }} for degree {{ overfitting.best }}. This is [[overfitting]]. To
  detect it, keep some data out of the training set for [[validation]].
see_also: [risk, kfoldcv]
claims:
  - text: The polynomial of degree 11 has no training error.
    check: passes through all 12 points
  - text: On fresh points, its error is more than twice that of the best degree.
    check: over twice the best
  - text: On average, the training error of the chosen hypothesis is lower than its risk.
    check: too low on average
demos:
  - overfitting.py
  - erm.py
