# yaml-language-server: $schema=../entry.schema.json
name: support vector machine
plural: support vector machines
synonyms: [SVM, maximum-margin classifier]
topic: Classification
abstract: The linear classifier that separates two classes with the widest margin, or trades that width against mistakes.
description: |
  Take a [[linclass]] that makes no mistake on the [[labels]] $\pm 1$, and scale $h(x) = w^\top x + b$
  so that the nearest points have $y_i h(x_i) = 1$. The [[margin]] is then $1/\norm{w}$. To find [the
  widest margin of any line]{check="widest margin of any line"}, the SVM [@Cortes1995] solves

  $$\min_{w, b} \norm{w}^2 \quad \text{with all } y_i h(x_i) \ge 1.$$

  [The solution rests on points at the edge of the margin]{check="support vectors have"}, the *support
  vectors*. [Delete all other points, and it stays the same]{check="alone give the same classifier"}
  [@Bishop2006, Sec. 7.1].

  ![The shaded band reaches $1/\norm{w}$ to each side of the boundary. Scatter each class more widely, and the margin narrows until it turns soft.](svm-files/svm.png)

  Of the demo's {{ svm.n }} points, {{ svm.n_support }} are support vectors, and $1/\norm{w}$ is
  {{ svm.margin:.3f }}.

  ## When the classes overlap

  Then no $w$ and $b$ meet the constraints. The *soft-margin* SVM lets points violate them, and
  charges the [[lossfunc|hinge loss]] for it [@Shalev2014, Sec. 15.2]:

  $$\frac{1}{n} \sum_{i=1}^n \max(0, 1 - y_i h(x_i)) + \lambda \norm{w}^2.$$

  This is [[erm]] with [[regularization]]. [A larger $\lambda$ gives a wider margin and a larger hinge
  loss]{check="a larger lambda"}, unless it leaves $w$ as it was.
  In scikit-learn, `SVC(kernel="linear")` takes $C = 1/(2n\lambda)$
  instead. The demo uses $C = 10$, which gives the hard margin as long as the classes lie well apart.

  > [!EXERCISE]
  > Raise `SPREAD` to 1.4, where the classes overlap. Which points are the support vectors now? Does
  > the classifier still depend on them alone?

  > [!ANSWER]
  > There are seven: those on the edge of the band, those inside it, and those on the wrong side of
  > the boundary. They no longer all have $y_i h(x_i) = 1$, so the checks of a hard margin fail. But
  > training on these seven alone, with the same $C$, still gives the same classifier.

  ## What goes wrong

  The margin is a distance, so the result depends on the units of the features.
  [[standardization|Standardize]] them first. The score is not a probability; for that, use
  [[logreg]]. The boundary stays flat unless you add a [[featuremap]] or a [[kernel]].
see_also: [perceptron, hyperplane]
demos:
  - script: svm.py
    title: The widest margin, and the points that hold it
