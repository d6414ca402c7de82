# yaml-language-server: $schema=../entry.schema.json
name: logistic regression
synonyms: [logit model]
topic: Classification
abstract: A linear classifier that turns its score into a probability, and is trained to make the observed labels likely.
description: |
  To say how likely a [[datapoint]] is to belong to class 1 rather than class 0, pass its score
  through the **sigmoid** $\sigma(z) = 1/(1 + e^{-z})$ [@Bishop2006, Sec. 4.3.2]:

  $$\hat p = \sigma(w^\top x + b).$$

  This is the estimate of $P(y = 1 \mid x)$. Predicting class 1 where $\hat p > 1/2$ gives a
  [[linclass]]. The score is the logarithm of the **odds** $\hat p/(1 - \hat p)$. So one more unit of
  feature $j$ multiplies the odds by $e^{w_j}$.

  ## How it is trained

  With [[labels]] $y \in \{0, 1\}$, training minimizes the average **logistic loss**, which is a
  [[crossentropy]]:

  $$\ell = -y \ln \hat p - (1 - y) \ln(1 - \hat p).$$

  This is the method of [[mle]]. The loss is a [[convex]] of $w$ and $b$, and [its [[gradient]] in $w$
  is $(\hat p - y)\,x$]{check="the gradient is"}. In general the minimum has no closed form, so use
  [[gd]] or Newton's method. In scikit-learn it is `LogisticRegression`, which adds a penalty on the
  weights unless you turn that off.

  ## An example

  The demo simulates exams, in which the chance to pass grows with the hours of study. The truth is
  $w = 0.8$ and $b = -4$. From {{ logreg.n:, }} results the fit finds $w = {{ logreg.fitted[0]:.3f }}$
  and $b = {{ logreg.fitted[1]:.3f }}$, [both within three [[confint|standard errors]] of the
  truth]{check="three standard errors"}. [Hour by hour, its probabilities match the frequencies in fresh data to
  within four percentage points]{check="forecasts match observed shares"}, so it is well
  [[calibration|calibrated]]. By this fit, each hour multiplies the odds by
  {{ logreg.odds_factor:.1f }}.

  > [!EXERCISE]
  > Change `n = 2000` to `n = 200`. With a tenth of the data, is the estimate of $w$ ten times as
  > uncertain?

  > [!ANSWER]
  > No. Its standard error grows from 0.035 to 0.089, by the factor 2.5. Theory predicts about
  > $\sqrt{10} \approx 3.2$. The fit finds $w = 0.663$, and its probabilities now miss the fresh frequencies by up to
  > about seven percentage points.

  ## What goes wrong

  If a [[hyperplane]] separates the training classes, the loss has no minimum. Scaling up $w$ and $b$
  does not always help: while they leave a point on the wrong side, [a large enough factor raises the
  loss]{check="weights that err"}. But [once they separate the classes, scaling them up always lowers
  it]{check="scaling up separating weights"}. So [the weights keep growing as training goes
  on]{check="the weight keeps growing"}, and the probabilities run to 0 and 1.
  [[regularization|Regularization]] stops this. The probabilities also mislead when the true log-odds
  are far from linear in the features.
see_also: [softmax, linreg, svm, lossfunc]
demos:
  - script: logreg.py
    title: Recovering a probability curve
