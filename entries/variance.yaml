# yaml-language-server: $schema=../entry.schema.json
name: variance
plural: variances
topic: Probability
abstract: The expected squared distance of a random quantity from its mean, which measures its spread.
description: |
  Two quantities can share an [[expectation]] $\mu$, although one stays close to it and the other
  swings widely. The variance tells them apart [@Wasserman2004, Ch. 3]:

  $$\operatorname{Var}(x) = \E\bigl[(x - \mu)^2\bigr] = \E[x^2] - \mu^2.$$

  Its square root is the **standard deviation** $\sigma$, which has the same unit as $x$. Adding a
  constant to $x$ changes neither. Multiplying $x$ by $a$ multiplies the variance by $a^2$.

  The variances of independent variables add up. So [the mean of $n$ independent draws has the
  variance $\sigma^2/n$]{check="the mean of n values"}, which is why averaging reduces noise.

  ## From data

  In practice $\mu$ is unknown, and the sample mean $\bar x$ stands in for it. No number has a smaller
  sum of squared distances to the sample than $\bar x$. So for independent draws, [dividing that sum
  by $n$ gives only $(n - 1)/n$ of the variance, on average]{check="dividing by n gives"}. The **sample
  variance**

  $$s^2 = \frac{1}{n - 1} \sum_{i=1}^n (x_i - \bar x)^2$$

  is *unbiased*: [it is right on average]{check="is right on average"}. Dividing by $n - 1$ is known as
  **Bessel's correction**.

  ![Estimates from 40,000 samples of {{ variance.N }} values each. Dividing by $n$ gives {{ variance.mean_plain:.1f }} on average, while the true variance is {{ variance.truth:.0f }}.](variance-files/variance.png)

  > [!EXERCISE]
  > Move the slider to two values in each sample. How much of the variance does dividing by $n$ miss?

  > [!ANSWER]
  > Half of it: the estimates average 2.0 in place of 4. Estimates near zero are the most common,
  > because the two values often lie close together.

  ## What goes wrong

  - Libraries differ. `numpy.var` divides by $n$ unless you pass `ddof=1`, and so does scikit-learn's
    `StandardScaler`, which has no such option. By default, pandas divides by $n - 1$.
  - Squaring lets a single [[outlier]] dominate the estimate.
  - With a large mean and a small spread, $\E[x^2] - \mu^2$ subtracts two nearly equal numbers, and
    rounding can ruin the result. Subtract the mean first.
see_also: [covariance, standardization, biasvariance]
demos:
  - script: variance.py
    title: Why divide by n − 1?
