# yaml-language-server: $schema=../entry.schema.json
name: Bayes risk
synonyms: [Bayes error, irreducible error]
topic: Learning
abstract: The least risk that any hypothesis can have, given the features and the loss.
description: |
  The Bayes risk is the least [[risk]] that any [[hypothesis]] can have, for a given distribution of
  the data and a given [[lossfunc]]. No method and no amount of data gets below it. It is above zero
  when the features do not determine the [[label]].

  For the zero-one loss, the best hypothesis predicts the most probable class given $x$. It is
  called the *Bayes classifier*. For the squared loss, it predicts the mean of $y$ given $x$
  [@Hastie2009, Sec. 2.4].

  ## An example

  Take two equally likely Gaussian classes, each with the variance $\sigma^2$ in every direction. Let
  their means be $\Delta$ apart. The Bayes classifier picks the nearer mean, so it is a [[linclass]].
  Its [[acc]] is $\Phi(\Delta / (2\sigma))$, where $\Phi$ is the standard normal distribution
  function. With $\Delta^2 = 128$ and $\sigma^2 = 12$ that is {{ linclass_mse.best:.1% }}. The Bayes
  risk is the rest, {{ linclass_mse.bayes_risk:.1% }}. A classifier trained on 1,000 such points
  reaches {{ linclass_mse.acc:.1% }} on fresh ones, so more data has almost nothing to gain.

  ## What goes wrong

  For real data the distribution is unknown, and so is the Bayes risk. It also belongs to the
  features, and not to the task. A new measurement can lower it. A [[featuremap]] cannot, since it
  adds no information.
see_also: [overfitting]
claims:
  - text: On these two classes, picking the nearer mean has the accuracy $\Phi(\Delta / (2\sigma))$.
    check: the nearer mean has
  - text: A classifier trained on 1,000 points comes within half a percentage point of that.
    check: within 0.005 of the best possible
demos:
  - linclass_mse.py
