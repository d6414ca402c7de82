# yaml-language-server: $schema=../entry.schema.json
name: recall
synonyms: [sensitivity, true positive rate, hit rate]
topic: Evaluation
abstract: The share of the truly positive data points that a classifier finds.
description: |
  Of all patients who are ill, how many does a test find? That share is its recall, which medicine calls
  *sensitivity*. With the true positives TP and the false negatives FN of the [[confmat]],

  $$\text{recall} = \frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}}.$$

  It estimates the [[condprob]] $P(\hat y = 1 \mid y = 1)$, and matters most where a miss is costly.
  [[precision|Precision]] asks the reverse question: how many of the alarms are right? In scikit-learn,
  recall is `recall_score`.

  The recall of the negative class, $\mathrm{TN} / (\mathrm{TN} + \mathrm{FP})$, is the *specificity*. The
  mean of all classes' recalls is the *balanced accuracy*, `balanced_accuracy_score`.

  ## What changes it?

  Suppose that a classifier raises an alarm where its score reaches a threshold. A higher threshold can
  only remove alarms, so [recall never rises with the threshold]{check="recall never rises"}.

  ![Lower the threshold to find more of the 100 positives. More of the 900 negatives then raise an alarm too.](precision-files/precision.png)

  At the threshold {{ precision.THRESHOLD:g }}, the recall is {{ precision.recall:.0% }}. The formula counts
  only positives, so [adding negatives to the test data leaves a fixed classifier's recall
  unchanged]{check="leave the recall"}.

  > [!EXERCISE]
  > Lower the threshold to 0. How many positives are missed, and at what price?

  > [!ANSWER]
  > Only 2 of the 100. But the precision is 19%, so about four alarms in five are false.

  ## What goes wrong

  - Answering "positive" every time has a recall of 100%. Report the precision or the specificity too.
  - Recall is only as certain as the number of positives allows. With ten in the [[testset]], one more
    miss costs ten percentage points, however many negatives there are.
  - Misses are easily overlooked. If only the alarms are ever investigated, you learn the precision, but
    not the recall.
see_also: [fscore, roc, imbalance]
demos: [precision.py]
