# yaml-language-server: $schema=../entry.schema.json
name: early stopping
topic: Generalization
abstract: Ending the training when the error on held-out data stops improving, and keeping the best weights so far.
description: |
  A flexible model often learns the broad pattern first, and the noise of its [[trainset]] later. The
  training error gives no warning of this [[overfitting]]: [in the demo, it falls at every
  step]{check="training error falls"}. So set some data aside for [[validation]], and measure their error
  $E_{\text{val}}$ after each step or [[epoch]] [@Goodfellow2016, Sec. 7.8].

  Stop when a fixed number of measurements in a row, the **patience**, bring no new best. Then go back to
  the weights of the step

  $$t^* = \operatorname*{arg\,min}_t \, E_{\text{val}}(w_t),$$

  among the steps that were run.

  ![Training error and validation error during gradient descent. The rule keeps step {{ earlystopping.best }}.](earlystopping-files/earlystopping.png)

  On a separate [[testset]], the kept weights have the [[mse]] {{ earlystopping.test_best:.2f }}, against
  {{ earlystopping.test_last:.2f }} after 1,000 steps. [With the demo's noisy labels, stopping early lowers
  the test error]{check="lowers the test error"}.

  This is a kind of [[regularization]]. [In the demo's linear regression, started at zero, the weight
  vector grows longer at every step]{check="grows longer"}. Stopping keeps it short, much as [[ridge]] does,
  and one run tries out all the strengths.

  In scikit-learn, `MLPClassifier` and `HistGradientBoostingClassifier` take `early_stopping=True`, with
  the patience `n_iter_no_change`. Of the two, only `MLPClassifier` goes back to its best step.

  > [!EXERCISE]
  > Set the noise to 0, and then to 2. Which step is kept?

  > [!ANSWER]
  > Without noise, the last: the validation error is still improving at step 1,000. With the noise 2, it
  > is step 0. None of the first 20 steps beats predicting zero on this validation set, so the rule gives up.

  ## What goes wrong

  - The validation error can wobble or pause. Too little patience stops the training before its best.
  - The validation set has chosen the step, so its lowest error tends to be optimistic. Report the error on a
    test set, and never stop by that one.
  - The points set aside are lost to the training, and a small validation set chooses the step unreliably.
see_also: [regularization, epoch, dropout, learningcurve]
demos:
  - script: earlystopping.py
    title: When further training does harm
