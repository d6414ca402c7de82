# yaml-language-server: $schema=../entry.schema.json
name: principal component analysis
synonyms: [PCA]
topic: Unsupervised learning
abstract: A method that describes data by fewer features, by projecting them onto the directions in which they vary most.
description: |
  PCA replaces the $d$ entries of each [[featurevec]] by $k$ numbers, which give the position of the
  [[datapoint]] along $k$ orthogonal directions [@Bishop2006, Sec. 12.1]. It is a method of
  [[dimred]].

  Subtract the mean from the data, and form the [[covariance]] matrix

  $$\Sigma = \frac{1}{n} \sum_{i=1}^n x_i x_i^\top.$$

  Its unit eigenvectors $u_1, \dots, u_d$, ordered by falling [[eigenvalue]], are the *principal
  components*. Each eigenvalue is the [[variance]] along its direction, and [no direction keeps more
  than $u_1$]{check="keeps the most variance"}. The new features are $u_1^\top x, \dots, u_k^\top x$,
  so PCA is a linear [[featuremap]] that is learned without [[labels]]. The [[svd]] of the centred
  data gives the same directions. In scikit-learn, the method is `PCA`.

  [The same directions also lose the least]{check="least reconstruction error"}. By Pythagoras, a
  point's squared length is that of its projection plus its squared distance from the projection. To
  maximize one is to minimize the other. [The mean squared distance that remains is the sum of the
  dropped eigenvalues]{check="sum of the dropped eigenvalues"}.

  ## An example

  The demo's cloud has the eigenvalues {{ pca.variances[0]:.2f }} and {{ pca.variances[1]:.2f }}. So
  one number per point keeps {{ pca.share:.1% }} of the variance. The first component lies at
  {{ pca.angle:.1f }}° from the first axis.

  ![Left: the points, and their projections onto the first component. Right: the direction that keeps the most variance also has the least error.](pca-files/pca.png)

  > [!EXERCISE]
  > The demo also has a cloud with five features, whose rounded eigenvalues are 22.09, 6.72, 3.53, 1.37 and
  > 0.12. Keeping two components leaves a mean squared distance of 5.03. Predict it for three, and
  > then change `k = 2` to `k = 3`.

  > [!ANSWER]
  > It is $1.37 + 0.12 = 1.49$. The third component takes its own eigenvalue off the error.

  ## What goes wrong

  - Variance depends on units. Multiply the second feature by 100, and [the component turns almost
    onto that feature]{check="takes over the component"}, to {{ pca.angle_rescaled:.1f }}°.
    [[standardization|Standardize]] features whose units differ.
  - Large variance need not be useful variance. [The direction that separates two classes may be the
    one that PCA drops]{check="only the dropped direction"}.
see_also: [kmeans, linreg]
demos:
  - script: pca.py
    title: The most variance and the least error
