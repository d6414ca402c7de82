title: Will it work on new data?
introduction: >
  A good score on the training set proves little. See how a fit goes wrong, how to restrain it, and
  how to measure it without fooling yourself. You need means and variances, and to know what a
  [[hypothesis]] and a [[lossfunc]] are.
terms: [trainset, acc, risk, bayesrisk, linreg, featuremap, overfitting, regularization, validation, kfoldcv]
