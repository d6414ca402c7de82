# yaml-language-server: $schema=../entry.schema.json
name: dropout
topic: Neural networks
abstract: A way to regularize a neural network by switching off a random set of its units at each training step.
description: |
  A large [[neuralnet]] can fit its [[trainset]] with delicate combinations of units that fail on new
  data. Dropout fights this [[overfitting]] by making each unit unreliable [@Srivastava2014]. During
  training, each value $x_j$ that enters a layer is replaced, independently, by

  $$\tilde x_j = \begin{cases} 0 & \text{with probability } q, \\ x_j/(1 - q) & \text{otherwise.} \end{cases}$$

  The **dropout rate** $q$ is a [[hyperparameter]], often between 0.1 and 0.5. The values to drop are
  drawn afresh for each data point at each step. For predictions, nothing is dropped or scaled. This usual
  form, which scales during training, is called **inverted dropout**.

  [Dividing by $1 - q$ keeps the mean of a weighted sum unchanged]{check="mean of the weighted sum"}. So
  the next layer sees the same sum on average, with noise.

  ![One unit's weighted sum under dropout. Its mean is {{ dropout.mean:.2f }}, and its standard deviation {{ dropout.spread:.2f }}.](dropout-files/dropout.png)

  ## Why noise regularizes

  [For a linear unit with squared error, dropout adds a penalty to the expected
  loss]{check="plus the penalty"}:

  $$\E\,(y - w^\top \tilde x)^2 = (y - w^\top x)^2 + \frac{q}{1 - q} \sum_j w_j^2 x_j^2.$$

  Like the penalty of [[ridge]], it favours spreading the weight over many inputs. scikit-learn's networks
  have no dropout. PyTorch has `torch.nn.Dropout`.

  > [!EXERCISE]
  > Raise the rate from 0.5 to 0.9. By what factor do you expect the standard deviation to grow?

  > [!ANSWER]
  > By 3, from 0.67 to 2.01. The penalty is the variance of the sum, and $q/(1 - q)$ grows from 1 to 9.
  > The mean stays where it was.

  ## What goes wrong

  - If dropout stays switched on after training, the same input gets different predictions.
  - [After a nonlinear function such as the [[activation|ReLU]], the mean can change]{check="after a ReLU"}. So the full
    network in general only approximates the average of the thinned ones.
  - The training loss includes the noise, and can exceed the loss in [[validation]]. Compare the two with
    dropout off.
  - Too high a rate keeps the network from fitting even the training set.
see_also: [regularization, earlystopping, bagging]
demos:
  - script: dropout.py
    title: Every way to drop twelve inputs
