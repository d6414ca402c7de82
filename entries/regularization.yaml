# yaml-language-server: $schema=../entry.schema.json
name: regularization
synonyms: [regularisation]
topic: Generalization
abstract: Restraining a fit, most often by a penalty on large weights, so that it follows the noise less.
description: |
  The usual penalty is the squared length of the weights, added to the average [[loss]] on the
  [[trainset]]:

  $$\min_w \; \frac{1}{n} \sum_{i=1}^n \ell(y_i, w^\top x_i) + \lambda \norm{w}^2.$$

  The strength $\lambda \ge 0$ sets the trade. At zero this is plain [[erm]]. As it grows, the weights
  shrink towards zero.

  With the squared loss this is [[ridge]] [@Hastie2009, Sec. 3.4.1], which is `Ridge` in scikit-learn,
  with `alpha` equal to $n\lambda$. The [[lasso]] penalizes $\sum_j |w_j|$ instead.
  [[earlystopping|Early stopping]] and [[dropout]] restrain a fit with no penalty at all.

  ## Why it helps

  Let a new label be $y = f(x) + \varepsilon$, where the noise $\varepsilon$ has the mean 0 and the
  [[variance]] $\sigma^2$, and is independent of the training set. The prediction $h(x)$ is random
  too, since the training labels are noisy. [Its expected squared error is the sum of three
  parts]{check="add up to the error"} [@Hastie2009, Sec. 7.3]:

  $$\E\,[(y - h(x))^2] = \big(\E\,[h(x)] - f(x)\big)^2 + \operatorname{Var} h(x) + \sigma^2.$$

  The first is the squared *bias*, the second is the variance of the prediction, and the third is
  noise that no method can remove. In the demo, a penalty [adds bias]{check="the bias grows"} and
  [removes variance]{check="the variance falls"}, and a small one removes more than it adds. This is
  the [[biasvariance]].

  ![Ridge regression at many strengths. The error is the sum of the other three curves.](regularization-files/regularization.png)

  The demo has {{ regularization.n }} data points and {{ regularization.d }} features. Without a
  penalty, the squared error on fresh points is {{ regularization.plain:.2f }}. With
  $\lambda = {{ regularization.best_strength:.3f }}$ [it falls by over a
  third]{check="cuts the error"}, to {{ regularization.best_error:.2f }}.

  > [!EXERCISE]
  > Move `NOISE` from 0.25 to 1.75. Which way does the best strength move, and which curve makes it
  > move?

  > [!ANSWER]
  > It grows from $\lambda = 0.032$ to $0.562$. With the same inputs, the variance is
  > proportional to $\sigma^2$, so it
  > grows 49-fold, while the bias does not depend on the noise. Removing variance is then worth more
  > bias.

  ## What goes wrong

  - Too large a $\lambda$ removes the pattern along with the noise.
  - [The training error always prefers $\lambda = 0$]{check="raises the training error"}. Choose
    $\lambda$ by [[validation]].
  - The size of a weight depends on its feature's unit. [[standardization|Standardize]] the features,
    and leave the offset out of the penalty.
see_also: [overfitting, mapestimate, svm, kfoldcv]
demos:
  - script: regularization.py
    title: Trading bias for variance with ridge regression
