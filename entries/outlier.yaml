# yaml-language-server: $schema=../entry.schema.json
name: outlier
synonyms: [anomaly]
topic: Data
abstract: A data point that lies far from the pattern of most of the others.
description: |
  An outlier may be a typing error, a broken sensor, or a real and rare event. How far is "far" is a
  matter of convention. For one feature, a common rule of **outlier detection** flags a value $x$ if

  $$|x - \mu| > 3 \sigma,$$

  where $\mu$ is the mean of the data and $\sigma$ their standard deviation. About 0.3% of the values from
  a [[gaussian]] lie that far out.

  ## Outliers can hide each other

  The outliers themselves pull $\mu$ towards them and inflate $\sigma$. This is called *masking*. A
  *robust* rule replaces $\mu$ by the median. It replaces $\sigma$ by 1.4826 times the *median absolute
  deviation*, the median of the distances from the median. For normal data, that product estimates
  $\sigma$.

  ![Twenty readings, with the faulty ones at the end. Each rule accepts what lies in its grey band.](outlier-files/outlier.png)

  [Four faults in 20 readings are enough to hide them all from the first rule]{check="flags nothing"}.
  With {{ outlier.FAULTY }} faulty, as in the figure, it finds {{ outlier.found_mean }}.
  [The robust rule finds {{ outlier.found_median }}, with no false
  alarm]{check="flags exactly the faults"}. [Making these faults
  a hundred times as large drags the mean along, but not the median]{check="larger faults drag"}.

  > [!EXERCISE]
  > Lower the number of faulty readings to 1. Why does the first rule work now?

  > [!ANSWER]
  > One fault raises $\sigma$ only to 3.6, so it lies outside the band. Four raise it to 6.2, and the band
  > covers them all.

  ## What goes wrong

  - Squares magnify large errors, so one outlier can tilt a [[linreg]] or dominate a [[mse]]. In
    scikit-learn, `HuberRegressor` is less sensitive to outlying labels.
  - A point can be ordinary in each feature and odd in their combination, such as a five-year-old who is
    180 cm tall. `IsolationForest` and `LocalOutlierFactor` look at several features together.
  - An outlier need not be an error. In a skewed feature such as income, both rules can flag real values.
    Find the cause before you delete anything.
  - Removing hard cases from the [[testset]] improves the score, but not the model.
see_also: [standardization, imputation, variance]
demos:
  - script: outlier.py
    title: Faults that hide each other
