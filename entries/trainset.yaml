# yaml-language-server: $schema=../entry.schema.json
name: training set
plural: training sets
synonyms: [training data]
topic: Data
abstract: The data points that a method uses to choose its hypothesis.
description: |
  A training set of $n$ [[data points]] is written $(x_1, y_1), \dots, (x_n, y_n)$. The average loss
  of a [[hypothesis]] on these points is the **training error**, and [[erm]] makes it as small as it can
  [@Shalev2014, Sec. 2.2].

  The training set stands in for the data that you will meet later. It can do so only if it comes from
  the same source. A classifier trained on summer photographs has no reason to work in winter.

  ## What goes wrong

  [On average, the training error is lower than the risk]{check="too low on average"}, because the
  hypothesis was chosen to make it small. [A polynomial of degree 11 passes through 12 noisy points
  with no error at all]{check="passes through all 12 points"}. [On fresh points from the same source,
  its [[mse]] is more than twice that of degree
  {{ overfitting.best }}]{check="over twice the best"}: {{ overfitting.fresh[11]:.3f }} against
  {{ overfitting.fresh_best:.3f }}. This is [[overfitting]]. To detect it, keep some data out of the
  training set for [[validation]], and some more as a [[testset]].

  ![The black points are the training set. A higher degree never fits them worse, but may fit fresh points worse.](overfitting-files/overfitting.png)

  > [!EXERCISE]
  > Lower `DEGREE` from 11 to 6. Which degree would the training set choose, and which would fresh
  > points choose?

  > [!ANSWER]
  > The training set prefers degree 11, with an error of 0.000 against 0.006. Fresh points prefer
  > degree 6, with 0.098 against 0.387. So the training error cannot choose the degree.
see_also: [risk, kfoldcv, leakage]
demos:
  - overfitting.py
  - erm.py
