# yaml-language-server: $schema=../entry.schema.json
name: hierarchical clustering
synonyms: [hierarchical cluster analysis]
topic: Unsupervised learning
abstract: A method that builds a tree of nested clusters, usually by merging the two closest clusters again and again.
description: |
  Start with each of the $n$ [[data points]] as a cluster of its own. Merge the two closest clusters, and
  repeat until one is left [@Hastie2009, Sec. 14.3.12]. This is **agglomerative clustering**.
  The rarer *divisive* form of the method starts with one cluster and splits it.

  A **dendrogram** draws each merge at the height of the distance between its two clusters. Cutting it gives a
  [[clustering]], so unlike with [[kmeans]], you can choose the number of clusters afterwards. A cut at the
  height {{ hierclust.HEIGHT }} leaves {{ hierclust.k }} of them here.

  ![Average linkage on 24 points. Each branch that the dashed line crosses is one cluster.](hierclust-files/hierclust.png)

  ## How far apart are two clusters?

  The rule for this is the **linkage**. For clusters $A$ and $B$, *average linkage* uses

  $$\frac{1}{|A| \, |B|} \sum_{x \in A} \sum_{x' \in B} \norm{x - x'}.$$

  *Single linkage* takes the least of these distances. After a cut, [two points share a cluster exactly when
  a chain of points joins them with no step longer than the cut's height]{check="exactly the chains"}.
  *Complete linkage* takes the greatest, so [no two points of a cluster are further apart than that
  height]{check="bounds the diameter"}. With all three, [no merge is lower than the one
  before]{check="no merge is lower"}.

  In scikit-learn, use `AgglomerativeClustering`. Its default, *Ward's linkage*, makes the merge that raises
  the cost of $k$-means least.

  > [!EXERCISE]
  > Which heights give three clusters? Which groups are joined above that range?

  > [!ANSWER]
  > Those from about 1.1 to just under 3.1. Above that, the two lower groups are joined. A long range
  > without a merge suggests that the groups are well separated.

  ## What goes wrong

  - A merge is never undone.
  - With single linkage, a thin bridge of points can join two distinct groups.
  - Leaves that are drawn side by side need not be similar. Only the height at which they join counts.
  - There are $n(n-1)/2$ distances between points, which is too many to store for large $n$.
see_also: [gmm, standardization]
demos:
  - script: hierclust.py
    title: Cutting a tree of merges
