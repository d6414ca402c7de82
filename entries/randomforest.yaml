# yaml-language-server: $schema=../entry.schema.json
name: random forest
plural: random forests
synonyms: [random decision forest]
topic: Trees and ensembles
abstract: An ensemble of decision trees, each grown on a resample of the data with a random choice of features at every split.
description: |
  A random forest is [[bagging]] of deep [[decision trees]], with one change. At each split, a tree may
  choose only among $m$ of the $d$ features, drawn afresh at random [@Breiman2001]. The forest predicts by
  the trees' vote, or by their mean for a numerical [[label]]. A common choice for classes is
  $m \approx \sqrt{d}$, and $m = d$ is plain bagging.

  ![The test error falls quickly with the first trees, and then levels off. Here it ends lower when each split sees fewer features.](randomforest-files/randomforest.png)

  In scikit-learn, use `RandomForestRegressor` or `RandomForestClassifier`, which averages the trees'
  probabilities. Their `max_features` sets $m$. The regressor's default is $m = d$.

  ## Why hide features?

  Suppose that at some $x$, each tree's numerical prediction has the [[variance]] $\sigma^2$, and any two
  have the correlation $\rho$. The mean of $B$ trees then has the variance [@Hastie2009, Sec. 15.2]

  $$\rho \sigma^2 + \frac{1 - \rho}{B} \sigma^2.$$

  More trees shrink only the second term. Bagged trees tend to split on the same strong features, and
  hiding features is meant to lower $\rho$.

  In the demo, [two trees of the forest disagree more often than two bagged ones]{check="disagree more"},
  on {{ randomforest.disagree:.0% }} of the test points against {{ randomforest.bag_disagree:.0% }}.
  The average tree errs on {{ randomforest.alone:.1% }}, but [their vote does much better]{check="the vote beats"},
  with {{ randomforest.errors[60]:.1% }}. [On these data, that also beats bagging]{check="beats bagging here"},
  which errs on {{ randomforest.bag_errors[60]:.1% }}.

  > [!EXERCISE]
  > Let only the first feature matter: in `sample`, replace `np.linspace(1.2, 0.6, d)` by
  > `np.eye(d)[0] * 3`. What happens to the single trees, and to the vote?

  > [!ANSWER]
  > Most splits are now offered only noise, so the forest's trees err on about 20%, twice as often as bagged
  > ones. The vote makes up for most of that, but loses its lead: 8.1% against 7.6% for bagging.

  ## What goes wrong

  - If few of many features matter, a small $m$ often offers none of them. Treat $m$ as a [[hyperparameter]].
  - More trees do not cure [[overfitting]] to noisy labels, since the error only settles towards a limit.
    Larger leaves can help.
  - A regression forest averages training labels, so it never predicts outside their range, and cannot
    continue a trend.
see_also: [boosting, gini, bootstrap]
demos:
  - script: randomforest.py
    title: Worse trees, better vote
