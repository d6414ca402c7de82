# yaml-language-server: $schema=../entry.schema.json
name: convolutional network
synonyms: [convolutional neural network, CNN, ConvNet]
topic: Neural networks
abstract: A neural network whose layers slide small filters over the input, using the same weights at every position.
description: |
  An edge looks the same wherever it lies in a picture, so one detector can serve every place. A
  **convolutional layer** lays a small grid of weights $w$, the **filter**, on each patch of the image $x$,
  and takes the weighted sum [@Goodfellow2016, Ch. 9]:

  $$z_{i,j} = b + \sum_{u} \sum_{v} w_{u,v} \, x_{i+u,\,j+v}.$$

  An [[activation]] follows. Mathematicians call this sum a cross-correlation, and flip the filter for a
  **convolution**. For learnt weights, the difference does not matter.

  ![One filter, applied at every position. It responds where the brightness changes along its direction.](convolution-files/convolution.png)

  The demo's filter is not learnt. At 0°, it subtracts the mean of a patch's left column from that of its
  right column. [It gives 1 in the middle of the square's left side, −1 on the right, and 0 at the top
  and bottom]{check="only the vertical sides"}. It has {{ convolution.weights.size }} weights, where a
  fully connected layer with as many outputs needs {{ convolution.dense:, }}.

  Because all positions share the weights, [shifting the image shifts the
  output]{check="shifts the output"}, apart from effects at the border.

  A real network learns many filters per layer by [[backprop]], and each makes one *channel* of the
  output. Between layers it often shrinks the picture, by **pooling** each block into its maximum or mean,
  or by a **stride** that skips positions. Later units thus see larger parts of the image. scikit-learn has
  no such networks. SciPy computes the sum with `scipy.signal.correlate2d(x, w, mode="valid")`.

  > [!EXERCISE]
  > Turn the filter to 90°. Which sides of the square does it find?

  > [!ANSWER]
  > The top, with 1, and the bottom, with −1. The middles of the vertical sides now give 0. One such
  > filter misses some edges, which is why a layer has many.

  ## What goes wrong

  - Sharing weights handles shifts, but not rotations or changes of size. It helps to train on turned and
    rescaled copies too.
  - A 3 × 3 filter makes the output two pixels narrower and shorter, unless the image is *padded*.
  - Convolution assumes that neighbouring inputs are related. The columns of a table usually have no such order.
see_also: [neuralnet, featuremap, attention]
demos:
  - script: convolution.py
    title: A filter that finds edges
