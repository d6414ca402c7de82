title: Preparing data
introduction: >
  Real tables have words, gaps, errors and mixed units. Set a test set aside, turn the rest into
  numbers that a model can use, and see how a careless step can fake a good score. You need means and
  standard deviations.
terms: [testset, onehot, outlier, imputation, standardization, imbalance, leakage]
