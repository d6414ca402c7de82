# yaml-language-server: $schema=../entry.schema.json
name: data point
plural: data points
synonyms: [example, instance, observation]
topic: Data
abstract: One of the things that a method learns from or makes a prediction about, such as a photograph, a flat or a patient.
description: |
  In a table, a data point is one row. Its properties have two roles. The features are known when the
  prediction is needed, and form the [[featurevec]] $x$. The [[label]] $y$ is what you want to
  predict. For a flat, $x$ might be the floor area and $y$ the rent. This dictionary writes $n$ for
  the number of data points, and $(x_i, y_i)$ for the $i$-th of them.

  What counts as one data point is your choice. An aerial photograph can be one data point, or be cut
  into thousands of patches.

  ## What goes wrong

  Most guarantees assume that data points are drawn independently from one distribution
  [@Shalev2014, Ch. 2]. Neighbouring patches of a photograph are not independent, and neither are two
  scans of one patient. [If such near-copies end up on both sides of a [[validation]] split, the score
  can be far too good]{check="far too good"}. This is a kind of [[leakage]]. Split by photograph or by
  patient, as scikit-learn's `GroupKFold` does.

  In the demo, the number of scans of each patient is {{ datapoint.SCANS }}, and the diagnoses are coin
  flips. Split
  by scan, a [[knn|nearest-neighbour]] classifier scores {{ datapoint.acc_scan:.0% }}. [Split by
  patient, it does as well as a coin]{check="that of a coin"}, with {{ datapoint.acc_patient:.0% }}.

  ![The scores of 30 random splits of each kind. With one scan of each patient, the two kinds agree.](datapoint-files/datapoint.png)

  > [!EXERCISE]
  > Move `SCANS` to 1, and then to 5. Which of the two scores changes, and why?

  > [!ANSWER]
  > The split by scan goes from 50% to 97%, while the split by patient stays near one half. With five
  > scans, a held-out scan has a near-copy in the training half 15 times in 16, and the classifier
  > copies its label. With one scan it never has.
see_also: [trainset, outlier]
demos:
  - script: datapoint.py
    title: One patient on both sides of a split
