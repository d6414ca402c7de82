# yaml-language-server: $schema=../entry.schema.json
name: entropy
synonyms: [Shannon entropy]
topic: Information theory
abstract: The average surprise of a random outcome, which measures how hard it is to predict.
description: |
  An outcome with probability $P(x)$ carries $-\log_2 P(x)$ *bits* of surprise, its **information content**:
  none if it is certain, and much if it is rare. The entropy of a discrete [[probdist]] is the [[expectation]] of this surprise
  [@Cover2006, Ch. 2]:

  $$H(P) = -\sum_x P(x) \log_2 P(x),$$

  where outcomes of probability 0 add nothing. A fair coin has 1 bit, and a coin that always shows
  heads has 0. Among distributions over $K$ outcomes, [the uniform one has the most entropy,
  $\log_2 K$]{check="has the most entropy"}. With $\ln$ in place of $\log_2$, the unit is the *nat*,
  which is about 1.44 bits.

  ## Entropy counts questions

  Suppose that sun, cloud, rain and snow have the probabilities 1/2, 1/4, 1/8 and 1/8. To learn the
  weather, ask "Sun?", then "Cloud?", then "Rain?", and stop at the first yes. That takes
  {{ entropy.length:.2f }} questions on average, and the entropy is {{ entropy.bits:.2f }} bits.

  Written as zeros and ones, the answers form a *prefix code*, in which no word is the start of
  another. [The best such code, Huffman's, needs on average at least $H$ and less than $H + 1$
  bits]{check="within one bit"} [@Cover2006, Ch. 5].

  ![Four outcomes, of which three are equally likely. As the other one takes over, the entropy falls from 2 bits towards 0.](entropy-files/entropy.png)

  A [[decisiontree]] can choose the split that most lowers the average entropy of the [[labels]], as
  `DecisionTreeClassifier(criterion="entropy")` does in scikit-learn.

  > [!EXERCISE]
  > In the demo, set `weather = np.array([0.97, 0.01, 0.01, 0.01])`. Does the code still reach the
  > entropy?

  > [!ANSWER]
  > No. The entropy is 0.24 bits, but the code needs 1.05, since it must ask at least one question.
  > Coding many days together would come closer.

  ## What goes wrong

  - Entropy computed from observed shares is too low on average, especially with few data and many
    outcomes.
  - Units differ. `scipy.stats.entropy` gives nats unless you pass `base=2`.
  - The version for densities, *differential entropy*, can be negative and depends on the unit of $x$.
see_also: [crossentropy, kldiv, gini]
demos:
  - script: entropy.py
    title: Entropy and the shortest code
