# yaml-language-server: $schema=../entry.schema.json
name: Bayes' rule
synonyms: [Bayes' theorem]
topic: Probability
abstract: The formula that updates the probability of a possible cause after its effect has been observed.
description: |
  You know how often ill people test positive, and want to know how often people who test positive are
  ill. Bayes' rule reverses a [[condprob]] in this way [@Bishop2006, Sec. 1.2]. For an unknown $y$ and
  an observation $x$ with $P(x) > 0$,

  $$P(y \mid x) = \frac{P(x \mid y) \, P(y)}{P(x)}, \qquad P(x) = \sum_{y'} P(x \mid y') \, P(y').$$

  The **prior** $P(y)$ is the probability before the observation, and the **posterior** $P(y \mid x)$ the
  one after it. The [[mle|likelihood]] $P(x \mid y)$ says how well $y$ explains $x$. The **evidence** $P(x)$
  makes the posterior add up to 1. The rule holds because $P(y \mid x) \, P(x)$ and
  $P(x \mid y) \, P(y)$ are both the probability of $x$ and $y$ together.

  ## An example

  An illness affects {{ bayesrule.prior:.0% }} of people. A test is positive for
  {{ bayesrule.detected:.0% }} of the ill and for {{ bayesrule.FALSE_ALARMS:.1% }} of the healthy. After
  a positive test, the rule puts the probability of illness at {{ bayesrule.posterior:.1% }}. [Counting
  in a simulated population agrees]{check="counting the positives"}, with {{ bayesrule.counted:.1% }}.
  The healthy are so many that their false alarms outnumber the true ones.

  ![What a positive test means depends on how common the illness is.](bayesrule-files/bayesrule.png)

  If a second test is independent of the first, both among the ill and among the healthy, [the
  posterior serves as the next prior]{check="updating twice"}. Two positive tests give
  {{ bayesrule.twice:.1% }}.

  > [!EXERCISE]
  > Lower the false alarms to 1%. Is a person with one positive test now probably ill?

  > [!ANSWER]
  > Not quite: the posterior is 47.6%. Among 10,000 people, expect 90 true alarms and 99 false ones.

  ## What goes wrong

  - The prior of a class is also called its **base rate**, and ignoring it is the *base rate fallacy*.
    The prior is also why a classifier's [[precision]] falls
    when the positive class becomes rarer, while its error rates within each class stay the same.
  - Treating dependent observations as independent can count the same evidence twice.
  - A prior of zero stays zero, whatever is observed.
see_also: [naivebayes, mapestimate, bayesrisk]
demos:
  - script: bayesrule.py
    title: A positive test for a rare illness
