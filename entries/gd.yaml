# yaml-language-server: $schema=../entry.schema.json
name: gradient descent
synonyms: [GD, steepest descent]
topic: Optimization
abstract: A method that minimizes a function by taking repeated steps against its gradient.
description: |
  Gradient descent minimizes a function $f$ by taking repeated steps against its [[gradient]]
  [@Boyd2004, Sec. 9.3]. From some start $w_0$,

  $$w_{t+1} = w_t - \eta \, \nabla f(w_t).$$

  The number $\eta > 0$ is the [[learnrate]]. The gradient points uphill, so a short enough step
  lowers $f$. Stop when the gradient is nearly zero. In machine learning, $f$ is usually the average
  [[loss]] on the [[trainset]], and $w$ holds the parameters of the [[hypothesis]].

  ## How fast is it?

  Take a quadratic bowl whose curvature is $\mu$ in its flattest direction and $L$ in its steepest.
  These are the extreme eigenvalues of its matrix of second derivatives. Along an eigenvector with
  curvature $c$, each step multiplies the error by $1 - \eta c$.

  So the descent converges from every start exactly when $\eta < 2/L$. Judged by its worst start, the
  best fixed rate is $2/(L + \mu)$. It shrinks the distance to the minimum by the factor
  $(\kappa - 1)/(\kappa + 1)$ per step, where $\kappa = L/\mu$ is the *condition number*.

  The demo's bowl has $\kappa = {{ gd.kappa:.0f }}$. At the best rate, {{ gd.best_rate:.3f }}, the
  descent comes within 0.001 of the minimum in {{ gd.steps_best }} steps. At the rate 0.02 it needs
  {{ gd.steps_slow }}. Above {{ gd.limit:.1f }} it diverges.

  ## What goes wrong

  - In a narrow valley, $\kappa$ is large, and the path zigzags and crawls. Features on very
    different scales make such valleys, so standardize the [[featurevec]] first.
  - If $f$ is not a [[convex]], the descent can end in a local minimum that is not the lowest.
  - Each step reads the whole training set. [[stochGD|Stochastic gradient descent]] does not.
see_also: [erm, logreg]
claims:
  - text: On a quadratic bowl, gradient descent converges for $\eta < 2/L$, and diverges for larger rates.
    check: converges exactly for rates below
  - text: From its worst start, the fastest fixed rate is $2/(L + \mu)$.
    check: the fastest rate
  - text: At that rate, each step shrinks the distance to the minimum by $(\kappa - 1)/(\kappa + 1)$.
    check: each step shrinks the distance
demos:
  - script: gd.py
    title: Too slow, just right and divergent
