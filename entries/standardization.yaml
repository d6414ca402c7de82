# yaml-language-server: $schema=../entry.schema.json
name: standardization
synonyms: [standardisation, z-score normalization]
topic: Data
abstract: Shifting and rescaling each feature so that it has mean 0 and standard deviation 1 on the training set.
description: |
  An income in euros and an age in years are numbers of very different sizes. To make them comparable,
  replace each value $x_j$ of feature $j$ by its **z-score**

  $$z_j = \frac{x_j - \mu_j}{\sigma_j},$$

  where $\mu_j$ and $\sigma_j$ are the feature's [[expectation|mean]] and [[variance|standard deviation]] on
  the [[trainset]].
  [There, each feature then has mean 0 and standard deviation 1]{check="each feature has mean 0"}.
  A z-score of 2 means two standard deviations above the mean, and [it stays the same if you change the
  unit]{check="a change of unit"}, as from Celsius to Fahrenheit. In scikit-learn this is
  `StandardScaler`. Another kind of **feature scaling** is **min–max scaling**, `MinMaxScaler`, which
  maps the training values to $[0, 1]$ instead.

  ## When it matters

  Distances are dominated by the features whose numbers vary most. So scales matter to [[knn]],
  [[kmeans]] and [[pca]]. They also change the effect of [[regularization]] and the speed of [[gd]].
  A [[decisiontree]] that splits on one feature at a time does not need standardization.

  ![The mistakes of a nearest-neighbour classifier, drawn in the original units. The classes lie left and right, and the vertical feature is noise.](standardization-files/standardization.png)

  Here the useless feature is multiplied by {{ standardization.factor }}. Where its numbers drown the useful
  feature, [standardizing helps a lot]{check="standardizing gains"}.
  The [[acc]] goes from {{ standardization.acc_raw:.0% }} to
  {{ standardization.acc_scaled:.0% }}.

  > [!EXERCISE]
  > Move the power to 0, and then to 4. Which panel's mistakes change, and why?

  > [!ANSWER]
  > Only the left panel's. At 0 the scales are similar, and the raw features score 97%. At 4 the noise
  > picks the neighbour, and they score 50%. Standardizing divides the factor out again.

  ## What goes wrong

  - Use the training set's $\mu_j$ and $\sigma_j$ for new data too. Computing them from all data before
    the split is a form of [[leakage]].
  - A constant feature has $\sigma_j = 0$. Drop it, or leave it unscaled.
  - One [[outlier]] can inflate $\sigma_j$ and squeeze the other values together. `RobustScaler` uses the
    median and the quartiles.
  - The shape of the distribution stays. A skewed feature does not get a [[gaussian]].
see_also: [featurevec, onehot, imputation]
demos:
  - script: standardization.py
    title: When a unit picks the neighbour
