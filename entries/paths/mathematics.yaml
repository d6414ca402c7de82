title: The mathematics behind the methods
introduction: >
  Learn to describe chance, to estimate from data and say how sure you are, to measure surprise, and
  to take a matrix apart. You need sums, logarithms, derivatives, the idea of an integral and matrix products.
terms: [probdist, expectation, variance, condprob, bayesrule, vectornorm, eigenvalue, covariance, gaussian, clt, confint, bootstrap, mle, mapestimate, entropy, crossentropy, kldiv, svd]
