# yaml-language-server: $schema=../entry.schema.json
name: Gini impurity
synonyms: [Gini criterion]
topic: Trees and ensembles
abstract: The probability that two labels drawn at random from a group, with replacement, are different.
description: |
  A [[decisiontree]] looks for splits that leave each side with mostly one class. A measure of **node impurity**
  says how far a group is from that.
  If the $K$ classes have the shares $p_1, \dots, p_K$ in the group, the Gini impurity is
  [@Hastie2009, Sec. 9.2.3]

  $$G = 1 - \sum_{c=1}^K p_c^2.$$

  Draw a [[label]] from the group, put it back, and draw again. Both are of class $c$ with probability
  $p_c^2$, so [$G$ is the probability that they differ]{check="two draws differ"}. It is 0 for a group of
  one class. Its largest value is $1 - 1/K$, for equal shares.

  ## Scoring a split

  A split's score is the mean of the two sides' impurities, weighted by their numbers of points.
  [This never exceeds the impurity before the split]{check="no split raises"}. The demo's 40 points start
  at {{ gini.before:.3f }}, and the best threshold, {{ gini.best }}, leaves {{ gini.after:.3f }}.

  ![Forty points, and the score of each threshold. The Gini impurity is least where the left side is as large as it can be with one class only.](gini-files/gini.png)

  Why not count mistakes? Class 1 has no majority on either side of any threshold here, so [the error rate
  is the same for all of them, while the impurity falls]{check="where the error rate is flat"}. It rewards
  a purer side, on which later splits can build. The [[entropy]] does so too. In scikit-learn,
  `DecisionTreeClassifier` has `criterion="gini"` as its default.

  > [!EXERCISE]
  > Set `ONES = range(21, 41)`. What is the impurity before and after the best split?

  > [!ANSWER]
  > It is 0.5 before, the most that two classes allow. The threshold 20.5 separates them, and leaves 0.

  ## What goes wrong

  - A feature with many distinct values offers many thresholds, and can win by chance. Importances that
    add up the falls in impurity, such as `feature_importances_`, favour such features.
  - A leaf with one point has no impurity, however noisy its label. Purity on the [[trainset]] is no
    evidence of [[acc]] on new data.
  - The Gini *coefficient*, which measures inequality of income, is a different quantity.
see_also: [randomforest, imbalance]
demos:
  - script: gini.py
    title: Where to split forty points
