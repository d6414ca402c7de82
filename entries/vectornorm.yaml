# yaml-language-server: $schema=../entry.schema.json
name: norm
plural: norms
synonyms: [vector norm]
topic: Linear algebra
abstract: A measure of the length of a vector, which also gives a distance between two vectors.
description: |
  A norm turns a vector $x \in \R^d$ into one number $\norm{x}$, its length. The distance between two
  vectors is then $\norm{x - x'}$. Without a subscript, this dictionary means the **Euclidean norm**,
  whose **Euclidean distance** a ruler would measure:

  $$\norm{x} = \sqrt{x_1^2 + \dots + x_d^2} = \sqrt{x^\top x}.$$

  Any function is a norm if it obeys three rules [@Boyd2004, App. A]:

  1. It is positive for every vector except the zero vector.
  2. It scales: $\norm{a x} = \lvert a \rvert \, \norm{x}$ for each number $a$.
  3. A detour is never shorter: $\norm{x + x'} \le \norm{x} + \norm{x'}$, the *triangle inequality*.

  The last two rules make every norm a [[convex]].

  | norm | formula | for $x = (3, -4)$ |
  |---|---|--:|
  | **L1 norm** | $\norm{x}_1 = \sum_j \lvert x_j \rvert$ | 7 |
  | **L2 norm**, or Euclidean | $\norm{x}_2 = \sqrt{\sum_j x_j^2}$ | 5 |
  | maximum norm | $\norm{x}_\infty = \max_j \lvert x_j \rvert$ | 4 |

  The L1 norm gives the **Manhattan distance**, the length of a shortest walk parallel to the axes.

  ![The vectors of length 1 in the plane, under each norm.](figures/vectornorm.svg)

  [[ridge|Ridge regression]] penalizes $\norm{w}_2^2$, which shrinks the weights. The [[lasso]] penalizes
  $\norm{w}_1$, whose corners on the axes favour weights that are exactly zero. `numpy.linalg.norm`
  computes all three norms, and scikit-learn's `Normalizer` scales each nonzero [[featurevec]] to length 1.

  > [!EXERCISE]
  > Which is closer to the origin, $(3, 0)$ or $(2, 2)$?

  > [!ANSWER]
  > That depends on the norm. Their L1 lengths are 3 and 4, so the first is closer. Their L2 lengths are
  > 3 and about 2.83, so the second is. The choice of norm can change the answer of [[knn]].

  ## What goes wrong

  - A norm mixes the units of all features, and one with large numbers drowns the others.
    [[standardization|Standardize]] them first.
  - The "L0 norm", which counts nonzero entries, is not a norm, since it breaks the second rule.
    The squared Euclidean norm breaks it too.
see_also: [regularization, curse, margin]
