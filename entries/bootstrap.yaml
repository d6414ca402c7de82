# yaml-language-server: $schema=../entry.schema.json
name: bootstrap
synonyms: [bootstrapping]
topic: Statistics
abstract: A way to judge how much an estimate would vary, by recomputing it on samples drawn from the data themselves.
description: |
  To see how reliable an estimate is, you would like to repeat the study many times. The bootstrap
  imitates this with the one sample that you have [@Wasserman2004, Ch. 8]:

  1. Draw $n$ of your $n$ [[data points]] at random, so that a point can come up several times. This is
     **resampling with replacement**, and gives a *resample*, or **bootstrap sample**.
  2. Compute the estimate on the resample.
  3. Repeat $B$ times, to get $\hat\theta_1, \dots, \hat\theta_B$, with the average $\bar\theta$.

  Their standard deviation estimates the [[confint|standard error]], which is the standard deviation of the
  estimate over fresh samples:

  $$\widehat{\mathrm{se}} = \sqrt{\frac{1}{B - 1} \sum_{j=1}^B (\hat\theta_j - \bar\theta)^2}.$$

  ![Means of resamples spread roughly as widely as means of fresh samples. But they centre on our estimate, and not on the true mean of 10.](bootstrap-files/bootstrap.png)

  The demo's 100 waiting times have the mean {{ bootstrap.estimate:.1f }}, with a bootstrap standard
  error of {{ bootstrap.error:.2f }}. Fresh samples give {{ bootstrap.true_error:.2f }}. The middle 95%
  of the resampled means, from {{ bootstrap.low:.1f }} to {{ bootstrap.high:.1f }}, form an approximate
  [[confint]].

  [For a mean, the bootstrap agrees closely with the formula
  $\hat\sigma/\sqrt{n}$]{check="agrees with the formula"}, where $\hat\sigma$ is the data's standard
  deviation. It also serves where no formula is handy, as for an [[fscore]]. See
  `sklearn.utils.resample` and `scipy.stats.bootstrap`.

  A resample misses a given point with probability $(1 - 1/n)^n$, which tends to $1/e$. So unless $n$
  is small, [it holds about 63% of the points on average]{check="about 63% of the points"}.

  > [!EXERCISE]
  > In the demo, change `statistic = np.mean` to `statistic = np.max`. Do the resamples still imitate
  > fresh samples?

  > [!ANSWER]
  > No. The histogram collapses into a few spikes. No resample can exceed the largest observed value,
  > and {{ bootstrap.same_max:.0% }} of them repeat it exactly. The bootstrap fails for the maximum.

  ## What goes wrong

  - Resampling adds no information. It cannot mend a tiny or unrepresentative sample.
  - It assumes independent points. Resample whole patients, or blocks of a time series.
  - Resampling before a split can put copies of one point into both the [[trainset]] and the
    [[testset]], which is [[leakage]].
see_also: [bagging, clt, variance]
demos:
  - script: bootstrap.py
    title: Resamples against fresh samples
