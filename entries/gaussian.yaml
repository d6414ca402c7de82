# yaml-language-server: $schema=../entry.schema.json
name: normal distribution
plural: normal distributions
synonyms: [Gaussian distribution, Gaussian, bell curve]
topic: Probability
abstract: The bell-shaped probability distribution that is fixed by its mean and its variance.
description: |
  A normal variable usually falls near its [[expectation|mean]] $\mu$, as often above it as below. The
  [[variance|standard deviation]] $\sigma > 0$ sets the width of the bell. The distribution is written
  $\mathcal{N}(\mu, \sigma^2)$, and has the density [@Bishop2006, Sec. 2.3]

  $$p(x) = \frac{1}{\sigma \sqrt{2\pi}} \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right).$$

  ![The bell with $\mu = 0$ and $\sigma = {{ gaussian.SIGMA }}$. Its peak has the height {{ gaussian.peak:.2f }}.](gaussian-files/gaussian.png)

  Whatever $\mu$ and $\sigma$ are, [about 68% of the probability lies within one standard deviation of
  the mean, 95% within two and 99.7% within three]{check="68-95-99.7 rule"}. The variable
  $z = (x - \mu)/\sigma$ has the *standard normal* distribution $\mathcal{N}(0, 1)$.

  [A sum of independent normal variables is normal, and their means and variances add
  up]{check="the sum is normal"}. By the [[clt]], many other sums are nearly normal, which makes this
  a common model of noise.

  ## In several dimensions

  In the **multivariate normal distribution** of $x \in \R^d$, a mean vector and an invertible
  [[covariance|covariance matrix]] $\Sigma$ take the place of $\mu$ and $\sigma^2$:

  $$p(x) = \frac{1}{\sqrt{(2\pi)^d \det \Sigma}} \exp\left(-\tfrac{1}{2} (x - \mu)^\top \Sigma^{-1} (x - \mu)\right).$$

  In two dimensions, the curves of equal density are ellipses, whose axes point along
  [[eigenvalue|eigenvectors]] of $\Sigma$.

  > [!EXERCISE]
  > Move $\sigma$ to 0.25. How high is the peak, and how can that be?

  > [!ANSWER]
  > It is 1.60. A density may exceed 1, because only areas under it are probabilities. The bell is
  > four times as high as at $\sigma = 1$ and a quarter as wide, so the shaded areas stay the same.

  ## What goes wrong

  - The tails are thin. A value more than $5\sigma$ from the mean has a probability below one in a
    million, so a normal model can badly underrate how often extremes occur.
  - One bell fits skewed data or separate groups poorly. For groups, try a [[gmm]].
  - [[standardization|Standardizing]] a feature shifts and scales it, but does not make it normal.
see_also: [probdist, mle]
demos:
  - script: gaussian.py
    title: Areas under the bell
