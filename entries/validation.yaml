# yaml-language-server: $schema=../entry.schema.json
name: validation
synonyms: [holdout method]
topic: Generalization
abstract: Estimating how well a hypothesis predicts by scoring it on data that played no part in its training.
description: |
  A [[hypothesis]] cannot have fitted the noise of points that it never saw. So if they are independent
  draws from the source of future data, [its average [[loss]]
  on them is a fair estimate of its [[risk]]]{check="a single candidate"} [@Shalev2014, Sec. 11.2].

  The data are usually split into three parts:

  | part | used to |
  |---|---|
  | [[trainset]] | fit the parameters |
  | **validation set** | choose a [[hyperparameter]], such as the strength of [[regularization]] |
  | [[testset]] | measure the final choice, once |

  In scikit-learn, `train_test_split` makes a random split.

  In the demo the [[labels]] are coin flips, so every classifier has a true [[acc]] of one half.
  Trained on {{ validation.n }} points, a [[linclass]] scores {{ validation.acc_training:.1% }} on
  them on average. On a validation set it scores {{ validation.acc_validation:.1% }}.

  ## Why a third part?

  Choosing is a kind of training. The candidate with the best validation score is partly the best and
  partly the luckiest. So on average, its score is too good.

  The demo trains 64 such classifiers, each on other features. On {{ validation.n }} validation
  points, the best of them scores {{ validation.validation[-1]:.1% }} on average, [as much as the
  luckiest of 64 coin flippers]{check="what luck predicts"}. [An untouched test set scores it
  fairly]{check="the test set scores"}, at {{ validation.test[-1]:.1% }}.

  ![The more candidates are compared, the better the winner looks on the validation set.](validation-files/validation.png)

  > [!EXERCISE]
  > Change `n = 50` to `n = 200`, which makes each set four times as large. By how much does the
  > winner's validation score now exceed the truth?

  > [!ANSWER]
  > It scores 58.3%, so the excess halves, from about 16 percentage points to about 8. Luck shrinks
  > like $1/\sqrt{n}$. The test set still gives about 50%.

  ## What goes wrong

  - If you change the method after seeing the test score, the test set has become a validation set.
  - A small validation set gives a noisy score. With few data, use [[kfoldcv]].
  - A random split does not suit a forecast. Train on the past, and validate on what came later.
see_also: [overfitting, leakage, erm]
demos:
  - script: validation.py
    title: The winner's score is too good
