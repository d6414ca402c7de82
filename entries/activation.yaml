# yaml-language-server: $schema=../entry.schema.json
name: activation function
synonyms: [nonlinearity]
topic: Neural networks
abstract: The function, usually nonlinear, that a unit of a neural network applies to the weighted sum of its inputs.
description: |
  A unit of a [[neuralnet]] computes $z = w^\top x + b$, and passes on $g(z)$. The activation function
  $g$ is what lets the network bend: a chain of linear maps alone is again a linear map. Three choices
  are common [@Goodfellow2016, Sec. 6.3].

  | Name | $g(z)$ | Values | Slope $g'(z)$ |
  |---|---|---|---|
  | **sigmoid** | $1/(1 + e^{-z})$ | between 0 and 1 | $g(z)\,(1 - g(z))$ |
  | **tanh** | $(e^z - e^{-z})/(e^z + e^{-z})$ | between −1 and 1 | $1 - g(z)^2$ |
  | **ReLU** (**rectified linear unit**) | $\max(0, z)$ | 0 or more | 1 for $z > 0$, and 0 for $z < 0$ |

  The slope matters because [[backprop]] multiplies by it at every unit. [The table's formulas match the
  slopes that the demo measures]{check="give the measured slopes"}. At $z = 0$ the ReLU has no
  derivative, and programs usually take 0.

  ![The sigmoid and tanh flatten out on both sides. The ReLU is flat on the left only.](activation-files/activation.png)

  The ReLU is a good first choice for hidden layers. The last layer depends on the task: usually no
  activation for predicting a number, the sigmoid for two classes, and the [[softmax]] for more. In
  scikit-learn, the option `activation` of `MLPClassifier` chooses the hidden layers' function, and
  calls the sigmoid `"logistic"`.

  > [!EXERCISE]
  > Set `POINT = 5.0` in the demo, and then `POINT = -5.0`. Which units still pass a gradient on?

  > [!ANSWER]
  > At 5, the ReLU has the slope 1, the sigmoid 0.0066 and tanh 0.0002. At −5, the last two are the same
  > as before, and the ReLU passes nothing at all.

  ## What goes wrong

  - Far from zero, sigmoid and tanh units *saturate*: their slope is almost zero, and they learn slowly.
  - [The sigmoid's slope is at most 1/4]{check="largest slope is 1/4"}, so many such layers invite a
    [[vanishing]].
  - A ReLU unit with $z < 0$ on all training points is *dead*, since the data give its weights no
    gradient. The *leaky* ReLU, such as $\max(0.01 z, z)$, keeps a small slope there.
see_also: [neuralnet, softmax, vanishing, logreg]
demos:
  - script: activation.py
    title: Three functions and their slopes
