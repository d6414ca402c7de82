# yaml-language-server: $schema=../entry.schema.json
name: overfitting
topic: Generalization
abstract: Fitting the noise of the training set, so that the training error is small and the error on new data is large.
description: |
  A method overfits when it fits the accidents of its [[trainset]] along with the pattern. Its
  training error is small, but its [[risk]] is larger than that of a simpler fit. This happens when
  it can choose among too many [[hypotheses]] for the data that it has.

  The opposite is *underfitting*: the candidates are too simple for the pattern, and both errors are
  large.

  ## An example

  Fit polynomials to 12 noisy points from a sine wave [@Bishop2006, Sec. 1.1]. Each degree includes
  all lower ones, so the training error can only fall as the degree rises. The errors are mean squared
  errors.

  | degree | training error | error on fresh points |
  |---|---|---|
  | 1 | {{ overfitting.train_1:.3f }} | {{ overfitting.fresh_1:.3f }} |
  | {{ overfitting.best }} | {{ overfitting.train_best:.3f }} | {{ overfitting.fresh_best:.3f }} |
  | 11 | {{ overfitting.train_11:.3f }} | {{ overfitting.fresh_11:.3f }} |

  Degree 11 has 12 coefficients, one for each point. It passes through them all, and swings widely
  between the outer ones. No fit can have a risk below the variance of the noise,
  {{ overfitting.floor:.4f }}. That is the [[bayesrisk]]. A training error can be lower, since a fit
  follows some of the noise.

  ## What to do

  The training error cannot reveal overfitting. Measure the error on other data, by [[validation]].
  Then get more data, use fewer features, or add [[regularization]].

  A training error of zero does not prove overfitting either. Large neural networks often fit their
  training set exactly and still predict well. Only new data can tell.
see_also: [erm, kfoldcv, featuremap]
claims:
  - text: The training error never rises with the degree.
    check: never rises with the degree
  - text: A polynomial of degree 11 fits the 12 points exactly.
    check: passes through all 12 points
  - text: On fresh points, its error is more than twice that of the best degree.
    check: over twice the best
demos:
  - script: overfitting.py
    title: A perfect fit that predicts badly
