# yaml-language-server: $schema=../entry.schema.json
name: data point
plural: data points
synonyms: [example, instance, observation]
topic: Data
abstract: One of the things that a method learns from or makes a prediction about, such as a photograph, a flat or a patient.
description: |
  A data point is one of the things that a method learns from or makes a prediction about: a
  photograph, a flat, a patient. In a table it is one row.

  Its properties have two roles. The features are known when the prediction is needed, and form the
  [[featurevec]] $x$. The [[label]] $y$ is what you want to predict. For a flat, $x$ might be the
  floor area and $y$ the rent. This dictionary writes $m$ for the number of data points, and
  $(x_i, y_i)$ for the $i$-th of them.

  What counts as one data point is your choice. An aerial photograph can be one data point, or be
  cut into thousands of patches.

  ## What goes wrong

  Most guarantees assume that data points are drawn independently from one distribution
  [@Shalev2014, Ch. 2]. Neighbouring patches of a photograph are not independent, and neither are two
  scans of one patient. If such near-copies end up on both sides of a [[validation]] split, the
  score is too good. Split by photograph or by patient.

  The demo has {{ datapoint.SCANS }} scans of each patient, and diagnoses that are coin flips. Split
  by scan, a classifier scores {{ datapoint.acc_scan:.0% }}. Split by patient, it scores
  {{ datapoint.acc_patient:.0% }}.
see_also: [trainset]
claims:
  - text: With scans of one patient on both sides of the split, the score is far too good.
    check: far too good
  - text: Split by patient, labels that are coin flips get the score of a coin.
    check: that of a coin
demos:
  - script: datapoint.py
    title: One patient on both sides of a split
