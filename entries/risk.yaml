# yaml-language-server: $schema=../entry.schema.json
name: risk
synonyms: [expected loss, true error]
topic: Learning
abstract: The expected loss of a hypothesis on a new data point. The average loss on a sample estimates it.
description: |
  The risk of a [[hypothesis]] $h$ is its expected [[loss]] on a new [[datapoint]]:

  $$R(h) = \E\,[\ell(y, h(x))].$$

  The expectation is over the distribution that produces the data. A small risk is the goal of
  learning. But that distribution is unknown, so the risk has to be estimated. The estimate is the
  *empirical risk*, the average loss on a sample of $m$ points:

  $$\hat R(h) = \frac{1}{m} \sum_{i=1}^m \ell(y_i, h(x_i)).$$

  ## How good is the estimate?

  Let $h$ be fixed before the sample is drawn, and let the points be independent. Then $\hat R$ is
  right on average. For the zero-one loss, its standard deviation is $\sqrt{R(1 - R)/m}$.

  The demo's classifier has the risk {{ risk.risk:.1% }}. Measured on 100 data points, its error rate
  has a standard deviation of {{ risk.spread_100:.1f }} percentage points. On 1,600 that falls to
  {{ risk.spread_1600:.1f }}. Sixteen times the data gives a quarter of the uncertainty.

  For any loss between 0 and 1, Hoeffding's inequality gives a guarantee [@Hoeffding1963]. With
  probability at least $1 - \delta$,

  $$|\hat R - R| \le \sqrt{\frac{\log(2/\delta)}{2m}}.$$

  ## What goes wrong

  None of this holds if the same sample was used to choose $h$. The empirical risk on the
  [[trainset]] is too low on average. That is why [[validation]] uses other data.
see_also: [erm, bayesrisk]
claims:
  - text: For a fixed hypothesis, the empirical risk equals the risk on average.
    check: right on average
  - text: The standard deviation of an error rate is $\sqrt{R(1 - R)/m}$.
    check: its spread is
  - text: With $\delta = 0.05$, at most 5% of samples fall outside Hoeffding's bound.
    check: Hoeffding's bound
demos:
  - script: risk.py
    title: Estimating a risk from a sample
