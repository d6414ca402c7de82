title: Learning without labels
introduction: >
  Find groups in data that nobody has labelled, and describe each point with fewer numbers. You need
  distances between vectors, the [[gaussian]] and, at the end, [[eigenvalue|eigenvalues]].
terms: [unsupervised, clustering, kmeans, hierclust, gmm, em, curse, dimred, pca]
