title: From one unit to a transformer
introduction: >
  Build a network out of weighted sums, find its gradient, and learn how to train it without stalling
  or overfitting. Then meet the layers made for images and for text. You need matrices, the chain rule,
  [[gd]] and [[logreg]].
terms: [perceptron, neuralnet, activation, softmax, backprop, vanishing, stochGD, epoch, momentum, adam, earlystopping, dropout, convolution, attention, transformer]
