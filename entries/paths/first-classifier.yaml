title: From data to a linear classifier
introduction: >
  Start with a table of measurements, and end with a trained classifier whose answers you can
  explain. You need vectors, derivatives and a little probability, and no machine learning.
terms: [datapoint, featurevec, label, supervised, regression, classification, hypothesis, hyperplane, linclass, decisionboundary, lossfunc, erm, gradient, convex, gd, learnrate, logreg, margin, svm]
