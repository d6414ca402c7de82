# yaml-language-server: $schema=../entry.schema.json
name: supervised learning
synonyms: [supervised machine learning, learning from labelled data]
topic: Learning
abstract: Learning to predict a label from examples for which the label is known.
description: |
  Suppose that you have last year's flats with their sizes, districts and rents, and want to predict the rent
  of a new one. Each example pairs a [[featurevec]] $x_i$ with the right answer, its [[label]] $y_i$.
  Supervised learning uses $n$ such pairs, the [[trainset]], to choose a [[hypothesis]] $h$ that predicts
  $\hat y = h(x)$ [@James2021, Ch. 2].

  A [[loss]] $\ell$ says how bad a prediction is. The goal is a small expected loss on new data, the [[risk]]:

  $$\E\big[\ell(y, h(x))\big].$$

  The distribution of the data is unknown, so many methods minimize the average loss on the training set
  instead, which is [[erm]].

  ## Two kinds of label

  | Task | The label is | A usual measure | Some methods |
  |---|---|---|---|
  | [[Regression]] | a number, such as a rent | [[mse]] | [[linreg]], [[ridge]], [[lasso]] |
  | [[Classification]] | one of $K$ classes, such as a bird's species | [[acc]] | [[logreg]], [[naivebayes]], [[svm]] |

  The method of [[knn]], a [[decisiontree]] and a [[neuralnet]] can each do both. In scikit-learn, a
  supervised model learns with `fit(X, y)` and answers with `predict(X)`.

  In [[unsupervised]] there are no labels. In [[rl]], the learner is told the reward for its own action,
  and not which action was best.

  ## What goes wrong

  - A model can fit its examples and fail on new ones, which is [[overfitting]]. Judge it on a [[testset]].
  - That test speaks only for data like those it was drawn from. Rents in one town may say little about another.
  - A feature that will be unknown when the prediction is needed makes the test too easy. This is [[leakage]].
  - If the labels are people's past decisions, the model learns their systematic mistakes too.
  - A feature that predicts the label need not cause it.
see_also: [datapoint, validation]
