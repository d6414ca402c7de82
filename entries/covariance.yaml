# yaml-language-server: $schema=../entry.schema.json
name: covariance
plural: covariances
topic: Probability
abstract: A number that says whether two random quantities tend to lie on the same side of their means.
description: |
  Tall people tend to be heavy, so height and weight have a positive covariance. Multiply the two
  deviations from the means, and take the [[expectation]] [@Wasserman2004, Ch. 3]:

  $$\operatorname{Cov}(x, y) = \E\bigl[(x - \mu_x)(y - \mu_y)\bigr].$$

  ![The grey lines mark the means. Blue crosses add a positive product, and orange dots a negative one.](covariance-files/covariance.png)

  The covariance of $x$ with itself is its [[variance]]. Dividing by both standard deviations, if
  neither is zero, gives the **correlation**, or in full the **Pearson correlation**,

  $$\rho = \frac{\operatorname{Cov}(x, y)}{\sigma_x \sigma_y}.$$

  It lies between $-1$ and $1$, and reaches these ends exactly when $y$ is a straight-line function of
  $x$. [Going from metres to centimetres in $x$ multiplies the covariance by 100, and leaves the
  correlation unchanged]{check="a change of units"}.

  ## The covariance matrix

  For a [[featurevec]] $x \in \R^d$ with mean $\mu$, the $d \times d$ **covariance matrix**

  $$\Sigma = \E\bigl[(x - \mu)(x - \mu)^\top\bigr]$$

  holds the covariance of each pair of features, with the variances on its diagonal. The weighted sum
  $w^\top x$ has the variance $w^\top \Sigma w$, so no [[eigenvalue]] of $\Sigma$ is negative. To
  estimate $\Sigma$, `numpy.cov(X, rowvar=False)` divides the summed products by $n - 1$, and
  scikit-learn's `EmpiricalCovariance` by $n$.

  > [!EXERCISE]
  > On the right, $y = x^2$, with the correlation {{ covariance.rho_parabola:.2f }}. Move the centre
  > to 1, and then to −1. Does $y$ depend on $x$ any more than at 0?

  > [!ANSWER]
  > No: $x$ determines $y$ each time. The correlation becomes 0.97 and −0.97, because a straight line
  > fits one arm of the parabola well.

  ## What goes wrong

  - Independent variables are uncorrelated, but the reverse can fail. [Values that are symmetric about
    zero are uncorrelated with their squares]{check="uncorrelated with their squares"}.
  - Correlation does not show that one quantity causes the other. A third may drive both.
  - With $n \le d$ data points, the estimated matrix has no inverse.
see_also: [pca, gaussian]
demos:
  - script: covariance.py
    title: What correlation sees, and what it misses
