# yaml-language-server: $schema=../entry.schema.json
name: decision tree
plural: decision trees
topic: Trees and ensembles
abstract: A model that reaches its prediction through a sequence of questions, each about one feature.
description: |
  Each inner node of the tree asks whether one feature is at most some threshold. A [[datapoint]] starts at
  the root and follows its answers down to a *leaf*. In a **classification tree**, the leaf predicts the most
  common [[label]] among the training points that reach it. In a **regression tree**, it predicts their mean
  label [@Breiman1984].

  ![Each leaf covers a rectangle. The first levels outline the disc of triangles, and deeper ones fence in flipped labels.](decisiontree-files/decisiontree.png)

  ## Growing a tree

  Try every feature and threshold. Each choice splits a node's $n$ points into $n_L$ on the left and $n_R$
  on the right. Keep the split with the least

  $$\frac{n_L}{n} G_L + \frac{n_R}{n} G_R,$$

  where $G$ says how mixed a side's labels are: the [[gini]] or the [[entropy]] for classes, and the
  [[variance]] for numbers. Repeat on both sides until the labels in a node agree, or a limit on the depth
  is reached. This is how the method **CART** grows its trees.
  In scikit-learn, use `DecisionTreeClassifier` or `DecisionTreeRegressor`.

  The choice depends only on the order of each feature's values. So [a strictly increasing transformation
  of a feature leaves the predictions for the training points as they are]{check="increasing transformations"},
  and trees need no [[standardization]].

  > [!EXERCISE]
  > How deep must a tree be to enclose a rectangle in the middle of the square? Compare with the slider.

  > [!ANSWER]
  > It needs the depth 4, one question for each side. That is also where the demo's test error is least.

  ## What goes wrong

  - Deep trees tend to [[overfitting|overfit]]. [The training error never rises with the depth, and here ends at
    zero]{check="never rises with depth"}. Yet [the full tree is worse on new points]{check="the full tree is worse"}
    than that of depth {{ decisiontree.best }}: it errs on {{ decisiontree.test_error[15]:.1% }} against
    {{ decisiontree.test_error[4]:.1% }}. Limit the depth, or *prune* branches afterwards.
  - Each split is chosen without looking ahead, so the tree need not be the best of its size.
  - A small change in the data can alter an early split, and everything below it. A [[randomforest]]
    averages over many trees to steady the prediction.
  - A slanted [[decisionboundary]] becomes a staircase.
see_also: [bagging, boosting]
demos:
  - script: decisiontree.py
    title: A disc made of rectangles
