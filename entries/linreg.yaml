# yaml-language-server: $schema=../entry.schema.json
name: linear regression
synonyms: [ordinary least squares, OLS]
topic: Learning
abstract: Predicting a number by a weighted sum of the features, with the weights that give the least squared error.
description: |
  Linear regression predicts a numeric [[label]] by $h(x) = w^\top x + b$. It chooses the $w$ and $b$
  with the least mean squared error on the [[trainset]] [@Hastie2009, Sec. 3.2]. So it is [[erm]] with
  the squared [[loss]].

  Put the [[feature vectors]] into the rows of a matrix $X$, and add a column of ones, whose weight is
  $b$. The error is $\norm{y - Xw}^2/m$. Setting its [[gradient]] to zero gives the *normal equations*

  $$X^\top X w = X^\top y.$$

  They say that the *residuals* $y - Xw$ are orthogonal to each column of $X$. No linear trace of any
  feature is left in them.

  ## An example

  A made-up table lists {{ linreg.m }} flats. The fitted rent is {{ linreg.slope:.2f }} euros per square metre,
  plus {{ linreg.offset:.0f }} euros. The root of the mean squared error is {{ linreg.rmse:.0f }} euros.

  ## What goes wrong

  - Squaring gives outliers great weight. Drop the last digit of the largest flat's rent, and the
    slope falls to {{ linreg.slope_typo:.2f }}.
  - If one column of $X$ is a combination of the others, the weights are not unique. If it nearly
    is, they swing with the noise. [[regularization|Regularization]] steadies them. For such data,
    `numpy.linalg.lstsq` also loses fewer digits than solving the normal equations.
  - A weight describes an association in the data. It does not show that the feature causes the label.
see_also: [logreg, featuremap]
claims:
  - text: Of a quarter of a million lines, none has a smaller squared error than the solution of the normal equations.
    check: no line has a smaller
  - text: The residuals sum to zero and are uncorrelated with the feature.
    check: the residuals sum to zero
  - text: Changing the label $y_i$ by $\delta$ changes the slope by $\delta \, (x_i - \bar x) / \sum_j (x_j - \bar x)^2$.
    check: one wrong label moves the slope
demos:
  - script: linreg.py
    title: A line through rents, and one typing mistake
    inputs: [linreg_rents.csv]
