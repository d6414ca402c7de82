# yaml-language-server: $schema=../entry.schema.json
name: principal component analysis
synonyms: [PCA]
topic: Unsupervised learning
abstract: A method that describes data by fewer features, by projecting them onto the directions in which they vary most.
description: |
  Principal component analysis (PCA) finds the orthogonal directions in which
  [[feature vectors]] vary most. Keeping only the first $k$ of them describes each [[datapoint]] by $k$
  numbers instead of $d$ [@Bishop2006, Sec. 12.1].

  Subtract the mean from the data, and form the covariance matrix

  $$C = \frac{1}{m} \sum_{i=1}^m x_i x_i^\top.$$

  Its unit eigenvectors $u_1, \dots, u_d$, ordered by falling eigenvalue, are the *principal
  components*. Each eigenvalue is the variance along its direction. The new features are
  $u_1^\top x, \dots, u_k^\top x$, so PCA is a linear [[featuremap]] that is learned without [[labels]].

  The same directions also lose the least. By Pythagoras, a point's squared length is that of its
  projection plus its squared distance from the projection. To maximize one is to minimize the other.
  The mean squared error that remains is the sum of the dropped eigenvalues.

  ## An example

  The demo's cloud has the eigenvalues {{ pca.first:.2f }} and {{ pca.second:.2f }}. So one number per
  point keeps {{ pca.share:.1% }} of the variance. The first component lies at {{ pca.angle:.1f }}°
  from the first axis.

  ## What goes wrong

  - Variance depends on units. Multiply the second feature by 100, and the component turns to
    {{ pca.angle_rescaled:.1f }}°, almost along that feature. Standardize features whose units differ.
  - Large variance need not be useful variance. The direction that separates two classes may be the
    one that PCA drops.
see_also: [kmeans, linreg]
claims:
  - text: No direction keeps more variance than the top eigenvector.
    check: keeps the most variance
  - text: The same direction has the least reconstruction error.
    check: least reconstruction error
  - text: That error equals the dropped eigenvalue.
    check: equals the dropped eigenvalue
  - text: A change of unit can turn the first component onto a single feature.
    check: takes over the component
  - text: The direction that PCA drops can be the only one that tells two classes apart.
    check: only the dropped direction
demos:
  - script: pca.py
    title: The most variance and the least error
