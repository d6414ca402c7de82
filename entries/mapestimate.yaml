# yaml-language-server: $schema=../entry.schema.json
name: maximum a posteriori estimate
synonyms: [MAP, MAP estimate, posterior mode]
topic: Statistics
abstract: The parameter value at which the posterior peaks, which weighs the data against a prior belief.
description: |
  Three heads in three tosses hardly prove that a coin never shows tails, yet [[mle]] concludes just
  that. The maximum a posteriori (MAP) estimate also uses a *prior* $p(\theta)$, which says what
  parameters were plausible beforehand [@Goodfellow2016, Sec. 5.6]. By [[bayesrule]], the *posterior* is
  proportional to the likelihood times the prior. For data points that are independent given $\theta$,
  it peaks at

  $$\hat\theta = \operatorname*{arg\,max}_\theta \left( \sum_{i=1}^n \ln p(x_i \mid \theta) + \ln p(\theta) \right).$$

  The sum gains a term with each data point, and the prior does not, so its influence usually fades.

  Let $\theta$ be the probability of heads, and take a *beta prior*, proportional to
  $\theta^m (1 - \theta)^m$. [It acts as $m$ extra heads and $m$ extra
  tails]{check="extra tosses of each side"}, so the estimate is $(\text{heads} + m)/(n + 2m)$.

  ![After three heads in three tosses, the prior with $m = {{ mapestimate.M }}$ gives the estimate {{ mapestimate.estimate:.2f }}.](mapestimate-files/mapestimate.png)

  ## Priors are penalties

  The term $-\ln p(\theta)$ is a form of [[regularization]]. In [[linreg]] with independent
  [[gaussian|normal]] noise of variance $\sigma^2$, give each weight an independent normal prior with
  mean 0 and variance $\tau^2$. [The MAP estimate is then that of
  [[ridge]]]{check="gives ridge regression"}: it minimizes the sum of squared errors plus
  $(\sigma^2/\tau^2) \norm{w}^2$. That factor is `alpha` in scikit-learn's `Ridge`. A Laplace prior
  gives the [[lasso]] instead.

  > [!EXERCISE]
  > Move the slider to $m = 0$. Which estimate do you get?

  > [!ANSWER]
  > The prior is flat, so the posterior has the shape of the likelihood. The estimate is 1, as with
  > maximum likelihood.

  ## What goes wrong

  - One point hides the uncertainty, and need not be the posterior's mean. Here that mean, which is
    the probability of heads on the next toss, is {{ mapestimate.posterior_mean:.2f }}.
  - A confident but wrong prior takes many data to overrule.
  - The peak of a density depends on the scale. Estimating $\ln \theta$ and converting back can give
    another answer, even with the same prior beliefs.
see_also: [ridge, naivebayes]
demos:
  - script: mapestimate.py
    title: A prior tempers three heads in a row
