# yaml-language-server: $schema=../entry.schema.json
name: data leakage
synonyms: [leakage]
topic: Data
abstract: Building a model with information that would not be available when it is used, which can make its measured score far too good.
description: |
  A score on a [[testset]] is meant to show how a model will do on new data. Leakage breaks that promise
  in one of two ways.

  - In **train–test contamination**, the test data influence the training. For example,
    features are chosen on all rows before the
    split, or copies of one [[datapoint]] land on both sides.
  - In **target leakage**, a feature gives the [[label]] away.
    "Was prescribed antibiotics" predicts an infection well in old
    records, but is not known until after the diagnosis.

  Write a model as $h(g(x))$, where $g$ prepares the features and $h$ predicts. The test error

  $$\frac{1}{n} \sum_{i=1}^n \ell\bigl(y_i, h(g(x_i))\bigr)$$

  is a fair estimate of the [[risk]] if *both* $h$ and $g$ were chosen independently of these $n$ points,
  and the points are drawn like future data.

  ## Learning from noise

  The demo has 60 data points with {{ leakage.FEATURES }} features of pure noise. It keeps the ten whose
  means differ most between the classes, trains on 40 points, and tests on 20. [Choosing the ten on all
  rows scores far above guessing]{check="choosing before the split"}: the mean test [[acc]] is
  {{ leakage.acc_leaky:.0f }}%.
  [Choosing them on the training rows gives {{ leakage.acc_clean:.0f }}%, about as much as
  guessing]{check="choosing after the split"}. The same trap awaits cross-validation
  [@Hastie2009, Sec. 7.10.2].

  ![Test accuracies on 40 data sets of pure noise. The classifier itself is never trained on a test point.](leakage-files/leakage.png)

  > [!EXERCISE]
  > Lower the number of features to 10. Why does the leak vanish?

  > [!ANSWER]
  > Both methods now keep all ten features, so the test labels influence nothing. Both score 51%. With
  > hundreds to choose from, some features match the test labels by luck, and the leaky method favours them.

  ## What goes wrong

  - [[standardization|Standardization]] and [[imputation]] learn from data too. Put every step into a
    scikit-learn `Pipeline`, so that [[kfoldcv]] fits it anew for each fold.
  - To predict for new patients, keep all records of a patient in one fold, as `GroupKFold` does.
  - To forecast, train only on the past, as `TimeSeriesSplit` does.
  - No split reveals a feature that gives the label away. Ask when each value becomes known.
see_also: [validation, overfitting]
demos:
  - script: leakage.py
    title: A good score on pure noise
