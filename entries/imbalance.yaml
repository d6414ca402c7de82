# yaml-language-server: $schema=../entry.schema.json
name: class imbalance
synonyms: [imbalanced data, unbalanced classes]
topic: Data
abstract: The situation in which some classes have far fewer data points than others.
description: |
  Fraud, faults and rare diseases make up a small share of the data, yet they are what we want to find.
  Call the rare class *positive*. If 5% of the points are positive, always answering "negative" has an
  [[acc]] of 95%. So judge a classifier by its [[precision]] and [[recall]] too.

  In the demo, plain [[logreg]] has an accuracy of {{ imbalance.plain["accuracy"]:.0% }}, but [it misses
  most positives]{check="misses most positives"}. Its recall is {{ imbalance.plain["recall"]:.0% }}.

  ## Making the rare class count

  One remedy gives each class $y$ a **class weight** $c_y$ in the average [[loss]]:

  $$\frac{1}{n} \sum_{i=1}^n c_{y_i} \, \ell(y_i, h(x_i)).$$

  In scikit-learn, `class_weight="balanced"` sets $c_y = n / (K n_y)$, where $n_y$ points are in class $y$
  and there are $K$ classes. Every class then has the same total weight. Repeating the rare points
  (*oversampling*) or dropping common ones (*undersampling*) has a similar effect. Often it is enough to
  keep the model, and lower the probability at which it answers "positive".

  ![Points above a line are predicted positive. A weight on the positives moves the line into the negatives.](imbalance-files/imbalance.png)

  Here each positive has the weight {{ imbalance.WEIGHT }}. [This raises the recall and lowers the
  precision]{check="raises recall and lowers precision"}. They are {{ imbalance.weighted["recall"]:.0% }} and
  {{ imbalance.weighted["precision"]:.0% }}, against {{ imbalance.plain["recall"]:.0% }} and
  {{ imbalance.plain["precision"]:.0% }} for the plain fit.

  > [!EXERCISE]
  > The weight 19 balances the classes. Is 37 better?

  > [!ANSWER]
  > Recall rises from 85% to 94%, but precision falls from 15% to 11%. Whether that is better depends on
  > what a miss costs, compared with a false alarm.

  ## What goes wrong

  - Unequal weights spoil [[calibration]]. [The predicted probabilities come out too
    high]{check="inflates the probabilities"}: their mean is {{ imbalance.weighted["probability"]:.0% }}, and 5% of
    the points are positive.
  - Oversampling before the split puts copies of training points into the [[testset]], which is
    [[leakage]]. Resample only the [[trainset]].
  - A random split can leave a part with hardly any positives. A *stratified* split, as in
    `StratifiedKFold`, keeps the shares of the classes.
see_also: [confmat, fscore, roc]
demos:
  - script: imbalance.py
    title: Finding one in twenty
