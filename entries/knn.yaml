# yaml-language-server: $schema=../entry.schema.json
name: k-nearest neighbours
synonyms: [kNN, k-NN, k-nearest neighbors, nearest-neighbour classifier]
topic: Classification
abstract: A method that predicts the label of a new point from the labels of the k training points closest to it.
description: |
  To classify a point $x$, find the $k$ points of the [[trainset]] that lie closest to it, and let their
  [[labels]] vote [@Hastie2009, Sec. 13.3]. If $N_k(x)$ holds their indices, the prediction is

  $$\hat y = \text{the most common } y_i \text{ with } i \in N_k(x).$$

  ![Left: the regions that the vote gives to each class. A small $k$ makes islands around wrong labels, and a large one smooths out the wave. Right: the errors for each odd $k$ below 150.](knn-files/knn.png)

  For a numerical label, take the mean in place of the vote. Distance is usually the Euclidean
  [[vectornorm]] $\norm{x - x_i}$. Training only stores the data, and the work is done at each
  prediction. In scikit-learn, use `KNeighborsClassifier` or `KNeighborsRegressor`.

  ## Choosing k

  The [[hyperparameter]] $k$ decides how smooth the [[decisionboundary]] is. [With $k = 1$, the training
  error is zero]{check="one neighbour makes no training error"} unless two equal points have different
  labels, since each point is its own nearest neighbour. That says nothing about new points. In the demo,
  where about 15% of the labels are flipped, one neighbour errs on {{ knn.test_error[0]:.1% }} of the
  [[testset]]. [Eleven neighbours do better]{check="11 neighbours beat one"}, with
  {{ knn.test_error[10]:.1% }}. Choose $k$ by [[kfoldcv]]. With two classes, an odd $k$ avoids tied votes.

  > [!EXERCISE]
  > The demo has 300 training points. Open it, and set `NEIGHBOURS = 300` in its code. What does it predict?

  > [!ANSWER]
  > Every point then has the same neighbours, so the whole square gets the class that is more common in
  > the training set. The test error is {{ knn.test_error[299]:.1% }}, about that of tossing a coin.

  ## What goes wrong

  - A feature with large numbers dominates the distance. [Multiplying one of the demo's features by 100
    raises the error]{check="a change of unit"} of eleven neighbours to {{ knn.rescaled_error:.1% }}.
    Apply [[standardization]] first.
  - Useless features count as much as useful ones, and with many features even the nearest point tends
    to be far away. This is the [[curse]].
  - A plain search reads all $n$ training points for every prediction.
see_also: [overfitting, kernel, decisiontree]
demos:
  - script: knn.py
    title: How many neighbours should vote?
