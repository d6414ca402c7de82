# yaml-language-server: $schema=../entry.schema.json
name: accuracy
topic: Classification
abstract: The share of data points that a classifier labels correctly.
description: |
  To measure an accuracy, compare a classifier's prediction with the [[label]] for each of some
  [[data points]]. One minus the accuracy is the *error rate*, the average zero-one [[loss]].

  An accuracy means little alone. Compare it with the best constant answer, which always names the
  most frequent class. The [[linclass]] for vineyards scores {{ linclass.acc:.1% }} on its
  [[trainset]], where a constant answer scores {{ linclass.acc_constant:.0% }}.

  Say also which data it was measured on, and how many. Only data that played no part in training give
  a fair estimate. On $m$ independent points, [an accuracy $a$ has a standard error of about
  $\sqrt{a(1 - a)/m}$]{check="the standard error is"}. For 90% on 100 points that is three percentage
  points.

  ## What goes wrong

  Accuracy hides rare classes. If 1% of patients are ill, [the answer "healthy" finds nobody, yet is
  more accurate than a test that finds nine in ten]{check="finds nobody"}. So report two more numbers.
  *Recall* is the share of the ill that the classifier finds. *Precision* is the share of its alarms
  that are right.

  ![A test that is right for 90% of the ill and of the healthy, against the constant answer. Make the illness more common, and the test wins on accuracy too.](acc-files/acc.png)

  > [!EXERCISE]
  > The test is right nine times in ten. Why are most of its alarms false when 1% are ill?

  > [!ANSWER]
  > Of 1,000 patients, 9 of the 10 ill raise an alarm, and so do 99 of the 990 healthy. [The precision
  > is $9/108$, as Bayes' rule predicts]{check="what Bayes' rule predicts"}. The demo measures
  > {{ acc.precision:.1% }}.
see_also: [risk, validation, bayesrisk]
demos:
  - script: acc.py
    title: A rare illness and a useless answer
