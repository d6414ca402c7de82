# yaml-language-server: $schema=../entry.schema.json
name: confidence interval
plural: confidence intervals
synonyms: [CI]
topic: Statistics
abstract: A range computed from data, by a method that captures the true value in a stated share of repeated samples.
description: |
  An estimate changes from sample to sample, so report a range with it. A plot shows it as an **error bar**.
  A method gives 95% confidence
  intervals if, whatever the true value is, its interval contains that value with a probability of at
  least 95% [@Wasserman2004, Ch. 6]. The actual probability is called the **coverage**.

  Most intervals in use are approximate. For the mean $\bar x$ of many independent draws with the sample
  [[variance|standard deviation]] $s$, the [[clt]] suggests $\bar x \pm 1.96 \, s/\sqrt{n}$. The
  quantity $s/\sqrt{n}$ is the estimated **standard error**. For an [[acc]] $\hat a$ measured on a
  [[testset]] of $n$ points, the same idea gives the **Wald interval**

  $$\hat a \pm 1.96 \sqrt{\frac{\hat a (1 - \hat a)}{n}}.$$

  So 90% on 100 points means roughly 84% to 96%. Halving the width takes four times the points.

  ![One classifier on 50 test sets. Of these intervals, {{ confint.hits }} contain its true accuracy. The exact coverage at this size is {{ confint.covered:.1% }}.](confint-files/confint.png)

  At a true accuracy of 90%, [1,000 points give a coverage close to 95%]{check="with 1000 points"},
  namely {{ confint.large:.1% }}.

  > [!EXERCISE]
  > Shrink the test sets to 20 points. Some intervals vanish. Why?

  > [!ANSWER]
  > On those sets the classifier made no mistake, so $\hat a = 1$ and the formula gives a width of zero.
  > That happens with probability $0.9^{20} \approx 12\%$, and such an interval always misses.

  ## What goes wrong

  - The 95% describes the method. An interval that you have computed either contains the true value
    or does not.
  - With few points, or an accuracy near 0 or 1, the Wald interval can cover far too rarely. Here
    [20 points give less than 90%]{check="with 20 points"}, namely {{ confint.small:.1% }}. Prefer Wilson's
    interval: `scipy.stats.binomtest(correct, n).proportion_ci(method="wilson")`.
  - The interval allows only for the luck of the sample. It knows nothing of [[leakage]], or of your
    having picked the best of many models on the same test set.
see_also: [bootstrap, validation]
demos:
  - script: confint.py
    title: How often does the interval hit?
