# yaml-language-server: $schema=../entry.schema.json
name: hypothesis
plural: hypotheses
topic: Learning
abstract: A function that maps the features of a data point to a prediction. Learning is choosing one.
description: |
  A hypothesis is written $h$, and $h(x)$ is its guess at the [[label]] that goes with the
  [[featurevec]] $x$ [@Shalev2014, Sec. 2.1]. For two classes, $h(x)$ is often a score whose sign
  gives the class. The word has nothing to do with hypothesis tests in statistics.

  A method chooses its hypothesis from a set of candidates $\mathcal{H}$, the **hypothesis space** or
  **model**. Usually a few numbers, the **parameters**, pick out one candidate. For the straight lines
  $h(x) = wx + b$ they are $w$ and $b$. They are most often found by [[erm]].

  From {{ linreg.n }} flats, [[linreg]] learns to predict a rent of {{ linreg.slope:.2f }} euros per
  square metre, plus {{ linreg.offset:.0f }} euros. This hypothesis has an answer for every area, also
  for those that it never saw. For 60 square metres it is {{ linreg.rent_60:.0f }} euros.

  ## What goes wrong

  If the hypothesis space is too small, no candidate fits the pattern. That is **underfitting**, and
  more data will not cure it: [a straight line fits a sine wave badly even with 50,000 data
  points]{check="does not cure underfitting"}. If the space is too large for the [[trainset]], some
  candidate fits the noise as well. To choose it is [[overfitting]]: [a polynomial of degree 11 passes through
  all of 12 noisy points]{check="passes through all 12 points"}.

  ![Each degree is another hypothesis space. The left panel shows the candidate in it that fits the 12 points best.](overfitting-files/overfitting.png)

  > [!EXERCISE]
  > Move `DEGREE` through 1, 6 and 11. Which of these hypothesis spaces contains the other two, and
  > which gives the best hypothesis for fresh points?

  > [!ANSWER]
  > Degree 11 contains the others, since its higher coefficients may be zero. Yet degree 6 does best
  > on fresh points, with an error of 0.098, against 0.285 for degree 1 and 0.387 for degree 11. The
  > larger space holds that good hypothesis too, but the 12 points favour another.
see_also: [linclass, lossfunc, biasvariance, hyperparameter]
demos:
  - overfitting.py
