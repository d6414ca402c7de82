# yaml-language-server: $schema=../entry.schema.json
name: loss function
plural: loss functions
synonyms: [loss]
topic: Learning
abstract: A rule that says, as one number, how bad a prediction is for a given true label.
description: |
  A loss function $\ell(y, h(x))$ says how bad the prediction $h(x)$ is when the true [[label]] is
  $y$. Smaller is better. Training minimizes the average loss, so the loss is where you state what
  you want [@Bishop2006, Sec. 1.5].

  | loss | formula | used in |
  |---|---|---|
  | squared | $(y - h)^2$ | [[linreg]] |
  | absolute | $\lvert y - h \rvert$ | regression with outliers |
  | zero-one | 0 if $\sign h = y$, else 1 | [[acc]] |
  | logistic | $\log(1 + e^{-yh})$ | [[logreg]] |
  | hinge | $\max(0, 1 - yh)$ | [[svm]] |

  The last three take labels $y = \pm 1$. The zero-one loss is flat almost everywhere, so its
  [[gradient]] is no guide. The logistic and hinge losses are [[convex|convex]] stand-ins for it,
  called *surrogate losses* [@Shalev2014, Sec. 12.3].

  ## An example

  Predict one number for 101 waiting times, most of them short and a few long. Under the squared
  loss the best answer is their mean, {{ lossfunc.mean:.1f }} minutes. Under the absolute loss it is
  their median, {{ lossfunc.median:.1f }}. If a minute too few costs nine times as much as a minute too
  many, it is their 90% quantile, {{ lossfunc.quantile:.1f }}. The data are the same each time.

  ## What goes wrong

  A default loss makes a decision for you. The squared loss counts one error of 10 as much as a
  hundred errors of 1, so it follows outliers. The zero-one loss charges the same for a missed
  illness as for a false alarm.
see_also: [risk, erm]
claims:
  - text: The constant with the least squared loss is the mean.
    check: picks the mean
  - text: The constant with the least absolute loss is the median.
    check: picks the median
  - text: If falling short costs nine times as much as overshooting, the best constant is the 90% quantile.
    check: picks the 90% quantile
demos:
  - script: lossfunc.py
    title: Three losses, three best predictions
