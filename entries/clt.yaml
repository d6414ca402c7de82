# yaml-language-server: $schema=../entry.schema.json
name: central limit theorem
synonyms: [CLT]
topic: Probability
abstract: The average of many independent draws from one distribution with a finite, positive variance is approximately normal.
description: |
  A single waiting time has a lopsided distribution: most waits are short, and a few are long. Yet the
  average of many waits follows a nearly symmetric bell. The theorem says that this happens for a wide
  range of distributions [@Wasserman2004, Ch. 5].

  > [!THEOREM]
  > Let $x_1, \dots, x_n$ be independent draws from one [[probdist]] with [[expectation|mean]] $\mu$ and
  > finite [[variance]] $\sigma^2 > 0$, and let $\bar x$ be their average. As $n$ grows, the
  > distribution of
  >
  > $$z = \frac{\bar x - \mu}{\sigma / \sqrt{n}}$$
  >
  > converges to the standard [[gaussian]].

  ![5,000 averages with $n = {{ clt.N }}$, shifted and scaled as in the theorem.](clt-files/clt.png)

  For every $n$, [the average has the standard deviation $\sigma/\sqrt{n}$]{check="the spread is"},
  so halving its error takes four times the data. What the theorem adds is the shape: [the
  probabilities approach those of the bell]{check="approach the normal distribution"}. In the demo, the
  probability of lying below a threshold is off by at most about {{ clt.gaps[0]:.2f }} for $n = 1$,
  {{ clt.gaps[1]:.2f }} for $n = 10$ and {{ clt.gaps[2]:.2f }} for $n = 100$. These figures include
  the noise of the simulation.

  The [[acc]] of a fixed classifier on a [[testset]] is such an average, and the theorem justifies the
  usual [[confint]] for it.

  > [!EXERCISE]
  > Move the slider to $n = 1$. Where does the histogram begin, and why?

  > [!ANSWER]
  > At $-1$. A wait cannot be negative, and here $\mu = \sigma = 1$, so $z \ge -1$. The bell wrongly
  > puts 16% of the probability below that.

  ## What goes wrong

  - The theorem is about averages. The data themselves do not become normal as you collect more.
  - No fixed $n$, such as 30, is always enough. Strong skew and rare events need far more.
  - Without a finite variance it does not apply. [An average of 100 draws from the Cauchy distribution
    is as widely spread as one draw]{check="Cauchy values are no narrower"}.
  - Positively correlated draws have an average that varies more than $\sigma/\sqrt{n}$ suggests.
see_also: [bootstrap]
demos:
  - script: clt.py
    title: From skewed waits to a bell
