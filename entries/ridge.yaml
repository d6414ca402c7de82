# yaml-language-server: $schema=../entry.schema.json
name: ridge regression
synonyms: [ridge, Tikhonov regularization, L2 regularization, L2-penalized least squares]
topic: Learning
abstract: Linear regression with a penalty on the sum of the squared weights, which shrinks them towards zero.
description: |
  When features are nearly copies of each other, [[linreg]] can give one a huge weight and cancel it with
  another. Ridge regression makes large weights costly [@Hoerl1970]. For a strength $\lambda > 0$, it solves

  $$\min_w \; \frac{1}{n} \norm{y - Xw}^2 + \lambda \norm{w}^2.$$

  Here the [[labels]] and the columns of $X$ have had their means subtracted, which keeps the offset out of
  the penalty. [The gradient is zero at]{check="makes the gradient zero"}

  $$w = (X^\top X + n \lambda I)^{-1} X^\top y.$$

  This inverse exists even with more features than data points. In scikit-learn, use `Ridge`, whose `alpha`
  is $n \lambda$.

  ![Each marker is a fit to the same features with fresh noise in the labels. Least squares finds the sum of the two weights, but hardly their difference.](ridge-files/ridge.png)

  ## What gets shrunk

  Take an eigenvector of $X^\top X / n$ with the [[eigenvalue]] $c > 0$, which is the [[variance]] of the data in
  that direction. [Along it, the least-squares weights are multiplied by
  $c / (c + \lambda)$]{check="each direction shrinks"}. So the penalty acts most where the data say least.

  In the demo, $\lambda = {{ ridge.strength:.3g }}$ multiplies the sum of the two weights by
  {{ ridge.factors[1]:.2f }}, and their difference by {{ ridge.factors[0]:.2f }}. Here [this brings them
  nearer the truth]{check="nearer the truth"}: the mean squared distance is {{ ridge.error:.2f }}, against
  {{ ridge.plain_error:.2f }} without a penalty.

  > [!EXERCISE]
  > Move the slider to 1, so that $\lambda = 10$. The fits now agree closely. Are they right?

  > [!ANSWER]
  > No. They gather near $(0.16, 0.16)$, and the truth is $(1.5, 0.5)$. Almost all of the error is now
  > bias. This is one end of the [[biasvariance]].

  ## What goes wrong

  - The penalty depends on each feature's unit. Apply [[standardization]] first.
  - The training error never favours a penalty. Choose $\lambda$ by [[kfoldcv]], as `RidgeCV` can.
  - Weights become small, but as a rule not zero. To drop features, use the [[lasso]].
see_also: [regularization, mapestimate, kernel]
demos:
  - script: ridge.py
    title: Two features that say almost the same
