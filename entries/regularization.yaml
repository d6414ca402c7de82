# yaml-language-server: $schema=../entry.schema.json
name: regularization
synonyms: [regularisation]
topic: Generalization
abstract: Restraining a fit, most often by a penalty on large weights, so that it follows the noise less.
description: |
  Regularization restrains a fit so that it follows the noise of the [[trainset]] less. Its most
  common form adds a penalty on large weights to the average [[loss]]:

  $$\min_w \; \frac{1}{m} \sum_{i=1}^m \ell(y_i, w^\top x_i) + \lambda \norm{w}^2.$$

  The strength $\lambda \ge 0$ sets the trade. At zero this is plain [[erm]]. As it grows, the weights
  shrink towards zero.

  With the squared loss this is *ridge regression* [@Hastie2009, Sec. 3.4.1]. In the notation of
  [[linreg]], its solution is $w = (X^\top X + m \lambda I)^{-1} X^\top y$. The *lasso* penalizes
  $\sum_j |w_j|$ instead, which can set weights exactly to zero.

  ## Why it helps

  The expected squared error of the weights is the sum of two parts. The squared *bias* says how far
  they are from the truth on average. The *variance* says how much they change with the noise. A
  penalty adds bias and removes variance, and a small one removes more than it adds.

  The demo has {{ regularization.m }} data points and {{ regularization.d }} features. Without a
  penalty, the expected squared error of the weights is {{ regularization.plain:.2f }}. With
  $\lambda = {{ regularization.best_strength:.2f }}$ it is {{ regularization.best_error:.2f }}.

  ## What goes wrong

  - Too large a $\lambda$ removes the pattern along with the noise.
  - The training error always prefers $\lambda = 0$. Choose $\lambda$ by [[validation]].
  - The size of a weight depends on its feature's unit. Standardize the features, and leave the
    offset out of the penalty.
see_also: [overfitting, svm, kfoldcv]
claims:
  - text: The ridge formula gives the minimum of the penalized loss.
    check: the penalized loss is flat
  - text: A stronger penalty lowers the variance of the weights.
    check: the variance falls
  - text: A stronger penalty raises their bias.
    check: the bias grows
  - text: In this example, the best penalty more than halves their squared error.
    check: more than halves the error
  - text: Squared bias and variance add up to the expected squared error.
    check: the two add up
  - text: The training error prefers the weakest penalty.
    check: raises the training error
  - text: In this example, the lasso sets some weights exactly to zero, and ridge regression sets none.
    check: the lasso sets
demos:
  - script: regularization.py
    title: Trading bias for variance with ridge regression
