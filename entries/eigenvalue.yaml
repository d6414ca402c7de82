# yaml-language-server: $schema=../entry.schema.json
name: eigenvalue
plural: eigenvalues
topic: Linear algebra
abstract: The factor by which a square matrix scales a nonzero vector that it keeps on its own line.
description: |
  Multiplying by a square matrix $A$ usually turns a vector. A vector $u \ne 0$ that is only scaled is
  an **eigenvector**, and the factor $\lambda$ is its eigenvalue [@Goodfellow2016, Sec. 2.7]:

  $$A u = \lambda u.$$

  Here $\lambda$ has nothing to do with regularization. A negative eigenvalue reverses its vector.

  ![The unit circle and two eigenvectors, before and after multiplying by the matrix with the rows $(2, c)$ and $(c, 1)$. For $c = {{ eigenvalue.C:g }}$, the eigenvalues are {{ eigenvalue.first:.2f }} and {{ eigenvalue.second:.2f }}.](eigenvalue-files/eigenvalue.png)

  ## Symmetric matrices

  By the **spectral theorem**, [a real symmetric $d \times d$ matrix has $d$ perpendicular eigenvectors
  with real eigenvalues]{check="two perpendicular vectors"}. Scale them to length 1, make them the columns
  of $U$, and put the eigenvalues on the diagonal of $\Lambda$. This gives the **eigendecomposition**
  $A = U \Lambda U^\top$, which `numpy.linalg.eigh` computes.

  [The eigenvalues add up to the trace, the sum of the diagonal, and multiply to the
  determinant]{check="add up to the trace"}. [The largest and the smallest are the extremes of
  $x^\top A x$ over vectors of length 1]{check="the extremes of"}. If none is negative, $A$ is a
  **positive semidefinite matrix**.

  The eigenvalues of a [[covariance|covariance matrix]] are the variances along its eigenvectors, which
  [[pca]] uses. Those of a matrix of second derivatives are curvatures, which limit the speed of [[gd]].

  > [!EXERCISE]
  > Move $c$ from 1 to 2. What happens to the orange vector, and what must happen on the way?

  > [!ANSWER]
  > It reverses, as its eigenvalue falls from 0.38 to −0.56. At $c = \sqrt{2}$, the determinant
  > $2 - c^2$ is zero, and so is that eigenvalue. The ellipse is then flat, and $A$ has no inverse.

  ## What goes wrong

  - If $u$ is an eigenvector, so is $-u$, and two programs may return opposite signs. Where eigenvalues
    nearly coincide, a little noise can turn their eigenvectors a long way.
  - Without symmetry, eigenvalues can be complex: a quarter turn of the plane keeps no line in place.
    The [[svd]] has real factors for every real matrix.
see_also: [vectornorm, convex]
demos:
  - script: eigenvalue.py
    title: The directions that a matrix does not turn
