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
see_also: [trainset]
