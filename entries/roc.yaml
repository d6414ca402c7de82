# yaml-language-server: $schema=../entry.schema.json
name: ROC curve
synonyms: [receiver operating characteristic]
topic: Evaluation
abstract: A plot of the share of positives that a classifier finds against the share of negatives that it wrongly flags, for every threshold.
description: |
  Many classifiers give each point a score, and answer "positive" where it reaches a threshold. Each
  threshold has its own [[confmat]], and so a *true positive rate*, or [[recall]], and a **false positive
  rate**:

  $$\mathrm{TPR} = \frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}}, \qquad
  \mathrm{FPR} = \frac{\mathrm{FP}}{\mathrm{FP} + \mathrm{TN}}.$$

  The *receiver operating characteristic* plots TPR against FPR. As the threshold falls, the curve climbs
  from $(0, 0)$ to $(1, 1)$. Scores that separate the classes perfectly reach the top left corner. Random
  scores follow the diagonal, apart from chance.

  ![The scores of two classes, and their ROC curve. The less the scores overlap, the nearer the curve comes to the corner.](roc-files/roc.png)

  ## The area under the curve

  The **area under the curve**, or **AUC**, sums it up in one number, here {{ roc.auc:.3f }}. [It is the share of all pairs of a
  positive and a negative in which the positive scores higher]{check="the area is the share of pairs"}. A
  tie counts as half. So only the order of the scores matters, and [a strictly increasing function of them
  gives the same curve]{check="an increasing function"}. In scikit-learn, use `roc_curve` and
  `roc_auc_score`.

  > [!EXERCISE]
  > Set the distance between the mean scores to 0, so that the scores say nothing about the class. Why is
  > the area not 0?

  > [!ANSWER]
  > A positive still beats a negative in about half of the pairs, and the demo measures 0.525. An area of 0
  > would mean a perfect ranking the wrong way round.

  ## What goes wrong

  - The curve hides [[imbalance]]: [ten copies of each negative leave it
    unchanged]{check="ten copies of each negative"}. With 100 positives and 100,000 negatives, an FPR of 1%
    means 1,000 false alarms. Look at the [[precision]] too.
  - The area includes thresholds that you would never use. Where two curves cross, the one with the larger
    area may be worse at yours.
  - A high AUC does not show good [[calibration]].
  - Pass scores to `roc_curve`. Predicted labels give only one point between the two ends.
see_also: [fscore, logreg]
demos:
  - script: roc.py
    title: An area that counts pairs
