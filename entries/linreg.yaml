# yaml-language-server: $schema=../entry.schema.json
name: linear regression
synonyms: [ordinary least squares, OLS]
topic: Learning
abstract: Predicting a number by a weighted sum of the features, with the weights that give the least squared error.
description: |
  The prediction of the [[label]] is $h(x) = w^\top x + b$, and $w$ and $b$ come from [[erm]] on the
  [[trainset]], with the squared [[loss]] [@Hastie2009, Sec. 3.2]. In scikit-learn it is
  `LinearRegression`.

  Put the [[feature vectors]] into the rows of a matrix $X$, and add a column of ones, whose weight is
  $b$. The [[mse]] is $\norm{y - Xw}^2/n$. Setting its [[gradient]] to zero gives the *normal
  equations*

  $$X^\top X w = X^\top y.$$

  They say that [the *residuals* $y - Xw$ are orthogonal to each column of
  $X$]{check="the residuals sum to zero"}. No linear trace of any feature is left in them.

  ## An example

  A made-up table lists {{ linreg.n }} flats. The fitted rent is {{ linreg.slope:.2f }} euros per
  square metre, plus {{ linreg.offset:.0f }} euros. The root of the mean squared error is
  {{ linreg.rmse:.0f }} euros, and [none of a quarter of a million other lines does
  better]{check="no line has a smaller"}.

  ![The fitted line, and the line after one rent has lost its last digit. Move the mistake to another flat.](linreg-files/linreg.png)

  > [!EXERCISE]
  > Move `FLAT` from 16 to 9, a flat of middling size. The same kind of mistake now tilts the line
  > much less. Why?

  > [!ANSWER]
  > [Changing the label $y_i$ by $\delta$ changes the slope by
  > $\delta \, (x_i - \bar x) / \sum_j (x_j - \bar x)^2$]{check="one wrong label moves the slope"}. A
  > flat whose area is near the mean $\bar x$ can shift the line, but hardly turn it. For flat 9 the
  > slope goes from 10.40 to 10.53, and for flat 16 to 3.51.

  ## What goes wrong

  - Squaring gives an [[outlier]] great weight. Drop the last digit of the rent of flat
    {{ linreg.FLAT }}, counted from the smallest, and the slope becomes {{ linreg.slope_typo:.2f }}.
  - If one column of $X$ is a combination of the others, the weights are not unique. If it nearly is,
    they swing with the noise. [[ridge|Ridge regression]] steadies them. For such data,
    `numpy.linalg.lstsq` also loses fewer digits than solving the normal equations.
  - A weight describes an association in the data. It does not show that the feature causes the label.
see_also: [rsquared, lasso, logreg, featuremap]
demos:
  - script: linreg.py
    title: A line through rents, and one typing mistake
    inputs: [linreg_rents.csv]
