# yaml-language-server: $schema=../entry.schema.json
name: imputation
topic: Data
abstract: Filling the gaps in a data set with estimates that are made from the observed values.
description: |
  A sensor fails, or someone skips a question, and a [[featurevec]] has a gap. Many methods cannot handle
  **missing values**, and dropping each incomplete [[datapoint]] may waste most of the data. Imputation
  fills in the **missing data**.

  *Mean imputation* fills every gap in feature $j$ with

  $$\mu_j = \frac{1}{|O_j|} \sum_{i \in O_j} x_{ij},$$

  where $O_j$ is the set of training points in which that feature was observed. *Regression imputation*
  predicts the missing value from the point's other features. In scikit-learn, `SimpleImputer` fills in
  the mean, the median or the most frequent value. `KNNImputer` and the experimental `IterativeImputer` use the other
  features.

  ![The same gaps, filled in two ways. The filled-in values lack the scatter of the observed ones.](imputation-files/imputation.png)

  ## Filled-in values are too tidy

  A value at the mean adds nothing to the sum of squared deviations. So [mean imputation multiplies the
  [[variance]] of the observed values by their share of all values]{check="the variance is multiplied"},
  here {{ imputation.shrink:.2f }}.

  The demo's complete data have a correlation of {{ imputation.r_true:.2f }}. [Filling with the mean
  weakens it]{check="the mean weakens"} to {{ imputation.r_mean:.2f }}. [Filling from a regression line
  exaggerates it]{check="the regression exaggerates"} to {{ imputation.r_line:.2f }}.

  > [!EXERCISE]
  > Raise the share of missing values to 0.7. Why does the correlation in the right panel grow, although
  > less is known?

  > [!ANSWER]
  > It reaches 0.88 because 70% of the points now lie exactly on a line. That line is the imputer's
  > assumption, and no new evidence.

  ## What goes wrong

  - Gaps are often not random. If high earners hide their income, the observed mean is too low. An extra
    feature that marks the gaps, as `add_indicator=True` makes, lets a model use that pattern.
  - Treating estimates as measurements tends to make a [[confint]] too narrow. *Multiple imputation*
    repeats the analysis with several random fillings.
  - Fit the imputer on the [[trainset]] alone, to avoid [[leakage]].
  - A gap may be disguised as 0 or −999. Look for such codes first.
see_also: [outlier, standardization, covariance]
demos:
  - script: imputation.py
    title: Two ways to fill a gap
