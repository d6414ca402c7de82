# yaml-language-server: $schema=../entry.schema.json
name: accuracy
topic: Classification
abstract: The share of data points that a classifier labels correctly.
description: |
  To measure an accuracy, compare a classifier's prediction with the [[label]] for each of some
  [[data points]]. One minus the accuracy is the *error rate*, the average zero-one [[loss]]. In
  scikit-learn, `accuracy_score` computes the accuracy.

  An accuracy means little alone. Compare it with the best constant answer, which always names the
  most frequent class. The [[linclass]] for vineyards scores {{ linclass.acc:.1% }} on its
  [[trainset]], where a constant answer scores {{ linclass.acc_constant:.0% }}.

  Say also which data it was measured on, and how many. Only data that played no part in training give
  a fair estimate. On $n$ independent points, [an accuracy $A$ has a standard error of about
  $\sqrt{A(1 - A)/n}$]{check="the standard error is"}. For 90% on 100 points that is three percentage
  points.

  ## What goes wrong

  Accuracy hides [[imbalance|rare classes]]. Take a test that finds nine in ten of the ill, and raises
  a false alarm for one in ten of the healthy. If 1% of patients are ill, [the answer "healthy" finds
  nobody, yet is more accurate than this test]{check="finds nobody"}. So report the [[recall]] and the
  [[precision]] too, or the whole [[confmat]]. With {{ acc.ILL:.0% }} ill, {{ acc.precision:.1% }} of the alarms are
  right, [as [[bayesrule]] predicts]{check="what Bayes' rule predicts"}.

  ![A test that is right for 90% of the ill and of the healthy, against the constant answer. Make the illness more common, and the test wins on accuracy too.](acc-files/acc.png)

  > [!EXERCISE]
  > Raise `ILL` with the slider. How common must the illness be for the test to draw level with
  > "healthy" in accuracy? What share of its alarms is right then?

  > [!ANSWER]
  > They draw level when 10% are ill. The test is right for 90% of the patients at any setting, and
  > "healthy" is right for all but the ill. Of 1,000 patients, 90 of the 100 ill then raise an alarm,
  > and so do 90 of the 900 healthy. Half of the alarms are right.
see_also: [confmat, fscore, roc, risk, validation]
demos:
  - script: acc.py
    title: A rare illness and a useless answer
