# yaml-language-server: $schema=../entry.schema.json
name: overfitting
topic: Generalization
abstract: Fitting the noise of the training set, so that the training error is small and the error on new data is large.
description: |
  A method that can choose among many [[hypotheses]] may pick one that fits the noise of its
  [[trainset]]. It overfits if that choice has a larger [[risk]] than a simpler fit.

  ![A polynomial fitted to 12 noisy points, and the errors of all degrees. Lower the degree until the wild swings go, and further until the wave goes too.](overfitting-files/overfitting.png)

  The opposite is **underfitting**: the candidates are too simple for the pattern, and both errors are
  large. The [[biasvariance]] describes the balance between the two.

  ## An example

  The points in the figure come from a sine wave plus noise, as in a classic example
  [@Bishop2006, Sec. 1.1]. Each degree includes all
  lower ones, so [the training error never rises with the
  degree]{check="never rises with the degree"}. The errors are [[mse|mean squared errors]].

  | degree | training error | error on fresh points |
  |---|---|---|
  | 1 | {{ overfitting.train[1]:.3f }} | {{ overfitting.fresh[1]:.3f }} |
  | {{ overfitting.best }} | {{ overfitting.train_best:.3f }} | {{ overfitting.fresh_best:.3f }} |
  | 11 | {{ overfitting.train[11]:.3f }} | {{ overfitting.fresh[11]:.3f }} |

  Degree 11 has 12 coefficients, one for each point. [It passes through them
  all]{check="passes through all 12 points"}, yet [on fresh points its error is more than twice that
  of the best degree]{check="over twice the best"}. [No fit has a risk below the variance of the
  noise]{check="no degree beats the noise"}, {{ overfitting.floor:.4f }}. That is the [[bayesrisk]]. A
  training error can be lower, since a fit follows some of the noise.

  > [!EXERCISE]
  > Take the noise away: in the demo, change `noise = 0.25` to `noise = 0.0`. Degree 11 still passes
  > through all 12 points. Does it still overfit?

  > [!ANSWER]
  > No. Its error on fresh points drops from 0.387 to 0.000, and it follows the sine wave closely. Its
  > swings came from fitting the noise.

  ## What to do

  The training error alone cannot reveal overfitting. Measure the error on other data, by [[validation]].
  Then get more data, use fewer features, or add [[regularization]]. A [[learningcurve]] shows whether
  more data is likely to help.

  A training error of zero does not prove overfitting either. Large [[neuralnet|neural networks]]
  often fit their training set exactly and still predict well. Only new data can tell.
see_also: [erm, kfoldcv, earlystopping, dropout]
demos:
  - script: overfitting.py
    title: A perfect fit that predicts badly
