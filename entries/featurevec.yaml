# yaml-language-server: $schema=../entry.schema.json
name: feature vector
plural: feature vectors
synonyms: [input vector]
topic: Data
abstract: The list of numbers that describes a data point to a learning method.
description: |
  Each entry of the vector $x = (x_1, \dots, x_d) \in \R^d$ of a [[datapoint]] is a *feature*: a
  property that can be measured or computed when the prediction is needed.

  A method sees nothing else. Two data points with the same feature vector get the same prediction,
  however much they differ in other ways. The example of the [[linclass]] reduces a patch of
  $32 \times 32$ pixels to two features, contrast and greenness. They are enough to classify
  {{ linclass.acc:.1% }} of its simulated training patches correctly.

  ![Each patch is one point in the plane of its two features.](linclass-files/linclass.png)

  A category such as "oak, pine or birch" becomes one feature per value, each 0 or 1. This is
  [[onehot]]. A missing value needs [[imputation]].

  ## What goes wrong

  Distances between feature vectors depend on units. Change one feature from metres to millimetres,
  and [it can take over the first component of [[pca]]]{check="takes over the component"}, or dominate
  [[kmeans]] and the [[margin]]. The usual remedy is [[standardization]]. [Then the unit no longer
  matters]{check="once standardized"}. More features are not always better, because of the [[curse]].

  > [!EXERCISE]
  > The demo multiplies the second feature by 100. Change `factor = 100` to `factor = 0.01`, as if you
  > went from centimetres to metres. Where does the first principal component point, with and without
  > standardization?

  > [!ANSWER]
  > Without it, the component turns from 89.4° to 0.4°, so the second feature goes from deciding
  > almost everything to almost nothing. With it, the component lies at 45° for both units.
see_also: [label, featuremap]
demos:
  - pca.py
