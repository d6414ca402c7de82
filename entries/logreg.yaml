# yaml-language-server: $schema=../entry.schema.json
name: logistic regression
synonyms: [logit model]
topic: Classification
abstract: A linear classifier that turns its score into a probability, and is trained to make the observed labels likely.
description: |
  To say how likely a [[datapoint]] is to belong to class 1 rather than class 0, pass its score
  through the *sigmoid* $\sigma(z) = 1/(1 + e^{-z})$ [@Bishop2006, Sec. 4.3.2]:

  $$p(x) = \sigma(w^\top x + b).$$

  Predicting class 1 where $p(x) > 1/2$ gives a [[linclass]]. The score is the logarithm of the *odds*
  $p/(1 - p)$. So one more unit of feature $j$ multiplies the odds by $e^{w_j}$.

  ## How it is trained

  With [[labels]] $y \in \{0, 1\}$, training minimizes the average *logistic loss*, also called
  cross-entropy:

  $$\ell = -y \log p - (1 - y) \log(1 - p).$$

  The loss is a [[convex]] of $w$ and $b$, and [its [[gradient]] in $w$ is
  $(p - y)\,x$]{check="the gradient is"}. There is no closed form for the minimum, so use [[gd]] or
  Newton's method.

  ## An example

  The demo simulates exams, in which the chance to pass grows with the hours of study. The truth is
  $w = 0.8$ and $b = -4$. From 2,000 results the fit finds $w = {{ logreg.w:.3f }}$ and
  $b = {{ logreg.b:.3f }}$, [both within three standard errors of the
  truth]{check="three standard errors"}. [Its probabilities match the frequencies in fresh data to
  within four percentage points]{check="forecasts match observed shares"}. By this fit, each hour
  multiplies the odds by {{ logreg.odds_factor:.1f }}.

  > [!EXERCISE]
  > By this fit, what is the chance to pass after seven hours of study?

  > [!ANSWER]
  > It is $\sigma(7w + b)$, which comes to {{ logreg.p_7:.0% }}.

  ## What goes wrong

  If a [[hyperplane]] separates the training classes, the loss has no minimum. Scaling up $w$ and $b$
  always lowers it, so [the weights keep growing as training goes
  on]{check="the weight keeps growing"}, and the probabilities run to 0 and 1.
  [[regularization|Regularization]] stops this. The probabilities also mislead when the true log-odds
  are far from linear in the features.
see_also: [linreg, svm, lossfunc]
demos:
  - script: logreg.py
    title: Recovering a probability curve
