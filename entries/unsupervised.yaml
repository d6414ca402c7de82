# yaml-language-server: $schema=../entry.schema.json
name: unsupervised learning
synonyms: [unsupervised machine learning, learning without labels]
topic: Unsupervised learning
abstract: Finding structure in data that have no labels, such as groups, main directions or a probability density.
description: |
  A shop knows what each customer bought, but nobody has said what kinds of customer there are. Unsupervised
  learning starts from the [[feature vectors]] $x_1, \dots, x_n$ alone, and looks for a simpler description of
  them [@Hastie2009, Ch. 14]. Unlike [[supervised]], it has no [[label]] to predict.

  | Question | Task | Some methods |
  |---|---|---|
  | Which points belong together? | [[clustering]] | [[kmeans]], [[hierclust]] |
  | Can a few numbers describe each point? | [[dimred]] | [[pca]] |
  | Where are points common, and where rare? | density estimation | [[gmm]] |

  ## What is there to minimize?

  Many methods let the data be their own target. An encoder $f$ gives each point a short code, a decoder $g$
  rebuilds the point from it, and both are chosen to minimize the *reconstruction error*

  $$\frac{1}{n} \sum_{i=1}^n \norm{x_i - g(f(x_i))}^2.$$

  In $k$-means, the code is the number of a cluster, and the decoder returns its centre. In principal
  component analysis, the code is a few coordinates. Other methods fit a density $p(x)$ by [[mle]], and can
  then flag a point of low density as a possible [[outlier]].

  In scikit-learn, such models learn with `fit(X)`, without a `y`.

  ## What goes wrong

  - There is no right answer to compare with. A low reconstruction error does not show that the code is
    useful, since a code that copies the point has none at all.
  - The strongest pattern need not be the one you care about. Photographs may be grouped by their
    lighting, and not by what they show.
  - The features and their units decide what counts as similar. Consider [[standardization]].
  - Methods return a result for pure noise too. See whether the structure appears again in fresh data.
see_also: [em, curse]
