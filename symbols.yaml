- topic: Data
  symbols:
    - symbol: $n$
      meaning: The number of [[data points]].
    - symbol: $d$
      meaning: The number of features of a data point.
    - symbol: $x \in \R^d$
      meaning: A [[featurevec]], which is a list of $d$ real numbers.
    - symbol: $y$
      meaning: A [[label]], or the vector of all $n$ labels.
    - symbol: $(x_i, y_i)$
      meaning: The $i$-th data point. Where an entry speaks of one point $x$, the subscripts in $x_1, x_2$ count its features instead.
    - symbol: $X$
      meaning: The data matrix, with one row for each data point and one column for each feature. In probability, a random variable.
    - symbol: $K$
      meaning: The number of classes.
    - symbol: $k$
      meaning: The number of [[knn|neighbours]], [[kmeans|clusters]], [[kfoldcv|folds]] or [[pca|principal components]].

- topic: Models
  symbols:
    - symbol: $h$
      meaning: A [[hypothesis]]. For a classifier, $h(x)$ is often a score whose sign gives the class.
    - symbol: $\mathcal{H}$
      meaning: The set of [[hypotheses]] from which a method chooses.
    - symbol: $\hat y$
      meaning: A prediction of the [[label]] $y$. A hat marks an estimate.
    - symbol: $w$
      meaning: The weights, as in a [[linclass]] or in [[linreg]].
    - symbol: $b$
      meaning: The offset in the score $w^\top x + b$ of a [[linclass]].
    - symbol: $\theta$
      meaning: The parameters of a model in general, as in [[mle]].
    - symbol: $\phi(x)$
      meaning: The new features that a [[featuremap]] computes from $x$.
    - symbol: $k(x, x')$
      meaning: A [[kernel]], evaluated at two feature vectors.
    - symbol: $\sigma(z)$
      meaning: The sigmoid $1/(1 + e^{-z})$ of [[logreg]]. With no argument, $\sigma$ is a standard deviation.
    - symbol: $\rho$
      meaning: The [[margin]] of a linear classifier.

- topic: Training
  symbols:
    - symbol: $\ell$
      meaning: A [[lossfunc]].
    - symbol: $R(h)$
      meaning: The [[risk]] of $h$, which is its expected loss on a new data point.
    - symbol: $\hat R(h)$
      meaning: The empirical risk, or average loss on a sample, which [[erm]] minimizes.
    - symbol: $\nabla f$
      meaning: The [[gradient]] of the function $f$.
    - symbol: $\eta$
      meaning: The [[learnrate]].
    - symbol: $t$
      meaning: The number of a step, as in the weights $w_t$ of [[gd]].
    - symbol: $B$
      meaning: The size of a mini-batch in [[stochGD]].
    - symbol: $\lambda$
      meaning: The strength of [[regularization]]. In linear algebra, an [[eigenvalue]].
    - symbol: $\kappa$
      meaning: The condition number, which limits the speed of [[gd]].

- topic: Probability
  symbols:
    - symbol: $P(A)$
      meaning: The probability of the event $A$.
    - symbol: $P(A \mid B)$
      meaning: The [[condprob]] of $A$ given $B$.
    - symbol: $p(x)$
      meaning: The density of a [[probdist]] at $x$.
    - symbol: $\E$
      meaning: The [[expectation]].
    - symbol: $\operatorname{Var}$
      meaning: The [[variance]].
    - symbol: $\mu$
      meaning: A [[expectation|mean]].
    - symbol: $\sigma$
      meaning: A standard deviation, which is the square root of the [[variance]] $\sigma^2$.
    - symbol: $\Sigma$
      meaning: A [[covariance]] matrix.
    - symbol: $\Phi$
      meaning: The distribution function of the standard [[gaussian]].

- topic: Vectors and functions
  symbols:
    - symbol: $X^\top$
      meaning: The transpose of $X$, whose rows are the columns of $X$.
    - symbol: $w^\top x$
      meaning: The inner product $w_1 x_1 + \dots + w_d x_d$, as in the equation of a [[hyperplane]].
    - symbol: $\norm{x}$
      meaning: The Euclidean [[vectornorm]], or length, of the vector $x$.
    - symbol: $I$
      meaning: The identity matrix.
    - symbol: $\sign z$
      meaning: The sign of $z$, which is $+1$ for a positive number and $-1$ for a negative one.
    - symbol: $\ln$
      meaning: The natural logarithm.
    - symbol: $\log_2$
      meaning: The logarithm to base 2, which measures [[entropy]] in bits.

- topic: Reinforcement learning
  symbols:
    - symbol: $s$
      meaning: A state of a [[mdp]].
    - symbol: $a$
      meaning: An action, such as the choice of an arm of a [[bandit]].
    - symbol: $r$
      meaning: A reward in [[rl]].
    - symbol: $\gamma$
      meaning: The discount, by which a reward counts less for each step of delay in a [[mdp]].
    - symbol: $\pi$
      meaning: A policy, which chooses an action in each state, as in [[rl]].
    - symbol: $V(s)$
      meaning: The value of a state, which [[valueiteration]] computes.
    - symbol: $Q(s, a)$
      meaning: The value of taking the action $a$ in the state $s$, which [[qlearning]] estimates.
