# yaml-language-server: $schema=../entry.schema.json
name: lasso
synonyms: [lasso regression, least absolute shrinkage and selection operator, L1 regularization, L1-penalized least squares]
topic: Learning
abstract: Linear regression with a penalty on the sum of the weights' absolute values, which can set some of them exactly to zero.
description: |
  The lasso fits a [[linreg]] and chooses its features in one go [@Tibshirani1996]. With the means
  subtracted from the [[labels]] and from the columns of $X$, it solves

  $$\min_w \; \frac{1}{n} \norm{y - Xw}^2 + \lambda \sum_{j=1}^d |w_j|.$$

  In scikit-learn, use `Lasso`, whose `alpha` is $\lambda / 2$.

  ![Each line is one weight. As the penalty grows, the useless features here drop out first.](lasso-files/lasso.png)

  ## Why exact zeros?

  The pull of a squared penalty fades as a weight nears zero. That of $\lambda |w_j|$ stays at $\lambda$,
  so a feature that helps too little is held at zero. In the demo, [the lasso has exact zeros where
  [[ridge]] has none]{check="has exact zeros"}. At $\lambda = {{ lasso.STRENGTH }}$, it keeps
  {{ lasso.kept }} of the ten features. Weights with many zeros are called *sparse*.

  In general, no closed formula gives the solution. *Coordinate descent* improves one weight at a time. If
  the feature has the [[variance]] 1, and $z$ would be its best weight without a penalty, it sets

  $$w_j = \sign(z) \max(|z| - \lambda / 2, \; 0).$$

  [All weights are zero exactly when $\lambda \ge 2 \max_j |(X^\top y)_j| / n$]{check="the last weight vanishes"},
  which here is {{ lasso.limit:.2f }}.

  > [!EXERCISE]
  > The true weights are 2, −1.2 and 0.7, and seven zeros. Does the strength 1.6 find the right features?

  > [!ANSWER]
  > It keeps only the first two, with the weights 0.68 and −0.47. The third matters too, so a zero weight
  > does not prove that a feature is useless.

  ## What goes wrong

  - The penalty also shrinks the weights that it keeps. Here [all three true weights come out too
    small]{check="come out too small"} in size.
  - Among strongly correlated features, it often keeps just one, and a little noise can change which.
    `ElasticNet` adds the penalty of [[ridge]], which shares the weight among them.
  - The choice depends on the features' units and on $\lambda$. Apply [[standardization]], and use
    [[kfoldcv]], as `LassoCV` does.
see_also: [regularization, vectornorm, dimred]
demos:
  - script: lasso.py
    title: Ten weights on their way to zero
