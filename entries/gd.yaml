# yaml-language-server: $schema=../entry.schema.json
name: gradient descent
synonyms: [GD, steepest descent]
topic: Optimization
abstract: A method that minimizes a function by taking repeated steps against its gradient.
description: |
  To minimize $f$, choose a start $w_0$, and update it with the [[gradient]] [@Boyd2004, Sec. 9.3]:

  $$w_{t+1} = w_t - \eta \, \nabla f(w_t).$$

  ![A descent into a quadratic bowl. Lower the rate $\eta$, and it crawls. Raise it past {{ gd.limit:.1f }}, and it flies off.](gd-files/gd.png)

  The number $\eta > 0$ is the [[learnrate]]. The gradient points uphill, so a short enough step
  lowers $f$. Stop when the gradient is nearly zero. In machine learning, $f$ is usually the average
  [[loss]] on the [[trainset]], and $w$ holds the parameters of the [[hypothesis]].

  ## How fast is it?

  Let the bowl's curvature be $m$ in its flattest direction and $L$ in its steepest. These are the
  extreme [[eigenvalue|eigenvalues]] of its matrix of second derivatives. Along an eigenvector with
  curvature $c$, each step multiplies the error by $1 - \eta c$.

  [On a quadratic bowl, the descent converges from every start exactly when
  $\eta < 2/L$]{check="converges exactly for rates below"}. [Judged by its worst start, the best fixed
  rate is $2/(L + m)$]{check="the fastest rate"}. [At that rate, each step multiplies the distance to
  the minimum by at most $(\kappa - 1)/(\kappa + 1)$]{check="each step shrinks the distance"},
  where $\kappa = L/m$ is the *condition number*.

  The bowl in the figure has $\kappa = {{ gd.kappa:.0f }}$. At the best rate, {{ gd.best_rate:.3f }},
  the descent comes within 0.001 of the minimum in {{ gd.steps_best }} steps. At the rate 0.02 it
  needs {{ gd.steps_slow }}.

  > [!EXERCISE]
  > This bowl has $L = {{ gd.L:.0f }}$. Set `RATE` to 0.2, which is exactly $2/L$. Does the descent
  > converge or fly off?

  > [!ANSWER]
  > Neither. Along the steepest direction, each step multiplies the error by $1 - \eta L = -1$. The
  > error along the flattest direction dies out, and the descent then jumps for ever between two
  > points, each 0.71 from the minimum.

  ## What goes wrong

  - In a narrow valley, $\kappa$ is large, and the path zigzags and crawls. Features on very different
    scales make such valleys, so [[standardization|standardize]] them first. [[momentum|Momentum]]
    helps too.
  - If $f$ is not a [[convex]], the descent can end in a local minimum that is not the lowest.
  - Each step reads the whole training set. [[stochGD|Stochastic gradient descent]] does not.
see_also: [erm, logreg, backprop, adam]
demos:
  - script: gd.py
    title: Too slow, just right and divergent
