# yaml-language-server: $schema=../entry.schema.json
name: singular value decomposition
synonyms: [SVD]
topic: Linear algebra
abstract: A way to write any matrix as a sum of simple layers, ordered from the strongest to the weakest.
description: |
  The simplest nonzero matrices are a column times a row, $u v^\top$. Every real $n \times d$ matrix is a
  weighted sum of $r = \min(n, d)$ such layers [@Goodfellow2016, Sec. 2.8]:

  $$X = \sum_{j=1}^r s_j \, u_j v_j^\top = U S V^\top.$$

  The weights $s_1 \ge \dots \ge s_r \ge 0$ are the **singular values**, and form the diagonal matrix $S$.
  The **singular vectors** $u_j$ and $v_j$ are the columns of $U$ and $V$. [Within each of these two
  factors, the columns are perpendicular and have length 1]{check="orthonormal columns"}. The number of
  nonzero singular values is the **rank** of $X$.

  Each $v_j$ is an eigenvector of $X^\top X$, with the [[eigenvalue]] $s_j^2$. If the rows of $X$ are
  [[data points]] whose mean has been subtracted, the $v_j$ are the directions of [[pca]].

  ## Keep the strongest layers

  Keeping only the first $k$ layers gives a **low-rank approximation**, the **truncated SVD**.
  Measure its error by the sum of squared differences from the
  entries of $X$. [No matrix of rank at most $k$ has a smaller error]{check="no rival"}, which is the
  *Eckart–Young theorem*. [That error is the sum of the dropped
  $s_j^2$]{check="sum of the dropped squares"}.

  ![A picture of 1,920 numbers, and its approximation of rank {{ svd.RANK }}. That takes {{ svd.stored }} numbers, and keeps {{ svd.kept:.0% }} of the sum of squares.](svd-files/svd.png)

  `numpy.linalg.svd` computes the decomposition, and scikit-learn's `TruncatedSVD` only its first layers.

  > [!EXERCISE]
  > Keep a single layer. Why does the bar survive better than the ring?

  > [!ANSWER]
  > In one layer, all rows are multiples of the same row. The bar's rows are nearly alike, while the
  > ring's differ. So the bar stays a bar, and the ring becomes a blurred block.

  ## What goes wrong

  - `TruncatedSVD` does not subtract the mean, as `PCA` does. On data far from the origin, its first
    direction mostly points at the mean.
  - Going through $X^\top X$, as the demo does for clarity, can lose small singular values to rounding.
  - The decomposition needs every entry. Filling gaps with zeros treats them as measured zeros.
see_also: [dimred, linreg, vectornorm]
demos:
  - script: svd.py
    title: A picture from a few layers
