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
  finds. *Precision* is the share of its alarms that are right. The demo's test is less accurate than
  that constant answer, at {{ acc.acc_test:.0% }}, but it has a recall of {{ acc.recall:.0% }}. Its
  precision is only {{ acc.precision:.0% }}, because the few ill are outnumbered by false alarms among
  the many healthy.
see_also: [risk, validation, bayesrisk]
claims:
  - text: When 1% are ill, an answer that finds nobody is more accurate than a test that finds nine in ten.
    check: finds nobody
  - text: The standard error of an accuracy is $\sqrt{a(1 - a)/m}$.
    check: the standard error is
demos:
  - script: acc.py
    title: A rare illness and a useless answer
