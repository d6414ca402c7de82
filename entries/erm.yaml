# yaml-language-server: $schema=../entry.schema.json
name: empirical risk minimization
synonyms: [ERM]
topic: Learning
abstract: Learning by choosing the hypothesis with the least average loss on the training set.
description: |
  Given a [[trainset]] of $n$ points and a [[loss]] $\ell$, ERM [@Shalev2014, Sec. 2.2] takes the
  [[hypothesis]] that solves

  $$\min_{h \in \mathcal{H}} \; \frac{1}{n} \sum_{i=1}^n \ell(y_i, h(x_i)).$$

  What you want is a small [[risk]], the expected loss on new data. You cannot compute it, so ERM
  minimizes its estimate instead: the average above, which is the **empirical risk**.

  ![Choosing a threshold. The sample's error rate is a ragged copy of the risk, and ERM picks its lowest point. With more points, the copy improves.](erm-files/erm.png)

  Many methods are ERM with three choices: the candidates $\mathcal{H}$, the loss $\ell$, and a way to
  find the minimum. [[linreg|Linear regression]] takes linear functions and the squared loss, and
  solves a linear system. [[logreg|Logistic regression]] takes linear functions and the logistic loss,
  and can use [[gd]].

  ## Why it works

  Suppose that the empirical risk is within $\varepsilon$ of the risk for *every* candidate. Then [the
  risk of ERM's choice is within $2\varepsilon$ of the best risk in
  $\mathcal{H}$]{check="within 2 epsilon"} [@Shalev2014, Ch. 4]. Adding candidates can only raise
  $\varepsilon$, and more data tends to lower it.

  The demo chooses among 41 thresholds, of which the best has the risk {{ erm.least_risk:.3f }}. From
  {{ erm.POINTS }} data points, ERM's choice has the risk {{ erm.risk:.3f }} on average. Its training
  error is only {{ erm.training_error:.3f }}. Here, [four times the data about halves
  $\varepsilon$]{check="halves epsilon"}.

  > [!EXERCISE]
  > Move `POINTS` from 20 to 80. The risk of ERM's choice falls. Does its training error fall too?

  > [!ANSWER]
  > No, it rises from 0.108 to 0.135, while the risk falls from 0.190 to 0.169. A larger sample is
  > harder to fit by luck, so the two close in on the least risk from opposite sides.

  ## What goes wrong

  Among many candidates, one fits the sample by luck. Take {{ validation.n }} data points whose labels
  are coin flips, and fit a [[linclass]] with five features by least squares. On average, it is right
  on {{ validation.acc_training:.1% }} of those points, and on {{ validation.acc_validation:.1% }} of
  new ones. This is [[overfitting]], and [[regularization]] is one defence.
see_also: [validation, mle, learningcurve]
demos:
  - script: erm.py
    title: What it costs to choose on a sample
