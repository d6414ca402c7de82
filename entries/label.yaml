# yaml-language-server: $schema=../entry.schema.json
name: label
plural: labels
synonyms: [target, response]
topic: Data
abstract: The property of a data point that is to be predicted from its features.
description: |
  The label of a [[datapoint]] is written $y$. Unlike the [[featurevec]], it is not known when the
  prediction is needed. Learning from data points whose labels are known is [[supervised]].

  The kind of label names the task. In *classification* it is one of a few classes, such as vineyard
  or not. In *regression* it is a number, such as a rent. Methods such as [[kmeans]] and [[pca]] use
  no labels, and belong to [[unsupervised]].

  Two classes are coded either as $-1$ and $+1$, or as 0 and 1. The first suits a score $h(x)$, since
  $y\,h(x) > 0$ then says that the prediction is right. The second suits a probability. The map
  $y \mapsto (y + 1)/2$ turns the first into the second. More than two classes are often given a
  [[onehot]].

  ## What goes wrong

  A formula written for one coding still runs with the other, and gives no warning. Train a
  [[linclass]] with a sigmoid output. [With the labels 0 and 1, its [[mse]] falls to
  {{ linclass_mse.loss_good:.3f }}]{check="falls below 0.05"}. [With $\pm 1$ it stalls above
  $1/2$]{check="stalls above 1/2"}, at {{ linclass_mse.loss_stalled:.3f }}.

  ![The same training with both codings. The wrong one keeps the error high, and shifts the boundary.](linclass_mse-files/linclass_mse.png)

  Labels can also be plain wrong. One mistyped label can tilt a [[linreg]], or keep the [[perceptron]]
  from ever stopping.

  > [!EXERCISE]
  > Try a third coding, in which the classes swap their codes: in the demo, change
  > `recoded = 2 * y - 1` to `recoded = 1 - y`. Does the training error warn you?

  > [!ANSWER]
  > No. It falls to 0.034, just as with the right labels. But judged by the original coding, the
  > classifier is right on only 5.2% of fresh points. An [[acc]] far below one half on two classes
  > suggests swapped labels.
see_also: [lossfunc]
demos:
  - linclass_mse.py
