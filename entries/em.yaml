# yaml-language-server: $schema=../entry.schema.json
name: expectation–maximization algorithm
synonyms: [EM, EM algorithm, expectation maximization]
topic: Unsupervised learning
abstract: A method that fits a model with hidden variables by alternately inferring their distribution and refitting the parameters.
description: |
  Fitting a [[gmm]] would be easy if we knew which component made each point. Finding each point's likely
  component would be easy if we knew the parameters. EM starts from a guess $\theta_0$ of the parameters, and
  solves the two problems in turn [@Dempster1977]. With $z_i$ for the hidden, or *latent*, variable of the point $x_i$:

  1. **E step.** Compute the probabilities $r_{ij} = P(z_i = j \mid x_i, \theta_t)$ by [[bayesrule]].
  2. **M step.** Refit by [[mle]], counting point $i$ with the weight $r_{ij}$ for the value $j$:

  $$\theta_{t+1} = \arg\max_\theta \sum_i \sum_j r_{ij} \ln p(x_i, z_i = j \mid \theta).$$

  For a mixture of normal distributions, the M step takes weighted shares, means and [[variance|variances]], such as
  $\mu_j = \sum_i r_{ij} x_i / \sum_i r_{ij}$. This is how scikit-learn's `GaussianMixture` is fitted.
  The two steps of [[kmeans]] are similar, with every $r_{ij}$ either 0 or 1.

  ![Two components start on the same hill, and one of them moves over to the other hill. The slider shows them round by round.](em-files/em.png)

  ## Why it works

  Up to a constant, the sum in the M step is a lower bound on the log-likelihood $\sum_i \ln p(x_i \mid \theta)$,
  and equals it at $\theta_t$. So [no round lowers the log-likelihood]{check="no round lowers"}, and there is
  no [[learnrate]] to choose. The demo [ends near the true means]{check="of the true means"}, −2 and 1.5,
  at {{ em.means[0]:.2f }} and {{ em.means[1]:.2f }}.

  > [!EXERCISE]
  > Suppose that you stop as soon as a round gains less than 0.5 in log-likelihood. Here that is round 5.
  > Would the fit be good? Compare it with round 30.

  > [!ANSWER]
  > No. The log-likelihood is then {{ em.scores[5]:.0f }}, and one wide component covers both hills. The
  > climb speeds up again, and reaches {{ em.scores[30]:.0f }}.

  ## What goes wrong

  - EM can end at a poor local maximum, or even a saddle point. [Two components that start equal stay
    equal]{check="equal components stay equal"}. Run several starts, and keep the best.
  - Progress can be slow for many rounds, which looks like convergence.
  - A component can collapse onto a single point, with a variance that tends to zero.
see_also: [clustering, expectation, imputation]
demos:
  - script: em.py
    title: Finding two hidden bell curves
