# yaml-language-server: $schema=../entry.schema.json
name: confusion matrix
synonyms: [error matrix]
topic: Evaluation
abstract: A table that counts how often a classifier predicts each class for the data points of each true class.
description: |
  An [[acc]] says how often a classifier is right. A confusion matrix also says which mistakes it makes.
  For $K$ classes it has $K$ rows and $K$ columns, and

  $$C_{jk} = \text{the number of points with } y_i = j \text{ and } \hat y_i = k.$$

  Right answers lie on the diagonal, so [the diagonal's sum, divided by the total, is the
  accuracy]{check="the diagonal gives the accuracy"}. [A diagonal entry divided by its row's sum is that
  class's [[recall]], and divided by its column's sum it is the
  [[precision]]]{check="rows give the recall"}. In scikit-learn, `confusion_matrix` computes the table.

  ![A test set of three kinds of fruit, and the confusion matrix of a classifier that picks the nearest class mean.](confmat-files/confmat.png)

  This classifier has an accuracy of {{ confmat.accuracy:.0% }}. The matrix shows what to improve:
  [{{ confmat.citrus }} of its {{ confmat.mistakes }} mistakes mix up lemons and
  limes]{check="most mistakes mix"}.

  ## Two classes

  Call the class that you are looking for *positive*. The four counts then have names:

  | | predicted negative | predicted positive |
  |---|---|---|
  | **is negative** | true negatives, TN | false positives, FP |
  | **is positive** | false negatives, FN | true positives, TP |

  A **false positive** is a false alarm, and a **false negative** is a miss. A **true positive** and a
  **true negative** are right answers.

  > [!EXERCISE]
  > Suppose that a better second feature told limes from lemons. In the line `CENTRES`, change 1.5 to 4.5.
  > Which entries of the matrix change?

  > [!ANSWER]
  > Only the four whose row and column are both lemon or lime. The 26 mix-ups fall to 1, and the accuracy
  > rises to 98.5%.

  ## What goes wrong

  - Some books put the true class in the columns. Read the axes first.
  - Under [[imbalance]], a rare class's mistakes look small. Divide each row by its sum, with
    `normalize="true"`.
  - For a classifier that gives scores, the matrix describes one threshold. The [[roc]] shows them all.
  - On the [[trainset]], the matrix usually looks too good. Use a [[testset]].
see_also: [fscore, label]
demos:
  - script: confmat.py
    title: Lemons, limes and plums
