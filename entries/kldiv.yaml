# yaml-language-server: $schema=../entry.schema.json
name: Kullback–Leibler divergence
synonyms: [KL divergence, relative entropy]
topic: Information theory
abstract: The extra surprise, on average, that comes from using one probability distribution when the data follow another.
description: |
  The divergence measures how poorly a model $Q$ stands in for a [[probdist]] $P$. It compares their
  probabilities for each outcome, and averages over outcomes drawn from $P$ [@Cover2006, Ch. 2]:

  $$D(P \parallel Q) = \sum_x P(x) \ln \frac{P(x)}{Q(x)}.$$

  Outcomes with $P(x) = 0$ add nothing. For densities $p$ and $q$, an integral replaces the sum. [The
  divergence is zero for equal distributions, and positive
  otherwise]{check="positive between different distributions"}.

  For finitely many outcomes, it is the [[crossentropy]] minus the [[entropy]] of $P$, both in nats. That
  entropy does not depend on $Q$. So if $P$ holds the observed shares, [[mle]] picks the model with the
  least $D(P \parallel Q)$. `scipy.stats.entropy(p, q)` computes the divergence.

  ## The direction matters

  Fit one [[gaussian]] $q$ to a density $p$ with two peaks far apart. $D(p \parallel q)$ punishes a $q$
  that is tiny where $p$ is large, so [its best fit covers both peaks]{check="covers both peaks"}. The
  reverse, $D(q \parallel p)$, punishes a $q$ that is large where $p$ is tiny, so [its best fit picks
  one peak]{check="picks one peak"}.

  ![The closest bell in each direction. The dashed one has $D(q \parallel p) = {{ kldiv.back:.2f }}$ and $D(p \parallel q) = {{ kldiv.there:.2f }}$.](kldiv-files/kldiv.png)

  > [!EXERCISE]
  > Move the centres from 6 to 10 apart. What happens to the dashed bell's two divergences?

  > [!ANSWER]
  > $D(p \parallel q)$ grows from 6.53 to 19.33, as the ignored peak moves further into the bell's tail.
  > $D(q \parallel p)$ stays at 0.51. The chosen peak holds 60% of the probability, so $q/p$ is about
  > $1/0.6$ wherever $q$ matters, and $\ln(1/0.6) \approx 0.51$.

  ## What goes wrong

  - It is not a distance: it is not symmetric, and it can break the triangle inequality. Say which
    direction you mean.
  - It is infinite if $Q$ rules out an outcome that $P$ allows. One empty bin in a histogram can be
    enough, so smooth the counts first.
see_also: [em, gmm]
demos:
  - script: kldiv.py
    title: Cover both peaks, or pick one
