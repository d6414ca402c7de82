# yaml-language-server: $schema=../entry.schema.json
name: probability distribution
plural: probability distributions
synonyms: [distribution]
topic: Probability
abstract: A description of which values a random quantity can take, and how probable they are.
description: |
  A **random variable** is a quantity whose value depends on chance, such as the roll of a die. Its
  distribution says how a total probability of 1 is shared among the possible values
  [@Wasserman2004, Ch. 2].

  A *discrete* variable has values that can be listed. Its **probability mass function** $P(x)$ gives
  the probability of each, and $\sum_x P(x) = 1$. A *continuous* variable, such as a waiting time, has
  a **probability density** $p(x) \ge 0$ in its place. Probabilities are areas under the density:

  $$P(a \le x \le b) = \int_a^b p(x) \, dx.$$

  | distribution | values | describes |
  |---|---|---|
  | Bernoulli | 0 or 1 | one toss of a coin |
  | categorical | $1, \dots, K$ | a [[label]] with $K$ classes |
  | binomial | $0, \dots, n$ | the number of heads in $n$ independent tosses of a coin |
  | uniform | an interval | a value with the same density throughout |
  | [[gaussian|normal]] | all real numbers | approximately, a sum of many small, independent effects |

  ## Several variables

  The *joint* distribution $P(x, y)$ gives the probability of each pair of values. Summing over one
  variable leaves the *marginal* distribution of the other: $P(x) = \sum_y P(x, y)$.

  Machine learning usually assumes that the [[data points]] are **independent and identically
  distributed**, or **i.i.d.**: all come from one unknown distribution, and once that is fixed, the other
  points tell you nothing about any one of them. This is what lets a [[testset]] speak for future data.

  ## What goes wrong

  - A density is not a probability. The uniform density between 0 and 0.1 has the height 10, while
    each single value has probability 0.
  - The marginals do not determine the joint distribution. Two fair coins may be independent, or
    always show the same side.
  - Real data are often not i.i.d. Measurements of one patient resemble each other, and next year's
    customers differ from this year's.
see_also: [expectation, variance, condprob]
