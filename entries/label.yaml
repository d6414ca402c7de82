# yaml-language-server: $schema=../entry.schema.json
name: label
plural: labels
synonyms: [target, response]
topic: Data
abstract: The property of a data point that is to be predicted from its features.
description: |
  The label $y$ of a [[datapoint]] is the property that you want to predict from its
  [[featurevec]]. Learning from data points whose labels are known is *supervised learning*.

  The kind of label names the task. In *classification* it is one of a few classes, such as
  vineyard or not. In *regression* it is a number, such as a rent. Methods such as [[kmeans]] and
  [[pca]] use no labels, and are called *unsupervised*.

  Two classes are coded either as $-1$ and $+1$, or as 0 and 1. The first suits a score $h(x)$,
  since $y\,h(x) > 0$ then says that the prediction is right. The second suits a probability. The
  map $y \mapsto (y + 1)/2$ turns the first into the second.

  ## What goes wrong

  A formula written for one coding still runs with the other, and gives no warning. A [[linclass]]
  with a sigmoid output reaches the mean squared error {{ linclass_mse.loss_good:.3f }} with the
  labels 0 and 1. With $\pm 1$ it stalls at {{ linclass_mse.loss_stalled:.3f }}.

  Labels can also be plain wrong. One mistyped label can tilt a [[linreg]], or keep the
  [[perceptron]] from ever stopping.
see_also: [lossfunc]
claims:
  - text: With the labels 0 and 1, the squared error of a sigmoid falls below 0.05 in this example.
    check: falls below 0.05
  - text: With the labels $\pm 1$, it stays above $1/2$.
    check: stalls above 1/2
demos:
  - linclass_mse.py
