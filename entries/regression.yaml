# yaml-language-server: $schema=../entry.schema.json
name: regression
synonyms: [regression problem]
topic: Learning
abstract: Predicting a number, such as a price or a temperature, from the features of a data point.
description: |
  In this kind of [[supervised]], the [[label]] is a number, so a prediction can be nearly right or far off.
  The difference $y - h(x)$ between the label and the prediction is the **residual**.

  Flats with the same features still have different rents, so no [[hypothesis]] can get all of them right. The
  [[loss]] decides which single number is the best answer. For the squared loss, and labels with a finite
  [[variance]], it is the [[expectation]] of the label given the features:

  $$h(x) = \E[\, y \mid x \,].$$

  For the absolute loss $|y - h(x)|$, it is a median of those labels.

  The simplest method is [[linreg]], to which [[ridge]] and the [[lasso]] add a penalty. A [[featuremap]], a
  [[randomforest]] or a [[neuralnet]] can follow a curve. The usual measures are the [[mse]] and [[rsquared]].
  In spite of its name, [[logreg]] is mostly used for [[classification]].

  ## What goes wrong

  - Outside the range of the training data, a straight line goes on and a tree stays flat. The data support neither.
  - The squared loss gives a large residual much weight, so one [[outlier]] can move the whole fit.
  - One predicted number says nothing about how widely the labels scatter around it.
  - If the classes of a [[classification]] are coded as 1, 2 and 3, a regression treats them as ordered and
    equally far apart.
see_also: [biasvariance, overfitting]
