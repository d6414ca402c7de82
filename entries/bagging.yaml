# yaml-language-server: $schema=../entry.schema.json
name: bagging
synonyms: [bootstrap aggregating, bootstrap aggregation]
topic: Trees and ensembles
abstract: Averaging the predictions of many models, each fitted to a random resample of the training set.
description: |
  Some methods, such as a deep [[decisiontree]], give a very different fit when the data change a little.
  Bagging steadies them [@Breiman1996]. Draw $n$ points with replacement from the $n$ points of the
  [[trainset]], as in the [[bootstrap]], and fit a [[hypothesis]] to them. Do this $B$ times, and average:

  $$h(x) = \frac{1}{B} \sum_{j=1}^B h_j(x).$$

  For classes, let these *members* vote, or average their probabilities. A model that combines others like
  this is an *ensemble*. In scikit-learn, use `BaggingRegressor` or `BaggingClassifier`.

  ![One fully grown tree passes through every noisy label. The average of many trees swings less.](bagging-files/bagging.png)

  ## Why it helps

  Since the square is a [[convex]], [the squared error of the average is at most the mean of the members'
  squared errors]{check="at most the members"}. The gain is large when the members disagree.

  The demo measures the [[variance]] of the prediction over 40 training sets. [Bagging removes over a third
  of it for a tree]{check="over a third"}, from {{ bagging.one_tree:.3f }} to {{ bagging.many_trees:.3f }}.
  [For a straight line it changes little]{check="changes by under"}, from {{ bagging.one_line:.3f }} to
  {{ bagging.many_lines:.3f }}.

  A resample misses a given point with probability $(1 - 1/n)^n$, about 37% for large $n$. Predicting each
  point with only the members that missed it gives the *out-of-bag error*, an estimate of the [[risk]]
  that needs no further data.

  > [!EXERCISE]
  > Set `MEMBERS = 250`, ten times as many. Does the bagged trees' variance fall to a tenth?

  > [!ANSWER]
  > No, only from 0.084 to 0.078. More members average out the luck of the resampling. They cannot remove
  > the noise of the one training set that they all share.

  ## What goes wrong

  - An error that all members share stays. An average of straight lines is a straight line, and still
    misses the wave.
  - Training and prediction take up to about $B$ times the work, and nobody can read $B$ trees as they read one.
  - If the data hold near copies of a point, the out-of-bag error tends to be too optimistic.
see_also: [randomforest, boosting, biasvariance]
demos:
  - script: bagging.py
    title: Averaging away the jumps of a tree
