# yaml-language-server: $schema=../entry.schema.json
name: k-means
synonyms: [k-means clustering]
topic: Unsupervised learning
abstract: A method that splits data points into k clusters, so that each point lies close to the mean of its cluster.
description: |
  The $k$-means method of [[clustering]] needs only the [[data points]], and no [[labels]]. It looks
  for centres $\mu_1, \dots, \mu_k$, and a cluster $z_i$ for each point, that make this cost small
  [@Bishop2006, Sec. 9.1]:

  $$\sum_{i=1}^n \norm{x_i - \mu_{z_i}}^2.$$

  **Lloyd's algorithm** starts from some centres, and repeats two steps until nothing changes
  [@Lloyd1982]:

  1. Assign each point to its nearest centre.
  2. Move each centre to the mean of its points.

  [Neither step can raise the cost]{check="neither step"}. The first is best for the given centres.
  The second is best for the given clusters, because the mean minimizes the squared [[loss]]. There
  are only finitely many ways to assign the points, so the cost stops falling after finitely many
  rounds. In scikit-learn, the method is `KMeans`.

  ## What goes wrong

  - The cost is not a [[convex]], and the result depends on the start. For the demo's {{ kmeans.n }}
    points, the minimum over all assignments is {{ kmeans.optimum:.1f }}. Of {{ kmeans.starts }}
    starts, {{ kmeans.stuck }} miss it, and [the worst ends at more than twice as
    much]{check="over twice the minimum"}, {{ kmeans.worst:.1f }}. Run several starts, and keep the
    best, which [here reaches the minimum]{check="reaches the true minimum"}.
  - The least cost never rises with $k$, so minimizing it cannot choose $k$. [These points form three
    groups, yet a fourth cluster lowers the cost further]{check="a fourth cluster"}.
  - Two clusters always meet along a [[hyperplane]]. A ring around a disc gets cut into pieces. A
    [[gmm]] allows curved borders.
  - Distances depend on the units of the features, so consider [[standardization]].

  > [!EXERCISE]
  > Points 0 to 3 form the first group, 4 to 7 the second, and 8 to 11 the third. In the demo, set
  > `choices = [(0, 4, 8)]`, and then `choices = [(0, 1, 3)]`. Where does each start end?

  > [!ANSWER]
  > With one centre in each group, the algorithm reaches the minimum, 6.3. With the three from the first
  > group it ends at 41.0: two centres share that group, and the third serves both of the others.
  > Neither step can mend this. That is why the seeding **k-means++**, the default of `KMeans`, favours
  > starting centres that lie far apart.
see_also: [hierclust, em, pca]
demos:
  - script: kmeans.py
    title: Good starts and bad starts
