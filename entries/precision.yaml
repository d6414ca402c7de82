# yaml-language-server: $schema=../entry.schema.json
name: precision
synonyms: [positive predictive value, PPV]
topic: Evaluation
abstract: The share of a classifier's positive predictions that are right.
description: |
  When a spam filter raises an alarm, how often is the message really spam? That share is its precision.
  With the true positives TP and the false positives FP of the [[confmat]],

  $$\text{precision} = \frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FP}}.$$

  It estimates the [[condprob]] $P(y = 1 \mid \hat y = 1)$, and matters most where false alarms are costly.
  Its partner, [[recall]], is the share of all positives that are found. In scikit-learn it is
  `precision_score`.

  ## The threshold trades one for the other

  Most classifiers give a score, and raise an alarm where it reaches a threshold. A higher threshold keeps
  only the surer alarms. In the demo, [precision mostly rises with the threshold, but sometimes
  falls]{check="precision mostly rises"}, when a right alarm is lost.

  ![Precision and recall for 100 positives and 900 negatives. The dots mark the chosen threshold.](precision-files/precision.png)

  At the threshold {{ precision.THRESHOLD:g }}, the precision is {{ precision.precision:.0% }} and the
  recall is {{ precision.recall:.0% }}. Plotting one against the other for all thresholds gives the
  **precision–recall curve**, which `precision_recall_curve` computes.

  > [!EXERCISE]
  > Raise the threshold to 3. Has the classifier become better?

  > [!ANSWER]
  > Its precision is now 95%, but it finds only 20% of the positives. The scores are the same as before.
  > You have only exchanged false alarms for misses.

  ## What goes wrong

  - Precision depends on how common the positives are. [With ten times as many negatives, the same
    classifier's precision falls to {{ precision.precision_rare:.0% }}]{check="more negatives lower"}. So a
    precision from a balanced [[testset]] overstates what you get where positives are rare.
  - One right alarm and no others give a precision of 100%. Always report the recall too, or combine the
    two in the [[fscore]].
  - With no alarms, precision is $0/0$. By default, scikit-learn warns and returns 0.
see_also: [imbalance, bayesrule, roc, acc]
demos:
  - script: precision.py
    title: Moving the threshold for an alarm
