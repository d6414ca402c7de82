title: Measuring and choosing a model
introduction: >
  One number rarely says whether a model is good. Learn the usual scores for a classifier and for a
  regression, what each of them hides, and how to decide what to try next. You need means, variances,
  a little probability, [[overfitting]] and [[validation]].
terms: [confmat, precision, recall, fscore, roc, calibration, mse, rsquared, biasvariance, learningcurve, hyperparameter]
