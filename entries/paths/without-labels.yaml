title: Learning without labels
introduction: >
  Find groups in data that nobody has labelled, and describe each point with fewer numbers. You need
  distances between vectors, and the normal distribution.
terms: [unsupervised, clustering, kmeans, hierclust, gmm, em, curse, dimred, pca]
