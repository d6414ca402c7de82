# yaml-language-server: $schema=../entry.schema.json
name: k-means
synonyms: [k-means clustering]
topic: Unsupervised learning
abstract: A method that splits data points into k clusters, so that each point lies close to the mean of its cluster.
description: |
  The $k$-means method needs only the [[data points]], and no [[labels]]. It looks for centres
  $c_1, \dots, c_k$ that make this cost small [@Bishop2006, Sec. 9.1]:

  $$\sum_{i=1}^m \min_j \norm{x_i - c_j}^2.$$

  *Lloyd's algorithm* starts from some centres, and repeats two steps until nothing changes
  [@Lloyd1982]:

  1. Assign each point to its nearest centre.
  2. Move each centre to the mean of its points.

  [Neither step can raise the cost]{check="no round raises"}. The first is best for the given centres.
  The second is best for the given clusters, because the mean minimizes the squared [[loss]]. There
  are only finitely many ways to assign the points, so the cost stops falling after finitely many
  rounds.

  ## What goes wrong

  - The cost is not a [[convex]], and the result depends on the start. For the demo's {{ kmeans.m }}
    points, the minimum over all assignments is {{ kmeans.optimum:.1f }}. Of {{ kmeans.starts }}
    starts, {{ kmeans.stuck }} miss it, and [the worst ends at more than twice as
    much]{check="over twice the minimum"}, {{ kmeans.worst:.1f }}. Run several starts, and keep the
    best, which [here reaches the minimum]{check="reaches the true minimum"}.
  - The least cost never rises with $k$, so minimizing it cannot choose $k$. [These points form three
    groups, yet a fourth cluster lowers the cost further]{check="a fourth cluster"}.
  - Two clusters always meet along a [[hyperplane]]. A ring around a disc gets cut into pieces.
  - Distances depend on the units of the [[featurevec]].
see_also: [pca]
demos:
  - script: kmeans.py
    title: Good starts and bad starts
