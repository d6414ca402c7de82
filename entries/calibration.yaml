# yaml-language-server: $schema=../entry.schema.json
name: calibration
synonyms: [probability calibration]
topic: Evaluation
abstract: The agreement between a classifier's predicted probabilities and how often the predicted events happen.
description: |
  A forecaster is calibrated if it rains on 70% of the days on which she says "70%", and likewise for every
  other number. For a classifier whose output $h(x)$ is a probability of the [[label]] 1, this means

  $$P\bigl(y = 1 \mid h(x) = q\bigr) = q \quad \text{for every value } q \text{ that it predicts.}$$

  It matters whenever you act on the probability, as when you weigh a treatment's risk against its benefit.

  A **reliability diagram** checks it. Sort the points of a [[testset]] into bins by their predicted
  probability, and plot each bin's share of positives against its mean prediction. A calibrated classifier
  stays near the diagonal. In scikit-learn this is `calibration_curve`.

  ![A reliability diagram. A curve that is flatter than the diagonal shows a classifier that is too sure of itself.](calibration-files/calibration.png)

  ## Repairing it

  **Temperature scaling** divides the log-odds $\ln\bigl(q / (1 - q)\bigr)$ by a number $T > 0$, which is
  chosen to minimize the [[crossentropy]] on a [[validation]] set [@Guo2017]. The demo finds
  $T = {{ calibration.temperature:.2f }}$. [The average gap to the diagonal falls from
  {{ calibration.gap_before:.3f }} to {{ calibration.gap_after:.3f }}]{check="more than halves the gap"}.
  [At the threshold 0.5, no predicted class changes]{check="changes no predicted class"}, so the [[acc]]
  stays the same. The demo's distortion is exactly the kind that $T$ can undo. For others,
  `CalibratedClassifierCV` also offers sigmoid and isotonic fits.

  > [!EXERCISE]
  > Lower the factor to 0.5. How does the curve change, and which temperature repairs it?

  > [!ANSWER]
  > It becomes steeper than the diagonal. The classifier is too timid, since its probabilities stay too
  > near one half. The temperature 0.50 spreads them out again.

  ## What goes wrong

  - Calibrated does not mean useful. Predicting the overall share of positives for everyone is calibrated.
  - A [[naivebayes]] with correlated features, or a large [[neuralnet]], is often too sure.
  - Fit the repair on data that the classifier was not trained on, and repeat it if the shares of the
    classes change.
  - Bins with few points give a ragged curve even for a calibrated classifier.
see_also: [logreg, roc, imbalance, softmax]
demos:
  - script: calibration.py
    title: A classifier that is too sure
