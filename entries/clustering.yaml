# yaml-language-server: $schema=../entry.schema.json
name: clustering
synonyms: [cluster analysis]
topic: Unsupervised learning
abstract: Dividing data points into groups, without labels, so that similar points share a group.
description: |
  Clustering sorts [[data points]] into groups that nobody has named beforehand, such as songs that sound
  alike. It is a kind of [[unsupervised]] [@Hastie2009, Sec. 14.3]. A *hard* clustering puts each point into
  one of $k$ clusters. A *soft* one gives it a probability for each.

  Methods differ in what they take a cluster to be:

  | A cluster is | Method | In scikit-learn |
  |---|---|---|
  | the points nearest to one centre | [[kmeans]] | `KMeans` |
  | the points from one bell-shaped density | [[gmm]] | `GaussianMixture` |
  | a branch of a tree of merges | [[hierclust]] | `AgglomerativeClustering` |
  | a connected region where points are dense | DBSCAN | `DBSCAN` |

  ## Is a clustering good?

  Let $a_i$ be the mean distance from point $i$ to the other points of its cluster. Compute its mean distance
  to each other cluster too, and call the least of these $b_i$. The point's *silhouette* is [@Rousseeuw1987]

  $$\frac{b_i - a_i}{\max(a_i, b_i)}.$$

  It lies between −1 and 1. With $a_i = 1$ and $b_i = 4$, it is 0.75, and the point sits well inside its
  cluster. A negative value means that another cluster is closer on average. `silhouette_score` gives the
  mean over all points, and comparing it for several $k$ is one way to choose $k$.

  ## What goes wrong

  - Ask $k$-means for three clusters, and it gives three, even in evenly spread points. See whether the
    groups appear again in another sample.
  - Distances depend on units. With age in years and income in euros, income decides nearly alone.
    Consider [[standardization]].
  - The silhouette favours compact, round clusters, and can rate two correctly found rings poorly.
  - The clusters' numbers are arbitrary. To compare them with known classes, use a measure that ignores the
    numbering, such as `adjusted_rand_score`, and not the [[acc]].
see_also: [dimred, curse]
