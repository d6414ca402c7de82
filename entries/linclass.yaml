# yaml-language-server: $schema=../entry.schema.json
name: linear classifier
plural: linear classifiers
topic: Classification
abstract: A classifier that labels a data point by the sign of a weighted sum of its features, plus an offset.
description: |
  The score of a [[featurevec]] $x \in \R^d$ is

  $$h(x) = w^\top x + b.$$

  The classifier predicts the [[label]] $+1$ where the score is positive, and $-1$ elsewhere. The
  weights $w$ say how each feature counts, and the offset $b$ sets the threshold. Its
  [[decisionboundary]] $h(x) = 0$ is a [[hyperplane]]: with two features, a straight line
  [@Bishop2006, Sec. 4.1.1].

  ![The weight vector $w$ stands at a right angle to the boundary and points to the side labelled $+1$.](figures/linclass.svg)

  ## An example

  Does a patch of an aerial photograph show a vineyard? Describe it by its contrast $x_1$ and its
  greenness $x_2$. From {{ linclass.n }} simulated patches, [[logreg]] learns the weights
  ${{ linclass.w[0]:.3f }}$ for contrast and ${{ linclass.w[1]:.3f }}$ for greenness, and the offset
  ${{ linclass.b:.3f }}$. So greener patches are less likely to be vineyards, which have bare soil
  between their rows. Vineyards have more contrast on average, yet that weight is negative too: a
  weight compares patches that are equal in the other feature. The classifier is right on
  {{ linclass.acc:.1% }} of these patches. A constant answer is right on
  {{ linclass.acc_constant:.0% }}. The simulation uses statistics of an orthophoto of the Wachau
  valley ([basemap.at](https://basemap.at), [CC BY
  4.0](https://creativecommons.org/licenses/by/4.0/)).

  ## What the score means

  The score alone does not say how far $x$ is from the boundary. Multiply $w$ and $b$ by 7, and every
  score grows sevenfold while no prediction changes. [The distance is
  $|h(x)| / \norm{w}$]{check="is the distance from the decision boundary"}, which [such rescaling
  leaves as it was]{check="after rescaling"}. One patch has the score {{ linclass.example_score:.2f }}
  and the distance {{ linclass.example_distance:.2f }}. [No change to its features that is shorter
  than this can alter its prediction]{check="no shorter push"}.

  ![The patches and the learned boundary. The shaded disc around the black patch just touches it.](linclass-files/linclass.png)

  > [!EXERCISE]
  > In the demo of the distance, change `factor = 7` to `factor = -7`. What happens to the boundary,
  > the distances and the predictions?

  > [!ANSWER]
  > The boundary and all distances stay as they were, since $h(x) = 0$ at the same points. But every
  > score changes its sign, so all 240 predictions flip. Only a positive factor leaves the classifier
  > the same.

  ## How it is trained

  Counting mistakes gives no [[gradient]] to follow, so training minimizes another [[lossfunc]].
  Logistic regression, the [[perceptron]] and the [[svm]] all learn linear classifiers, each with its
  own loss, and scikit-learn's `SGDClassifier` offers all three. The squared error
  $(y - \sigma(h(x)))^2$, with the sigmoid $\sigma(z) = 1/(1 + e^{-z})$ and the labels 0 and 1,
  can work too, although it is
  not [[convex|convex]] in $w$. [On two [[gaussian|Gaussian]] classes it comes within half a
  percentage point of the best possible [[acc]]]{check="within 0.005 of the best possible"}, with
  {{ linclass_mse.acc:.1% }} against {{ linclass_mse.best:.1% }}.

  ## What goes wrong

  - The boundary is flat. If one class surrounds the other, no weights separate them, and you need a
    [[featuremap]].
  - The labels must suit the loss. A sigmoid lies between 0 and 1, so its squared error needs the
    labels 0 and 1. [With $\pm 1$ and two classes of equal size, the loss stalls above
    $1/2$]{check="stalls above 1/2"}, at
    {{ linclass_mse.loss_stalled:.3f }} instead of {{ linclass_mse.loss_good:.3f }}, and the accuracy
    drops to {{ linclass_mse.acc_signs:.1% }}.
  - [The derivative of $y - \sigma$ is $-\sigma(1 - \sigma)$]{check="matches finite differences"}.
    [Drop that minus sign, and [[gd]] climbs the loss]{check="the loss rises"}.
see_also: [logreg, perceptron, svm, margin, softmax]
demos:
  - script: linclass.py
    title: The distance from the boundary
  - script: linclass_mse.py
    title: Training with squared error, and two mistakes
