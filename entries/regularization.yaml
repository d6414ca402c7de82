# yaml-language-server: $schema=../entry.schema.json
name: regularization
synonyms: [regularisation]
topic: Generalization
abstract: Restraining a fit, most often by a penalty on large weights, so that it follows the noise less.
description: |
  The usual penalty is the squared length of the weights, added to the average [[loss]] on the
  [[trainset]]:

  $$\min_w \; \frac{1}{m} \sum_{i=1}^m \ell(y_i, w^\top x_i) + \lambda \norm{w}^2.$$

  The strength $\lambda \ge 0$ sets the trade. At zero this is plain [[erm]]. As it grows, the weights
  shrink towards zero.

  With the squared loss this is *ridge regression* [@Hastie2009, Sec. 3.4.1]. In the notation of
  [[linreg]], [its solution is
  $w = (X^\top X + m \lambda I)^{-1} X^\top y$]{check="the penalized loss is flat"}. The *lasso*
  penalizes $\sum_j |w_j|$ instead. [Unlike ridge regression, it can set weights exactly to
  zero]{check="the lasso sets"}.

  ## Why it helps

  [The expected squared error of the weights is the sum of two parts]{check="the two add up"}. The
  squared *bias* says how far they are from the truth on average. The *variance* says how much they
  change with the noise. A penalty [adds bias]{check="the bias grows"} and [removes
  variance]{check="the variance falls"}, and a small one removes more than it adds.

  ![Ridge regression at many strengths. The noisier the labels, the stronger the best penalty.](regularization-files/regularization.png)

  The demo has {{ regularization.m }} data points and {{ regularization.d }} features. Without a
  penalty, the expected squared error of the weights is {{ regularization.plain:.2f }}. With
  $\lambda = {{ regularization.best_strength:.2f }}$ [it falls by more than
  half]{check="more than halves the error"}, to {{ regularization.best_error:.2f }}.

  ## What goes wrong

  - Too large a $\lambda$ removes the pattern along with the noise.
  - [The training error always prefers $\lambda = 0$]{check="raises the training error"}. Choose
    $\lambda$ by [[validation]].
  - The size of a weight depends on its feature's unit. Standardize the features, and leave the offset
    out of the penalty.
see_also: [overfitting, svm, kfoldcv]
demos:
  - script: regularization.py
    title: Trading bias for variance with ridge regression
