# yaml-language-server: $schema=../entry.schema.json
name: risk
synonyms: [expected loss, true error]
topic: Learning
abstract: The expected loss of a hypothesis on a new data point. The average loss on a sample estimates it.
description: |
  For a [[hypothesis]] $h$, a [[loss]] $\ell$ and a random [[datapoint]] $(x, y)$, the risk is

  $$R(h) = \E\,[\ell(y, h(x))].$$

  The [[expectation]] is over the [[probdist|distribution]] that produces the data. A small risk is
  the goal of learning. But that distribution is unknown, so the risk has to be estimated. A sample of
  $n$ points gives the *empirical risk*

  $$\hat R(h) = \frac{1}{n} \sum_{i=1}^n \ell(y_i, h(x_i)).$$

  ## How good is the estimate?

  Let $h$ be fixed before the sample is drawn, and let the points be independent draws from that
  distribution. Then [$\hat R$ is
  right on average]{check="right on average"}. For the zero-one loss, [its standard deviation is
  $\sqrt{R(1 - R)/n}$]{check="its spread is"}.

  The demo's classifier has the risk {{ risk.risk:.1% }}. Measured on {{ risk.size }} data points, its
  error rate has a standard deviation of {{ risk.spread_points:.1f }} percentage points.

  > [!EXERCISE]
  > How many data points would give a quarter of the standard deviation that 100 give? Change
  > `size = 100` in the demo to test your answer.

  > [!ANSWER]
  > It shrinks like $1/\sqrt{n}$, so you need sixteen times as many. On 1,600 data points the demo
  > measures 0.9 percentage points, against 3.6 on 100.

  For any loss between 0 and 1, Hoeffding's inequality gives a guarantee [@Hoeffding1963]. With
  probability at least $1 - \delta$,

  $$|\hat R - R| \le \sqrt{\frac{\ln(2/\delta)}{2n}}.$$

  With $\delta = 0.05$, [at most 5% of the demo's samples fall outside this
  bound]{check="Hoeffding's bound"}.

  ![The error rates of 60 samples of each size, around the risk that they estimate.](risk-files/risk.png)

  ## What goes wrong

  None of this is guaranteed if the same sample was used to choose $h$, as in [[erm]]. The empirical
  risk on the [[trainset]] is usually too low. That is why [[validation]] uses other data.
see_also: [erm, bayesrisk, confint, testset]
demos:
  - script: risk.py
    title: Estimating a risk from a sample
