# yaml-language-server: $schema=../entry.schema.json
name: F1 score
synonyms: [F-score, F-measure]
topic: Evaluation
abstract: The harmonic mean of precision and recall, which is high only when both are high.
description: |
  A classifier can reach a high [[precision]] by raising few alarms, or a high [[recall]] by raising many.
  The F1 score combines the two into one number from 0 to 1:

  $$F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}}
  = \frac{2\,\mathrm{TP}}{2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN}}.$$

  TP, FP and FN are the true positives, false positives and false negatives of the [[confmat]]. This
  *harmonic mean* is at least the smaller of the two numbers, and at most twice the smaller:

  | precision | recall | ordinary mean | $F_1$ |
  |---|---|---|---|
  | 0.5 | 0.5 | 0.5 | 0.50 |
  | 0.7 | 0.3 | 0.5 | 0.42 |
  | 0.9 | 0.1 | 0.5 | 0.18 |

  The more general **F-beta score**

  $$F_\beta = \frac{(1 + \beta^2)\,\mathrm{TP}}{(1 + \beta^2)\,\mathrm{TP} + \mathrm{FP} + \beta^2\,\mathrm{FN}}$$

  favours recall if $\beta > 1$, and precision if $0 < \beta < 1$. In scikit-learn these are `f1_score` and
  `fbeta_score`.

  ## More than two classes

  The *macro* average treats each class in turn as positive and takes the mean of their scores, so a rare
  class counts as much as a common one. The *micro* average first adds up the counts of all classes. If
  each point has one label and one prediction, that equals the [[acc]].

  > [!EXERCISE]
  > Of 100 data points, 90 are positive. What is the F1 score of always answering "positive"? What is it if
  > only 10 are positive?

  > [!ANSWER]
  > It is $180/190 \approx 0.95$ in the first case, and $20/110 \approx 0.18$ in the second. The same
  > useless rule gets very different scores.

  ## What goes wrong

  - Scores from data with different shares of positives are not comparable.
  - True negatives do not appear in the formula, so the score depends on which class you call positive.
  - $F_1$ treats a miss and a false alarm alike. If you know their real costs, minimize the average cost.
  - The score depends on the classifier's threshold. Choose that by [[validation]], and not on the
    [[testset]].
see_also: [imbalance, roc]
