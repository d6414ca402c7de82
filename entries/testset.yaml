# yaml-language-server: $schema=../entry.schema.json
name: test set
synonyms: [test data]
topic: Data
abstract: Data that are kept out of training and of every choice of model, so that they can measure the final result.
description: |
  A model's score on its own [[trainset]] is usually too good, like a student's on questions that she has
  rehearsed. So set some [[data points]] aside before you start, often a fifth of them, and use them only
  at the end. In scikit-learn, `train_test_split` makes such a **train–test split**.

  The **test error** of a [[hypothesis]] $h$ is its average [[loss]] on the $n$ test points:

  $$\frac{1}{n} \sum_{i=1}^n \ell(y_i, h(x_i)).$$

  If these points come from the same distribution as future data, and $h$ was chosen independently of
  them, then the [[expectation]] of the test error is the [[risk]] of $h$.

  A test set is not a validation set. You use [[validation]] again and again, to choose a model and
  its [[hyperparameter|hyperparameters]]. The test set then measures that choice.

  ## How large should it be?

  On $n$ independent points, the measured [[acc]] of a classifier whose true accuracy is $a$ has the
  standard error $\sqrt{a(1 - a)/n}$. For $a = 0.9$:

  | test points | standard error in percentage points |
  |---|---|
  | 100 | 3 |
  | 1,000 | 0.95 |
  | 10,000 | 0.3 |

  A 95% [[confint]] reaches about two standard errors to each side.

  > [!EXERCISE]
  > An accuracy is near 90%. How many test points do you need for a 95% interval of ±1 percentage point?

  > [!ANSWER]
  > About 3,600. The standard error has to be 0.005, so $n = 0.9 \cdot 0.1 / 0.005^2$.

  ## What goes wrong

  - If you try many models and report the best test score, that score tends to be too good.
  - Duplicates across the split, or preparing the features on all the data, cause [[leakage]].
  - A test set from one hospital or one year may say little about another. This is *distribution shift*.
  - Under [[imbalance]], even a large test set can hold too few positives to measure [[recall]].
see_also: [kfoldcv, overfitting]
