# yaml-language-server: $schema=../entry.schema.json
name: accuracy
topic: Classification
abstract: The share of data points that a classifier labels correctly.
description: |
  The accuracy of a classifier on some [[data points]] is the share of them whose [[label]] it
  predicts correctly. One minus the accuracy is the *error rate*, the average zero-one [[loss]].

  An accuracy means little alone. Compare it with the best constant answer, which always names the
  most frequent class. The [[linclass]] for vineyards scores {{ linclass.acc:.1% }} on its
  [[trainset]], where a constant answer scores {{ linclass.acc_constant:.0% }}.

  Say also which data it was measured on, and how many. Only data that played no part in training
  give a fair estimate. On $m$ independent points, an accuracy $a$ has a standard error of about
  $\sqrt{a(1 - a)/m}$. For 90% on 100 points that is three percentage points.

  ## What goes wrong

  Accuracy hides rare classes. If 1% of patients are ill, the answer "healthy" is 99% accurate and
  finds nobody. Then report two more numbers. *Recall* is the share of the ill that the classifier
  finds. *Precision* is the share of its alarms that are right.
see_also: [risk, validation, bayesrisk]
