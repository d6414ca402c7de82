# yaml-language-server: $schema=../entry.schema.json
name: cross-entropy
synonyms: [cross-entropy loss, log loss]
topic: Information theory
abstract: The average surprise of outcomes under a model's probabilities, and the usual loss for training classifiers.
description: |
  A model that gave an outcome the probability $Q(y)$ pays $-\ln Q(y)$ when it happens. That is little
  for an outcome that it expected, and much for one that it nearly ruled out. If outcomes really follow
  the [[probdist]] $P$, the average cost is the cross-entropy [@Goodfellow2016, Sec. 3.13]:

  $$H(P, Q) = -\sum_y P(y) \ln Q(y).$$

  [It is lowest when $Q = P$, where it equals the entropy of
  $P$]{check="lowest at the true probability"}, so it rewards honest probabilities. The excess over
  the [[entropy]] is the [[kldiv]]. With $\ln$, all three are measured in nats.

  ![It rains on {{ crossentropy.rain:.0% }} of days. Forecasting just that costs {{ crossentropy.lowest:.2f }} nats on average. Forecasting 99% costs {{ crossentropy.overconfident:.2f }}, which is worse than the {{ crossentropy.undecided:.2f }} of always saying 50%.](crossentropy-files/crossentropy.png)

  ## As a loss

  For one [[datapoint]], let $P$ put all its weight on the observed [[label]]. Only one term remains,
  and the average [[loss]] on the [[trainset]] is

  $$-\frac{1}{n} \sum_{i=1}^n \ln Q(y_i \mid x_i).$$

  Minimizing it is [[mle]]. With two classes it is the **binary cross-entropy**, the loss of [[logreg]].
  For two classes or more, scikit-learn computes it with `sklearn.metrics.log_loss`.

  If $Q$ is the [[softmax]] of $K$ scores, [the gradient of one point's loss with respect to those
  scores is $Q - P$]{check="probabilities minus the label"}. So a confident mistake gives a strong
  push towards the right class.

  > [!EXERCISE]
  > In the demo, set `rain = 0.5`. Can any forecast bring the loss close to zero?

  > [!ANSWER]
  > No. The best forecast is 0.5, and it costs $\ln 2 \approx 0.69$ nats. That is the entropy of the
  > weather itself.

  ## What goes wrong

  - The loss has no upper limit, so a few wrong labels can dominate it.
  - A probability that rounds to 0 for the true class gives an infinite loss. Compute the logarithm
    directly from the scores.
  - A lower loss need not mean a higher [[acc]], which ignores how confident a prediction is.
see_also: [calibration, onehot]
demos:
  - script: crossentropy.py
    title: The honest forecast costs least
