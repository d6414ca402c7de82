# yaml-language-server: $schema=../entry.schema.json
name: validation
synonyms: [holdout method]
topic: Generalization
abstract: Estimating how well a hypothesis predicts by scoring it on data that played no part in its training.
description: |
  A [[hypothesis]] cannot have fitted the noise of points that it never saw. So [its average [[loss]]
  on them is a fair estimate of its [[risk]]]{check="a single candidate"} [@Shalev2014, Sec. 11.2].

  The data are usually split into three parts:

  | part | used to |
  |---|---|
  | [[trainset]] | fit the parameters |
  | validation set | choose among fits, such as degrees or strengths of [[regularization]] |
  | test set | measure the final choice, once |

  ## Why a third part?

  Choosing is a kind of training. The candidate with the best validation score is partly the best and
  partly the luckiest. So its score is too good.

  In the demo the [[labels]] are coin flips, and every classifier has a true [[acc]] of one half. Yet
  on 50 validation points, the best of 256 classifiers scores {{ validation.winner_validation:.1% }}
  on average, [as much as the luckiest of 256 coin flippers]{check="what luck predicts"}. [An
  untouched test set scores it fairly]{check="the test set scores"}, at
  {{ validation.winner_test:.1% }}.

  ![The more candidates are compared, the better the winner looks on the validation set.](validation-files/validation.png)

  ## What goes wrong

  - If you change the method after seeing the test score, the test set has become a validation set.
  - A small validation set gives a noisy score. With few data, use [[kfoldcv]].
  - A random split does not suit a forecast. Train on the past, and validate on what came later.
see_also: [overfitting, erm]
demos:
  - script: validation.py
    title: The winner's score is too good
