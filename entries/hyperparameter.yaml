# yaml-language-server: $schema=../entry.schema.json
name: hyperparameter
synonyms: [tuning parameter]
topic: Generalization
abstract: A setting of a learning method that is chosen outside the training, and not fitted by it.
description: |
  Training finds a model's *parameters*, such as the weights of a [[linreg]]. Hyperparameters are the
  settings under which it does so. Examples are the strength $\lambda$ of [[regularization]], the
  [[learnrate]] $\eta$, the $k$ of [[knn]] and the depth of a [[decisiontree]].

  The error on the [[trainset]] is a poor guide to them, since it tends to favour the most flexible
  setting. So train a [[hypothesis]] $h_\lambda$ for each candidate $\lambda$, and keep the one with the
  least average [[loss]] on the $n$ points of a [[validation]] set:

  $$\hat\lambda = \operatorname*{arg\,min}_\lambda \; \frac{1}{n} \sum_{i=1}^n \ell\bigl(y_i, h_\lambda(x_i)\bigr).$$

  This is **hyperparameter tuning**, a kind of **model selection**. With few data, use [[kfoldcv]] in
  place of one validation set. Then train again with $\hat\lambda$ on the training and
  validation data together, and measure the result once on a [[testset]].

  ## Which candidates?

  **Grid search** tries every combination from a list of values for each hyperparameter. **Random search**
  draws each candidate at random. If only a few of the hyperparameters matter, it tries more different
  values of those for the same effort [@Bergstra2012]. In scikit-learn these are `GridSearchCV` and
  `RandomizedSearchCV`.

  For a strength or a rate, space the values by factors, such as 0.001, 0.01, 0.1 and 1.

  > [!EXERCISE]
  > A grid has five values for each of four hyperparameters. How many fits does 5-fold cross-validation
  > need? If only one hyperparameter matters, how many of its values has the search tried?

  > [!ANSWER]
  > It needs $5^4 \cdot 5 = 3125$ fits, and has tried just five values. Random search from a continuous
  > range would try 625 values with as many fits.

  ## What goes wrong

  - The winner's validation score tends to be too good, since it won partly by luck. Report the test score,
    or use *nested cross-validation*, which repeats the whole search inside each fold.
  - If the best value lies at the edge of the range, a better one may lie beyond it.
  - Hyperparameters interact, so tuning one at a time can miss the best combination.
  - It is unfair to compare a tuned method with one that was left at its defaults.
see_also: [overfitting, biasvariance, earlystopping]
