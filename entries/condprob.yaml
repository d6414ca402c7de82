# yaml-language-server: $schema=../entry.schema.json
name: conditional probability
plural: conditional probabilities
topic: Probability
abstract: The probability of an event among only those cases in which another event happens.
description: |
  Learning that an event $B$ has happened rules out all other cases. The probability of $A$ *given*
  $B$ is the share of what remains in which $A$ happens too [@Wasserman2004, Ch. 1]. If $P(B) > 0$,

  $$P(A \mid B) = \frac{P(A \text{ and } B)}{P(B)}.$$

  Multiplying out gives the **product rule**, $P(A \text{ and } B) = P(A \mid B) \, P(B)$.

  ## An example

  Pick one of these 1,000 imagined emails at random.

  | | says "prize" | does not | total |
  |---|--:|--:|--:|
  | spam | 60 | 140 | 200 |
  | not spam | 20 | 780 | 800 |
  | total | 80 | 920 | 1,000 |

  It is spam with probability $200/1000 = 0.2$. If it says "prize", only the first column counts, and
  $P(\text{spam} \mid \text{prize}) = 60/80 = 0.75$. A classifier such as [[logreg]] estimates this kind
  of probability: $P(y \mid x)$, that of a [[label]] given the [[featurevec]]. Taken over all values of
  $y$, these probabilities form a **conditional distribution**.

  ## Independence

  **Independence** of two events means that $P(A \text{ and } B) = P(A) \, P(B)$. For $P(B) > 0$, this says that
  $P(A \mid B) = P(A)$: learning $B$ changes nothing. **Conditional independence** given $C$ means
  that the same product holds with all three probabilities conditioned on $C$. Neither property implies the
  other. The [[naivebayes]] assumes that the features are conditionally independent given the label.

  > [!EXERCISE]
  > What is $P(\text{prize} \mid \text{spam})$? Are the two events independent?

  > [!ANSWER]
  > Only the first row counts, so it is $60/200 = 0.3$. They are not independent, because
  > $P(\text{prize})$ is only 0.08.

  ## What goes wrong

  - $P(A \mid B)$ is easily mistaken for $P(B \mid A)$. [[bayesrule]] turns one into the other.
  - Observing is not intervening. Rain is more probable given open umbrellas, but opening one brings
    no rain.
  - A narrow condition leaves few cases to count, so the estimate is noisy.
see_also: [probdist, precision, recall]
