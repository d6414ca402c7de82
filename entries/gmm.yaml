# yaml-language-server: $schema=../entry.schema.json
name: Gaussian mixture model
plural: Gaussian mixture models
synonyms: [GMM, mixture of Gaussians, Gaussian mixture]
topic: Unsupervised learning
abstract: A probability density that is a weighted sum of several normal densities, often one for each cluster.
description: |
  Imagine that each [[datapoint]] is made in two steps. First one of $k$ *components* is picked, number $j$
  with probability $w_j$. Then the point is drawn from that component's [[gaussian]], with the mean $\mu_j$
  and the [[covariance]] matrix $\Sigma_j$. We see only the point, whose density is [@Bishop2006, Sec. 9.2]

  $$p(x) = \sum_{j=1}^k w_j \, \mathcal{N}(x \mid \mu_j, \Sigma_j).$$

  By [[bayesrule]], the probability that $x$ came from component $j$ is that component's term divided by the
  whole sum. This *responsibility* gives a soft [[clustering]], in which a point can belong partly to
  several clusters.

  The parameters are usually fitted with the [[em]], which seeks a local maximum of the
  [[mle|likelihood]]. In scikit-learn, use `GaussianMixture`.

  ## Compared with k-means

  The method of [[kmeans]] gives each point to the nearest centre. A mixture also learns each cluster's share,
  spread and direction. [On the demo's unequal groups, it does much better]{check="finds the groups better"}:
  it puts {{ gmm.mixture_right:.1% }} of the points into their true group, against {{ gmm.kmeans_right:.1% }}.

  ![k-means cuts through the long group. The mixture fits a shape to each group, drawn here at two standard deviations.](gmm-files/gmm.png)

  > [!EXERCISE]
  > Set `SHAPE = [[0.5, 0.0], [0.0, 0.5]]`. Does the mixture keep its lead?

  > [!ANSWER]
  > No. Both groups are now round, equally wide and far apart, which suits $k$-means. Both methods score
  > about 100%.

  ## What goes wrong

  - With two or more components, the likelihood has no upper bound. [A component that shrinks onto one point
    raises it further and further]{check="ever thinner spikes"}, and describes nothing. The option
    `reg_covar` prevents this by adding a little to each [[variance]].
  - More components can always match the training likelihood of fewer, so it cannot choose $k$. Compare the
    likelihood on held-out data.
  - A component need not be a cluster. One curved group may take several.
  - Each full covariance matrix has $d(d+1)/2$ parameters. With many features, try diagonal ones.
see_also: [naivebayes, probdist, unsupervised]
demos:
  - script: gmm.py
    title: Clusters of different shapes
