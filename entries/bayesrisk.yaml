# yaml-language-server: $schema=../entry.schema.json
name: Bayes risk
synonyms: [Bayes error, irreducible error]
topic: Learning
abstract: The least risk that any hypothesis can have, given the features and the loss.
description: |
  The distribution of the data and the [[lossfunc]] set a floor under the [[risk]]. No [[hypothesis]]
  gets below this Bayes risk, whatever the method or the amount of data. For the zero-one loss and the
  squared loss, it is above zero when the features do not determine the [[label]].

  For the zero-one loss, the best hypothesis predicts the most probable class given $x$. It is called
  the **Bayes classifier**. For the squared loss, it predicts the [[expectation]] of $y$ given $x$
  [@Hastie2009, Sec. 2.4].

  ## An example

  Take two equally likely classes, each with a [[gaussian]] of [[variance]] $\sigma^2$ in every
  direction. Let their means be $\Delta$ apart. The Bayes classifier picks the nearer mean, so it is a
  [[linclass]]. [Its [[acc]] is $\Phi(\Delta / (2\sigma))$]{check="the nearer mean has"}, where $\Phi$
  is the standard normal distribution function. With $\Delta^2 = 128$ and
  $\sigma^2 = {{ linclass_mse.variance }}$ that is {{ linclass_mse.best:.1% }}. The Bayes risk for the zero-one loss is the
  rest, {{ linclass_mse.bayes_risk:.1% }}. [A classifier trained on 1,000 such points comes within
  half a percentage point of the best accuracy]{check="within 0.005 of the best possible"}, at
  {{ linclass_mse.acc:.1% }} on fresh ones. So more data has almost nothing to gain.

  ![On the right, the two classes overlap, so every boundary leaves points on its wrong side. On the left, training with the right labels levels off above zero.](linclass_mse-files/linclass_mse.png)

  > [!EXERCISE]
  > In the demo, change `variance = 12` to `variance = 48`, which doubles the spread of each class.
  > The error of the trained classifier rises. Would more data bring it back down?

  > [!ANSWER]
  > No. The Bayes risk rises from 5.1% to 20.7%, and the trained classifier errs on 20.8% of fresh
  > points. It is as close to the floor as before.

  ## What goes wrong

  For real data the distribution is unknown, and so is the Bayes risk. It also belongs to the
  features, and not to the task. A new measurement can lower it. A [[featuremap]] cannot, since it
  adds no information.
see_also: [overfitting, biasvariance, naivebayes]
demos:
  - linclass_mse.py
