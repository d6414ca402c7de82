# yaml-language-server: $schema=../entry.schema.json
name: linear regression
synonyms: [ordinary least squares, OLS]
topic: Learning
abstract: Predicting a number by a weighted sum of the features, with the weights that give the least squared error.
description: |
  The prediction of the [[label]] is $h(x) = w^\top x + b$, and $w$ and $b$ come from [[erm]] on the
  [[trainset]], with the squared [[loss]] [@Hastie2009, Sec. 3.2].

  Put the [[feature vectors]] into the rows of a matrix $X$, and add a column of ones, whose weight is
  $b$. The error is $\norm{y - Xw}^2/m$. Setting its [[gradient]] to zero gives the *normal equations*

  $$X^\top X w = X^\top y.$$

  They say that [the *residuals* $y - Xw$ are orthogonal to each column of
  $X$]{check="the residuals sum to zero"}. No linear trace of any feature is left in them.

  ## An example

  A made-up table lists {{ linreg.m }} flats. The fitted rent is {{ linreg.slope:.2f }} euros per
  square metre, plus {{ linreg.offset:.0f }} euros. The root of the mean squared error is
  {{ linreg.rmse:.0f }} euros, and [none of a quarter of a million other lines does
  better]{check="no line has a smaller"}.

  ![The fitted line, and the line after one rent has lost its last digit. Move the mistake to another flat.](linreg-files/linreg.png)

  > [!EXERCISE]
  > In the figure, the same mistake tilts the line much less for a flat of middling size. Why?

  > [!ANSWER]
  > [Changing the label $y_i$ by $\delta$ changes the slope by
  > $\delta \, (x_i - \bar x) / \sum_j (x_j - \bar x)^2$]{check="one wrong label moves the slope"}. A
  > flat whose area is near the mean $\bar x$ can shift the line, but hardly turn it.

  ## What goes wrong

  - Squaring gives outliers great weight. Drop the last digit of the largest flat's rent, and the
    slope falls to {{ linreg.slope_typo:.2f }}.
  - If one column of $X$ is a combination of the others, the weights are not unique. If it nearly is,
    they swing with the noise. [[regularization|Regularization]] steadies them. For such data,
    `numpy.linalg.lstsq` also loses fewer digits than solving the normal equations.
  - A weight describes an association in the data. It does not show that the feature causes the label.
see_also: [logreg, featuremap]
demos:
  - script: linreg.py
    title: A line through rents, and one typing mistake
    inputs: [linreg_rents.csv]
