# yaml-language-server: $schema=../entry.schema.json
name: k-fold cross-validation
synonyms: [cross-validation]
topic: Generalization
abstract: Validation in which each of k parts of the data is held out in turn, and the k scores are averaged.
description: |
  The parts are of about equal size, and are called *folds*. The method is trained anew in each of the
  $k$ rounds, on all folds but the one that scores it [@Hastie2009, Sec. 7.10].

  ![Five-fold cross-validation. Each data point is scored once, by a hypothesis that was trained without it.](figures/kfoldcv.svg)

  Every [[datapoint]] serves for both training and [[validation]], which matters when data are few.
  Usual choices are $k = 5$ and $k = 10$. With one point per fold it is called *leave-one-out*. In
  scikit-learn, `KFold` makes the folds, and `cross_val_score` runs the rounds.

  The result describes the method, and not one [[hypothesis]]. Once you have chosen a method, train it
  again on all the data.

  ## What goes wrong

  Every step that learns from the data must be repeated inside each round. That includes choosing
  features and scaling them. Otherwise the held-out fold [[leakage|leaks]] into the training
  [@Hastie2009, Sec. 7.10.2]. A `Pipeline` keeps such steps inside the rounds.

  The demo has 50 data points with 1,000 features of pure noise. Pick the {{ kfoldcv.kept }} features
  that best match the [[labels]], and then cross-validate: [the [[acc]] is {{ kfoldcv.acc_leaky:.0% }}
  on average]{check="done before the split"}. Pick them anew in each round, and [it is no better than
  a coin's]{check="done inside the folds"}, at {{ kfoldcv.acc_fair:.0% }}. Even the fair estimate is
  noisy. Its standard deviation between data sets is {{ kfoldcv.spread:.0f }} percentage points.

  ![Both estimates, on many data sets of pure noise.](kfoldcv-files/kfoldcv.png)

  > [!EXERCISE]
  > Change `kept = 20` to `kept = 1000`. The features are still picked before the split. Why does the
  > leaky estimate drop?

  > [!ANSWER]
  > Keeping all 1,000 features is no choice at all, so the held-out labels influence nothing. Both
  > estimates are now the same, 52% on average. The leak came from choosing by the labels, and not
  > from the number of features.
see_also: [overfitting, hyperparameter, testset, bootstrap]
demos:
  - script: kfoldcv.py
    title: How a leak finds a pattern in noise
