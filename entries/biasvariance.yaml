# yaml-language-server: $schema=../entry.schema.json
name: bias–variance trade-off
synonyms: [bias-variance tradeoff]
topic: Generalization
abstract: The tendency of a more flexible method to make smaller systematic errors, but to depend more on the chance of its training set.
description: |
  Imagine training the same method on many [[trainset|training sets]]. Its *bias* is how far its average
  prediction lies from the truth. Its *[[variance]]* is how much the predictions scatter around that
  average.

  Let $y = f(x) + \varepsilon$, where the noise $\varepsilon$ has mean 0 and variance $\sigma^2$, and is
  independent of the training set. At a fixed $x$, [the expected squared error of the trained
  [[hypothesis]] $h$ is the sum of three parts]{check="add up to the error"} [@Hastie2009, Sec. 7.3]:

  $$\E\bigl[(y - h(x))^2\bigr] = \underbrace{\bigl(\E[h(x)] - f(x)\bigr)^2}_{\text{squared bias}}
  + \underbrace{\operatorname{Var}\bigl(h(x)\bigr)}_{\text{variance}} + \underbrace{\sigma^2}_{\text{noise}}.$$

  This is the **bias–variance decomposition**. The expectations are over training sets and the new label.
  No method can remove the noise, whose variance is the
  [[bayesrisk]].

  ![Polynomials fitted to noisy samples of the dashed curve, and the parts of their error, averaged over the inputs.](biasvariance-files/biasvariance.png)

  In the demo, [the bias falls and the variance rises with the degree]{check="the bias falls"}. [The error
  is least in between]{check="neither the lowest nor the highest"}, at degree {{ biasvariance.best }}.
  Fits of degree {{ biasvariance.DEGREE }} have a squared bias of {{ biasvariance.shown["bias2"]:.3f }} and a
  variance of {{ biasvariance.shown["variance"]:.3f }}.

  High bias shows as [[overfitting|underfitting]], which a more flexible model can cure. High variance shows as
  [[overfitting]].
  More data, [[regularization]] or [[bagging]] usually reduce it.

  > [!EXERCISE]
  > Compare the degrees 1 and 9. At which do the fits agree more with each other? Which predicts better?

  > [!ANSWER]
  > The straight lines agree more, with a fifth of the variance. But they all miss the wave, and their
  > squared bias is far larger than the variance at degree 9. So degree 9 predicts better.

  ## What goes wrong

  - With real data, $f$ is unknown, so you cannot compute the bias. Choose a model by [[validation]], and
    diagnose it with a [[learningcurve]].
  - The sum holds for the squared error. The error rate of a classifier does not split in this way.
  - The sum is a theorem, but the trade-off is only a tendency. In very large models, the error can fall
    again as parameters are added, which is called *double descent* [@Belkin2019].
see_also: [mse, ridge, knn]
demos:
  - script: biasvariance.py
    title: The three parts of an error
