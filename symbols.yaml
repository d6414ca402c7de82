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
    - symbol: $x_{ij}$
      meaning: Feature $j$ of the $i$-th data point.
    - symbol: $X$
      meaning: The data matrix, with one row for each data point and one column for each feature.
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
    - symbol: $\hat\theta$
      meaning: An estimate of the parameters, made from data.
    - symbol: $\phi(x)$
      meaning: The new features that a [[featuremap]] computes from $x$.
    - symbol: $k(x, x')$
      meaning: A [[kernel]], evaluated at two feature vectors.
    - symbol: $\sigma(z)$
      meaning: The sigmoid $1/(1 + e^{-z})$ of [[logreg]]. With no argument, $\sigma$ is usually a standard deviation.
    - symbol: $\rho$
      meaning: The [[margin]] of a linear classifier. In statistics, a [[covariance|correlation]].
    - symbol: $W_l$
      meaning: The matrix of weights in layer $l$ of a [[neuralnet]].
    - symbol: $z$
      meaning: A score or weighted sum, before an [[activation]] or the [[softmax]]. In the [[em]], a hidden variable.
    - symbol: $g$
      meaning: An [[activation]].
    - symbol: $Q, K, V$
      meaning: The queries, keys and values of [[attention]], as rows of matrices.
    - symbol: $T$
      meaning: A temperature, which divides the scores in the [[softmax]]. For a [[bandit]], the number of rounds.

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
    - symbol: $\partial f / \partial w_j$
      meaning: A partial derivative, which is the slope of $f$ when only $w_j$ changes.
    - symbol: $\delta_l$
      meaning: The gradient of the loss with respect to the weighted sums of layer $l$, in [[backprop]].
    - symbol: $\eta$
      meaning: The [[learnrate]].
    - symbol: $\beta$
      meaning: The share of the past that [[momentum]] and [[adam]] keep at each step. In the [[fscore]], the weight of recall.
    - symbol: $t$
      meaning: The number of a step, as in the weights $w_t$ of [[gd]].
    - symbol: $B$
      meaning: The size of a mini-batch in [[stochGD]], or the number of samples in the [[bootstrap]] and in [[bagging]].
    - symbol: $\lambda$
      meaning: The strength of [[regularization]]. In linear algebra, an [[eigenvalue]].
    - symbol: $\kappa$
      meaning: The condition number, which limits the speed of [[gd]].
    - symbol: $\varepsilon$
      meaning: A small number, such as a tolerance or the probability of exploring in a [[bandit]]. Also the noise in a label.
    - symbol: $\mathrm{TP}, \mathrm{FP}, \mathrm{FN}, \mathrm{TN}$
      meaning: The numbers of true positives, false positives, false negatives and true negatives in a [[confmat]].

- topic: Probability
  symbols:
    - symbol: $P(A)$
      meaning: The probability of the event $A$. Alone, $P$ and $Q$ name [[probdist|distributions]].
    - symbol: $P(A \mid B)$
      meaning: The [[condprob]] of $A$ given $B$.
    - symbol: $p(x)$
      meaning: The density of a [[probdist]] at $x$. In [[mle]], $p(x \mid \theta)$ can also be a probability.
    - symbol: $\E[x]$
      meaning: The [[expectation]] of the random variable $x$.
    - symbol: $\operatorname{Var}(x)$
      meaning: The [[variance]] of $x$.
    - symbol: $\operatorname{Cov}(x, y)$
      meaning: The [[covariance]] of $x$ and $y$.
    - symbol: $\mu$
      meaning: A [[expectation|mean]].
    - symbol: $\bar x$
      meaning: The average of the values in a sample.
    - symbol: $\sigma$
      meaning: A standard deviation, which is the square root of the [[variance]] $\sigma^2$.
    - symbol: $\Sigma$
      meaning: A [[covariance]] matrix.
    - symbol: $\mathcal{N}(x \mid \mu, \Sigma)$
      meaning: The density at $x$ of the [[gaussian]] with the mean $\mu$ and the covariance matrix $\Sigma$.
    - symbol: $\Phi$
      meaning: The distribution function of the standard [[gaussian]].
    - symbol: $H(P)$
      meaning: The [[entropy]] of the distribution $P$.
    - symbol: $H(P, Q)$
      meaning: The [[crossentropy]] of the model $Q$, when outcomes follow $P$.
    - symbol: $D(P \parallel Q)$
      meaning: The [[kldiv]] of the model $Q$, when outcomes follow $P$.

- topic: Vectors and functions
  symbols:
    - symbol: $X^\top$
      meaning: The transpose of $X$, whose rows are the columns of $X$.
    - symbol: $w^\top x$
      meaning: The inner product $w_1 x_1 + \dots + w_d x_d$, as in the equation of a [[hyperplane]].
    - symbol: $\norm{x}$
      meaning: The Euclidean [[vectornorm]], or length, of the vector $x$.
    - symbol: $\norm{x}_1$
      meaning: The sum of the absolute values of the entries of $x$, which is another [[vectornorm]].
    - symbol: $u \odot v$
      meaning: The product of two vectors, entry by entry.
    - symbol: $I$
      meaning: The identity matrix.
    - symbol: $\Sigma^{-1}, \det \Sigma$
      meaning: The inverse and the determinant of a square matrix.
    - symbol: $\sum_i, \prod_i$
      meaning: The sum and the product over all values of $i$.
    - symbol: $\operatorname*{arg\,max}_\theta f(\theta)$
      meaning: A value of $\theta$ at which $f$ is largest. With $\operatorname{arg\,min}$, one at which it is smallest.
    - symbol: $\propto$
      meaning: Is proportional to.
    - symbol: $\leftarrow$
      meaning: Is replaced by, in a step of an algorithm.
    - symbol: $\exp z$
      meaning: The exponential function $e^z$.
    - symbol: $\sign z$
      meaning: The sign of $z$, which is $+1$ for a positive number and $-1$ for a negative one.
    - symbol: $\ln$
      meaning: The natural logarithm.
    - symbol: $\log_2$
      meaning: The logarithm to base 2, which measures [[entropy]] in bits.

- topic: Reinforcement learning
  symbols:
    - symbol: $s$
      meaning: A state of a [[mdp]]. The next state is $s'$.
    - symbol: $a$
      meaning: An action, such as the choice of an arm of a [[bandit]].
    - symbol: $r$
      meaning: A reward in [[rl]].
    - symbol: $P(s' \mid s, a)$
      meaning: The probability that the action $a$ in the state $s$ of a [[mdp]] leads to the state $s'$.
    - symbol: $\gamma$
      meaning: The discount, by which a reward counts less for each step of delay in a [[mdp]].
    - symbol: $\pi$
      meaning: A policy, which chooses an action in each state, as in [[rl]]. In the density of a [[gaussian]], the number 3.14159…
    - symbol: $V(s)$
      meaning: The value of a state, which [[valueiteration]] computes.
    - symbol: $Q(s, a)$
      meaning: The value of taking the action $a$ in the state $s$, which [[qlearning]] estimates. A star, as in $Q^*$, marks the best possible value.
