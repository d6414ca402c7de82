# yaml-language-server: $schema=../entry.schema.json
name: dimensionality reduction
synonyms: [dimension reduction]
topic: Unsupervised learning
abstract: Describing each data point by fewer numbers, while keeping as much as possible of what matters.
description: |
  A small grey photograph of 100 by 100 pixels has 10,000 features, but neighbouring pixels say much the same.
  Dimensionality reduction replaces each [[featurevec]] $x \in \R^d$ by a shorter one, $z \in \R^m$ with
  $m < d$ [@Shalev2014, Ch. 23]. This saves time and memory, can ease the [[curse]], and with $m = 2$ lets
  you draw the data.

  A typical linear method subtracts the mean $\mu$, and multiplies by a matrix $W$ with $d$ rows and $m$ columns:

  $$z = W^\top (x - \mu).$$

  If the columns have length 1 and are perpendicular to each other, $\mu + Wz$ rebuilds the point
  approximately. Among all such $W$, [[pca]] finds one with the least mean squared error of the rebuilt
  training points. Points that lie on one line in space, for instance, need only $m = 1$, and lose nothing.

  ## What should be kept?

  | Method | It tries to keep | In scikit-learn |
  |---|---|---|
  | Principal component analysis | the [[variance]] | `PCA` |
  | Random projection | the distances between points | `GaussianRandomProjection` |
  | t-SNE | each point's near neighbours | `TSNE` |
  | Feature selection | those original features that predict a [[label]] | `SelectKBest` |

  The first three are [[unsupervised]]. An *autoencoder* is a [[neuralnet]] that learns a nonlinear map to $z$
  and back.

  ## What goes wrong

  - A direction of little variance can be the one that predicts the label. A method that never sees the
    labels may discard it.
  - The reduction is a part of the model. Fit it on the [[trainset]] alone, or you risk [[leakage]].
  - In a t-SNE picture, the sizes of clusters and the gaps between them need not reflect those in the data.
  - A new feature that mixes all the old ones is hard to explain.
see_also: [svd, lasso, clustering]
