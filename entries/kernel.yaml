# yaml-language-server: $schema=../entry.schema.json
name: kernel
plural: kernels
synonyms: [kernel function]
topic: Classification
abstract: A function that gives the inner product of two points' transformed features without computing those features.
description: |
  A [[featuremap]] $\phi$ lets a linear method fit curves, but may need very many features. Some methods,
  such as the [[svm]] and [[ridge]], can be written so that they use the features only through inner
  products. A kernel computes these directly [@Bishop2006, Ch. 6]:

  $$k(x, x') = \phi(x)^\top \phi(x').$$

  Putting it in place of each inner product is the **kernel trick**, and gives a **kernel method**.
  With two features,
  [the kernel $(x^\top x')^2$ belongs to
  $\phi(x) = (x_1^2, \sqrt{2} x_1 x_2, x_2^2)$]{check="the inner product of three features"}.
  The **Gaussian kernel** or **RBF kernel** of width $\sigma$ belongs to infinitely many features:

  $$k(x, x') = \exp\left(-\frac{\norm{x - x'}^2}{2 \sigma^2}\right).$$

  ## Fitting with a kernel

  The **Gram matrix** $G$ has the entries $k(x_i, x_j)$. Kernel ridge regression solves
  $(G + n \lambda I) \alpha = y$, and predicts

  $$h(x) = \sum_{i=1}^n \alpha_i \, k(x_i, x).$$

  [This equals the prediction of ridge regression on the features $\phi(x)$]{check="both routes predict the same"},
  without an offset. In scikit-learn, see `KernelRidge` and `SVC`, whose `gamma` for the Gaussian kernel is $1/(2\sigma^2)$.

  ![With the Gaussian kernel, the fit is a weighted sum of bumps, one at each training point. The slider sets their width.](kernel-files/kernel.png)

  > [!EXERCISE]
  > Set the width to 0.05. What does the fit predict in the gaps between the training points?

  > [!ANSWER]
  > Nearly zero, wherever no bump reaches. The fit is a row of spikes. Compared with the width 0.8, [it
  > matches the labels better and the true wave worse]{check="a narrow kernel"}, which is [[overfitting]].

  ## What goes wrong

  - Not every measure of similarity is a kernel. It must be symmetric, and none of its Gram matrices
    may have a negative [[eigenvalue]].
  - The result depends strongly on the width and on the features' units. Apply [[standardization]],
    and choose $\sigma$ and $\lambda$ by [[kfoldcv]].
  - The Gram matrix has $n^2$ entries. For 100,000 points, they fill 80 GB in double precision.
see_also: [knn, margin]
demos:
  - script: kernel.py
    title: A curve from inner products alone
