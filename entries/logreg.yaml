# yaml-language-server: $schema=../entry.schema.json
name: logistic regression
synonyms: [logit model]
topic: Classification
abstract: A linear classifier that turns its score into a probability, and is trained to make the observed labels likely.
description: |
  Logistic regression predicts the probability that a [[datapoint]] belongs to one of two classes.
  It passes a linear score through the *sigmoid* $\sigma(z) = 1/(1 + e^{-z})$
  [@Bishop2006, Sec. 4.3.2]:

  $$p(x) = \sigma(w^\top x + b).$$

  Predicting class 1 where $p(x) > 1/2$ gives a [[linclass]]. The score is the logarithm of the
  *odds* $p/(1 - p)$. So one more unit of feature $j$ multiplies the odds by $e^{w_j}$.

  ## How it is trained

  With [[labels]] $y \in \{0, 1\}$, training minimizes the average *logistic loss*, also called
  cross-entropy:

  $$\ell = -y \log p - (1 - y) \log(1 - p).$$

  That is the same as making the observed labels as probable as possible. The loss is a [[convex]]
  of $w$ and $b$, and its [[gradient]] in $w$ is $(p - y)\,x$. There is no closed form for the minimum,
  so use [[gd]] or Newton's method.

  ## An example

  The demo simulates exams, in which the chance to pass grows with the hours of study. The truth is
  $w = 0.8$ and $b = -4$. From 2,000 results the fit finds $w = {{ logreg.w:.3f }}$ and
  $b = {{ logreg.b:.3f }}$. By this fit, each hour multiplies the odds by
  {{ logreg.odds_factor:.1f }}, and seven hours give a chance of {{ logreg.p_7:.0% }}.

  ## What goes wrong

  If a [[hyperplane]] separates the training classes, the loss has no minimum. Scaling up $w$ and $b$
  always lowers it, and the probabilities run to 0 and 1. [[regularization|Regularization]] stops
  this. The probabilities also mislead when the true log-odds are far from linear in the features.
see_also: [linreg, svm, lossfunc]
claims:
  - text: On data that follow the model, the fit recovers the true parameters to within its uncertainty.
    check: three standard errors
  - text: Its probabilities then match the frequencies in fresh data to within four percentage points.
    check: forecasts match observed shares
  - text: On separable data, the weight keeps growing as training goes on.
    check: the weight keeps growing
  - text: The gradient of the logistic loss in $w$ is $(p - y)\,x$.
    check: the gradient is
demos:
  - script: logreg.py
    title: Recovering a probability curve
