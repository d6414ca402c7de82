# yaml-language-server: $schema=../entry.schema.json
name: gradient boosting
synonyms: [gradient-boosted trees, gradient boosting machine, GBM]
topic: Trees and ensembles
abstract: A method that builds a model as a sum of small trees, each fitted to correct the errors of those before it.
description: |
  Start with a constant prediction $h_0$, such as the mean [[label]]. In round $t$, compute the **residuals**
  $y_i - h_t(x_i)$, which the model has not yet explained. Fit a shallow [[decisiontree]] $g_t$ to them,
  and add a part of it [@Friedman2001]:

  $$h_{t+1}(x) = h_t(x) + \eta \, g_t(x).$$

  The [[learnrate]] $\eta$ is usually well below 1. In [[bagging]], the members are fitted separately. Here
  each depends on all earlier ones, which is the mark of **boosting**.

  ![A sum of trees with one split each. The rounds after the best one mostly fit noise. The axis of rounds is stretched at its start.](boosting-files/boosting.png)

  ## Why "gradient"?

  For the [[loss]] $\ell = (y - \hat y)^2 / 2$, the residual is $-\partial \ell / \partial \hat y$. So each
  round approximates a step of [[gd]] on the predictions. For another differentiable loss, such as the
  [[crossentropy]] for classes, fit the tree to that loss's negative derivatives.

  With the squared loss, leaves that predict their mean residual, and $0 < \eta \le 1$, [no round raises
  the training error]{check="no round raises"}.

  In scikit-learn, use `GradientBoostingRegressor` or `GradientBoostingClassifier`.
  `HistGradientBoostingRegressor` and `HistGradientBoostingClassifier` are faster on large tables.

  > [!EXERCISE]
  > Lower the learning rate from 0.4 to 0.05. What do you pay, and what do you gain?

  > [!ANSWER]
  > The best round moves from 25 to 230, with almost the same test error. In return, it matters less when
  > you stop: after 400 rounds the test error is 0.185, where it was 0.198.

  ## What goes wrong

  - Too many rounds can [[overfitting|overfit]]. In the demo, [the test error falls and then rises]{check="falls, then rises"}.
    It is {{ boosting.test_error[0]:.3f }} at the start, least after {{ boosting.best }} rounds, and
    {{ boosting.test_error[400]:.3f }} at the end. Use [[earlystopping]] on data held out for [[validation]].
  - Tune the rate and the number of rounds together, since [a smaller rate tends to need more
    rounds]{check="a smaller rate needs more"}.
  - With the squared loss, an [[outlier]] has a large residual, and tree after tree chases it.
see_also: [randomforest, mse]
demos:
  - script: boosting.py
    title: Four hundred small corrections
