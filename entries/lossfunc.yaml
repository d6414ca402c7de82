# yaml-language-server: $schema=../entry.schema.json
name: loss function
plural: loss functions
synonyms: [loss]
topic: Learning
abstract: A rule that says, as one number, how bad a prediction is for a given true label.
description: |
  The loss of the prediction $h(x)$ for the [[label]] $y$ is written $\ell(y, h(x))$. Smaller is
  better. Training minimizes the average loss, so the loss is where you state what you want
  [@Bishop2006, Sec. 1.5].

  | loss | formula | used in |
  |---|---|---|
  | squared | $(y - h)^2$ | [[linreg]], [[mse]] |
  | absolute | $\lvert y - h \rvert$ | regression with [[outlier|outliers]] |
  | zero-one | 0 if $\sign h = y$, else 1 | [[acc]] |
  | logistic | $\ln(1 + e^{-yh})$ | [[logreg]], [[crossentropy]] |
  | hinge | $\max(0, 1 - yh)$ | [[svm]] |

  The last three take labels $y = \pm 1$. The zero-one loss is flat almost everywhere, so its
  [[gradient]] is no guide. The logistic and hinge losses are [[convex|convex]] stand-ins for it,
  called *surrogate losses* [@Shalev2014, Sec. 12.3].

  ## An example

  Predict one number for 101 waiting times, most of them short and a few long. [Under the squared loss
  the best answer is their mean]{check="picks the mean"}, {{ lossfunc.mean:.1f }} minutes. [Under the
  absolute loss it is their median]{check="picks the median"}, {{ lossfunc.median:.1f }}. [If a minute
  too few costs {{ lossfunc.COST }} times as much as a minute too many, it is their
  {{ lossfunc.level:.1% }} quantile]{check="picks the quantile"}, {{ lossfunc.quantile:.1f }}. The
  data are the same each time.

  ![The waiting times, and each loss as a function of the prediction. The dearer a minute too few, the further right the third minimum lies.](lossfunc-files/lossfunc.png)

  > [!EXERCISE]
  > Move `COST` until the third loss picks the same prediction as the absolute loss. Which cost would
  > make it pick the 75% quantile?

  > [!ANSWER]
  > At the cost 1 the two losses are the same, and both pick the median. A cost $c$ picks the quantile
  > at $c/(c + 1)$, so the 75% quantile needs $c = 3$.

  ## What goes wrong

  A default loss makes a decision for you. The squared loss counts one error of 10 as much as a
  hundred errors of 1, so it follows outliers. The zero-one loss charges the same for a missed illness
  as for a false alarm.
see_also: [risk, erm]
demos:
  - script: lossfunc.py
    title: Three losses, three best predictions
