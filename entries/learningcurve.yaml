# yaml-language-server: $schema=../entry.schema.json
name: learning curve
synonyms: [sample-size curve]
topic: Generalization
abstract: A plot of a method's training and validation errors against the size of its training set.
description: |
  Would more data help? To find out, train on the first $n$ points of the shuffled [[trainset]], for several
  $n$. For each resulting [[hypothesis]] $h_n$, plot the training error

  $$\frac{1}{n} \sum_{i=1}^n \ell\bigl(y_i, h_n(x_i)\bigr)$$

  and the average [[loss]] on a fixed [[validation]] set. In scikit-learn, `learning_curve` does this with
  [[kfoldcv]].

  A few points are easy to fit, but teach little. So typically, as in the demo, [the training error rises
  with more data and the validation error falls]{check="the training error rises"}.

  ![Two linear models on the same problem, averaged over 100 training sets. The small one levels off early, far above the noise.](learningcurve-files/learningcurve.png)

  ## Reading the curves

  | what you see | likely cause | what to try |
  |---|---|---|
  | a wide gap between the curves | [[overfitting]], or high variance | more data, or [[regularization]] |
  | both level off together, too high | underfitting, or high bias | more features, or a more flexible model |

  The best model depends on the amount of data. Here [the model with 2 features wins at 16 points, and the
  one with 10 wins at 200]{check="the small model wins"}. Their validation errors are
  {{ learningcurve.small[0]:.2f }} against {{ learningcurve.large[0]:.2f }} at first, and
  {{ learningcurve.small[5]:.2f }} against {{ learningcurve.large[5]:.2f }} in the end.

  > [!EXERCISE]
  > Change the line `WEAK = 0.3` to `WEAK = 0.0`, so that the eight extra features are useless. Does the
  > large model still overtake the small one?

  > [!ANSWER]
  > No. Both now approach the variance of the noise, and the small one stays ahead at every size. At 200
  > points, the errors are 1.03 and 1.07.

  ## What goes wrong

  - Curves that level off high may also mean noisy labels. No model's expected error on new data is below
    the [[bayesrisk]], which is rarely known.
  - One curve is noisy, especially at small $n$. Average over several subsets.
  - [[hyperparameter|Hyperparameters]] that suit the full set may not suit a small part of it.
  - The same name is used for a plot of the loss against the [[epoch]]. That shows whether to train for
    longer, on the same data.
see_also: [biasvariance, mse, earlystopping]
demos:
  - script: learningcurve.py
    title: Would more data help?
