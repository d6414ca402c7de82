# yaml-language-server: $schema=../entry.schema.json
name: neural network
synonyms: [artificial neural network, neural net]
topic: Neural networks
abstract: A model that passes its input through layers, each of which takes weighted sums and then usually applies a nonlinear function.
description: |
  A *unit* takes a weighted sum of its inputs, adds an offset, and applies an [[activation]] $g$. A
  *layer* is a set of units that read the same inputs. With one **hidden layer** between the
  [[featurevec]] $x$ and the output, the network is [@Goodfellow2016, Ch. 6]

  $$h(x) = v^\top g(W x + b) + c.$$

  Each row of $W$ holds the weights of one hidden unit, and $g$ acts on each entry separately. The
  output has the weights $v$ and the offset $c$. So the hidden layer is a [[featuremap]] that is learnt,
  and the output is a linear model on top of it. A *deep* network has several hidden layers, each
  reading the one before, and training such networks is **deep learning**. With no loops, a network is a
  **feedforward network**. If each unit also reads the whole layer before, as here, it is a
  **multilayer perceptron**, or **MLP**.

  ![The network's boundary between a disc and a ring. Its accuracy on new points is {{ neuralnet.accuracy:.0% }}.](neuralnet-files/neuralnet.png)

  Training lowers the average [[loss]] by [[gd]] or a variant, with gradients from [[backprop]].
  With enough hidden units, [the demo's network labels over 95% of new points
  correctly]{check="over 95% of new points"}. [Without $g$, the layers collapse into one linear function
  plus a constant]{check="linear plus a constant"}, which gets {{ neuralnet.plain_accuracy:.0% }} right.

  With enough tanh or ReLU units, one hidden layer can approximate any continuous function on a closed,
  bounded set as closely as you like. That does not promise that training will find those weights. In
  scikit-learn, use `MLPClassifier` or `MLPRegressor`.

  > [!EXERCISE]
  > How few hidden units can enclose the disc? Try 1, 2 and 3.

  > [!ANSWER]
  > Three. Each unit changes along one direction only, and so supplies one soft, straight edge. One unit
  > gets 67% right, and two get 84%. Three make a rounded triangle, and get about 100%.

  ## What goes wrong

  - The loss is in general not a [[convex]] of the weights, so different random starts can end in
    different networks.
  - A large network can memorize its [[trainset]]. [[earlystopping|Early stopping]] and [[dropout]]
    restrain such [[overfitting]].
  - Features on very different scales slow the training down. Apply [[standardization]] first.
see_also: [backprop, perceptron, convolution, transformer]
demos:
  - script: neuralnet.py
    title: A curved boundary from straight parts
