# yaml-language-server: $schema=../entry.schema.json
name: expected value
plural: expected values
synonyms: [expectation, mean]
topic: Probability
abstract: The average of a random quantity's possible values, each weighted by its probability.
description: |
  The expected value, or *mean* $\mu$, is the point at which a [[probdist]] would balance
  [@Wasserman2004, Ch. 3]. For a discrete and for a continuous variable, it is

  $$\E[x] = \sum_x x \, P(x) \qquad \text{and} \qquad \E[x] = \int x \, p(x) \, dx.$$

  A fair die has $\E[x] = (1 + 2 + \dots + 6)/6 = 3.5$, which no roll ever shows. For a function of
  $x$, weight its values in the same way: $\E[f(x)] = \sum_x f(x) \, P(x)$.

  Expectation is *linear*. For constants $a$ and $b$, and variables with finite means,

  $$\E[a x + b y] = a \, \E[x] + b \, \E[y],$$

  even if $x$ and $y$ depend on each other. So the sum of two dice has the mean 7.

  ## From data

  The **sample mean** $\bar x = \frac{1}{n} \sum_{i=1}^n x_i$ estimates $\mu$.

  > [!THEOREM] Law of large numbers
  > If $x_1, x_2, \dots$ are independent draws from one distribution with a finite mean $\mu$, then
  > with probability 1, the sample mean converges to $\mu$ as $n$ grows.

  Much of machine learning rests on this **law of large numbers**.
  The [[risk]] of a [[hypothesis]] is its expected [[loss]],
  and the average loss on a [[testset]] estimates it. The [[clt]] describes the error that remains.

  ## What goes wrong

  - In general, $\E[f(x)]$ is not $f(\E[x])$. The die has $\E[x^2] = 91/6 \approx 15.17$, but
    $3.5^2 = 12.25$. For a [[convex]] $f$, **Jensen's inequality** says that $\E[f(x)] \ge f(\E[x])$.
  - The mean need not be typical. If 99 people own nothing and one owns a million, the mean is 10,000.
    The **median**, the middle value, is 0 and ignores the [[outlier]].
  - Some distributions, such as Cauchy's, produce huge values so often that they have no mean. Their
    sample means do not converge.
see_also: [variance, erm]
