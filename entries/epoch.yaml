# yaml-language-server: $schema=../entry.schema.json
name: epoch
synonyms: [training epoch]
topic: Optimization
abstract: One pass of a training method through the whole training set.
description: |
  [[stochGD|Stochastic gradient descent]] is usually run in rounds. Shuffle the [[trainset]], cut it into
  *mini-batches* of $B$ data points, and update the weights once for each batch. When every point has
  been used once, one epoch is over. Then shuffle again.

  An epoch is therefore not a *step*, which is one update. With $n$ data points and the **batch size** $B$,
  an epoch has

  $$\lceil n / B \rceil$$

  steps, where the brackets round up. The last batch is smaller if $B$ does not divide $n$, and some
  programs leave it out. For plain [[gd]], $B = n$, and each step is an epoch.

  > [!EXAMPLE]
  > With 1,000 points and batches of 64, an epoch has 16 steps: 15 full batches, and one of 40 points.

  Epochs are a handy measure of work, since each computes one [[gradient]] per data point, whatever the
  batch size. Their number is a [[hyperparameter]]. Too few leave the model half trained, and too many can
  lead to [[overfitting]]. [[earlystopping|Early stopping]] chooses the number from the data.

  In scikit-learn, `max_iter` counts epochs, and not steps, in `SGDClassifier`, and in `MLPClassifier` with
  the solver `"sgd"` or `"adam"`.

  > [!EXERCISE]
  > You train on 6,400 points for 10 epochs. How many steps is that with batches of 32, and with batches of 640?

  > [!ANSWER]
  > 2,000 and 100. Both runs read the same data equally often, but the second makes a twentieth as many
  > updates. At the same [[learnrate]], it may get much less far.

  ## What goes wrong

  - If the data are sorted by [[label]] and never shuffled, most batches hold one class only, and the
    model tends to lean towards the class that it saw last.
  - Drawing points independently is not the same as a pass. For large $n$, $n$ such draws miss about 37%
    of the points, as in the [[bootstrap]].
  - The training loss that is printed for an epoch is often an average over its steps. The weights changed
    meanwhile, so this is not the loss of the final weights.
see_also: [stochGD, earlystopping, learnrate]
