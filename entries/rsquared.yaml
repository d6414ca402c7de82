# yaml-language-server: $schema=../entry.schema.json
name: coefficient of determination
synonyms: [R squared, R², R2 score]
topic: Evaluation
abstract: A score for regression that says what share of the squared error of always predicting the mean a model removes.
description: |
  Whether a [[mse]] of 40 is good depends on how much the [[labels]] vary. The coefficient of determination
  compares a model's squared errors with those of always predicting the labels' mean $\bar y$:

  $$R^2 = 1 - \frac{\sum_{i=1}^n (y_i - \hat y_i)^2}{\sum_{i=1}^n (y_i - \bar y)^2}.$$

  It has no unit. Perfect predictions score 1, the mean scores 0, and anything worse than the mean scores
  below 0. In scikit-learn it is `r2_score`, and also what a regressor's `score` method returns.

  For [[linreg]] with an offset, [$R^2$ on the [[trainset]] is the squared correlation between labels and
  predictions]{check="is a squared correlation"}. It then lies between 0 and 1, and is called the share of
  the [[variance]] that is *explained*. On other data, or for other models, it need not be a square.

  ## Noise raises it too

  Least squares can give a new feature the weight zero, so [adding a feature never lowers its $R^2$ on the
  training set]{check="no added feature lowers"}.

  ![Linear regression with one useful feature and a growing number of useless ones.](rsquared-files/rsquared.png)

  With {{ rsquared.N }} training points, 24 features of pure noise raise the training score from
  {{ rsquared.train[0]:.2f }} to {{ rsquared.train[24]:.2f }}. On a [[testset]], [the score falls from
  {{ rsquared.test[0]:.2f }} to {{ rsquared.test[24]:.2f }}, which is worse than predicting the
  mean]{check="the test score is negative"}. This is [[overfitting]].

  > [!EXERCISE]
  > Change the line `N = 30` to `N = 300`. How much harm do the useless features do now?

  > [!ANSWER]
  > Little. With all 25 features, the training score is 0.51 and the test score 0.42, against 0.49 with the
  > useful feature alone. Chance patterns are weaker among more points.

  ## What goes wrong

  - $R^2$ depends on the spread of the labels. The same errors score lower where the labels are more alike,
    and the formula divides by zero if they are all equal.
  - A low score need not mean a bad model. In the demo, half of the label's variance is noise, so even the
    true rule scores only about 0.5.
  - A high score shows neither that the model has the right shape nor that the features cause the label.
see_also: [covariance, bayesrisk]
demos:
  - script: rsquared.py
    title: A score that noise can raise
