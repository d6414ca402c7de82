title: Beyond straight lines
introduction: >
  Many patterns are not straight. Predict from neighbours and from probabilities, restrain a linear
  fit and then bend it with a kernel, and combine trees into forests and boosted sums. You need
  [[linreg]], [[overfitting]], [[bayesrule]] and the [[bootstrap]].
terms: [knn, naivebayes, ridge, lasso, kernel, decisiontree, gini, bagging, randomforest, boosting]
