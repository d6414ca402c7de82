title: From data to a linear classifier
introduction: >
  Start with a table of measurements, and end with a trained classifier whose answers you can
  explain. You need vectors and derivatives, and no machine learning.
terms: [datapoint, featurevec, label, hypothesis, hyperplane, linclass, lossfunc, erm, gradient, gd, logreg, margin, svm]
