# yaml-language-server: $schema=../entry.schema.json
name: classification
synonyms: [classification problem]
topic: Learning
abstract: Predicting to which of a fixed set of classes a data point belongs.
description: |
  Is this email spam? Which digit is in this picture? In both questions the [[label]] is one of $K$ *classes*,
  which need have no order. This kind of [[supervised]] is **binary** if $K = 2$, and **multiclass** if there are
  more. A [[hypothesis]] that predicts a class is a **classifier**.

  Most classifiers first give each class a score $h_k(x)$, and then predict the class with the highest:

  $$\hat y = \operatorname*{arg\,max}_k \, h_k(x).$$

  The [[decisionboundary]] lies where the prediction changes. If every mistake costs the same, the best possible
  classifier predicts the class that is most probable given $x$, and its rate of errors is the [[bayesrisk]].

  ## Training and measuring

  The number of mistakes changes in jumps, so it gives [[gd]] no slope to follow. Methods that use a gradient
  therefore minimize another [[loss]]: [[logreg]] the [[crossentropy]], and the [[svm]] the hinge loss. Other
  methods are [[naivebayes]], [[knn]] and the [[decisiontree]].

  The [[confmat]] counts each kind of mistake. From it come the [[acc]], the [[precision]] and the [[recall]].
  In scikit-learn, `predict` gives the class, and many classifiers have `predict_proba` for probabilities.

  ## What goes wrong

  - If one class is rare, a classifier that never predicts it still has a high accuracy. See [[imbalance]].
  - A missed illness and a false alarm rarely cost the same, so the threshold 1/2 is often not the best one.
  - Scores between 0 and 1 need not be honest probabilities. See [[calibration]].
  - A classifier answers with one of its classes even for a data point that belongs to none of them.
see_also: [regression, linclass, softmax]
