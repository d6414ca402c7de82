# yaml-language-server: $schema=../entry.schema.json
name: momentum
synonyms: [heavy-ball method, gradient descent with momentum]
topic: Optimization
abstract: An addition to gradient descent in which each step keeps a share of the step before.
description: |
  In a narrow valley, [[gd]] needs a small [[learnrate]] $\eta$ to stay between the steep walls, and so
  crawls along the floor. Momentum lets it gather speed, like a rolling ball [@Polyak1964]. Start with the
  *velocity* $v_0 = 0$, and repeat

  $$v_{t+1} = \beta v_t + \nabla f(w_t), \qquad w_{t+1} = w_t - \eta \, v_{t+1}.$$

  The number $\beta$ is at least 0 and less than 1, and often 0.9. With $\beta = 0$, this is plain
  gradient descent.

  The velocity is a sum of all past [[gradient|gradients]], in which older ones count less. Parts that
  keep changing sign partly cancel, and parts that agree add up. [On a constant slope, the step approaches
  $1/(1 - \beta)$ times the plain one]{check="the step grows by the factor"}.

  ![Thirty steps at the same learning rate, with and without momentum. The star is the minimum.](momentum-files/momentum.png)

  With $\beta = {{ momentum.BETA }}$, the demo needs {{ momentum.steps }} steps to come within 0.001 of the
  minimum and stay there. Plain descent needs {{ momentum.steps_plain }} at the same rate, and
  {{ momentum.steps_tuned }} at the fixed rate that is best for its worst start. [A well-chosen momentum
  more than halves both counts]{check="under half the steps"}.

  *Nesterov's* variant takes the gradient at the point to which the velocity is about to carry $w$. In
  scikit-learn, `MLPClassifier(solver="sgd")` has the options `momentum` and `nesterovs_momentum`.

  > [!EXERCISE]
  > Is more momentum always better? Compare 0.5, 0.7 and 0.9.

  > [!ANSWER]
  > No: they need 126, 42 and 154 steps. At 0.5 the path is still slow along the floor. At 0.9 it
  > overshoots the minimum, and swings back and forth.

  ## What goes wrong

  - [With much momentum, some steps go uphill]{check="some steps go uphill"}, even with exact gradients. A
    short rise of the loss need not be a bug.
  - Raising $\beta$ from 0.9 to 0.99 can make the steps ten times as long. Tune $\eta$ and $\beta$ together.
  - Some texts multiply the gradient by $1 - \beta$, so their learning rates are not comparable with these.
see_also: [adam, stochGD, learnrate]
demos:
  - script: momentum.py
    title: Gathering speed in a narrow valley
