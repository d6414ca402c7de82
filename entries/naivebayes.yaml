# yaml-language-server: $schema=../entry.schema.json
name: naive Bayes classifier
plural: naive Bayes classifiers
synonyms: [naive Bayes]
topic: Classification
abstract: A classifier that applies Bayes' rule as if the features were independent within each class.
description: |
  By [[bayesrule]], the probability of a class $y$ for the [[featurevec]] $x$ is proportional to
  $P(y) \, p(x \mid y)$. A joint density of $d$ features is hard to estimate. Naive Bayes assumes that
  they are [[condprob|independent]] once the class is known, and so needs only one feature's density at a time
  [@Hastie2009, Sec. 6.6.3]:

  $$P(y \mid x) \propto P(y) \prod_{j=1}^d p(x_j \mid y).$$

  Here $x_j$ is feature $j$ of $x$. The classifier predicts the class with the largest product.

  To train it, take each class's share of the [[trainset]] as $P(y)$. For a numerical feature, fit a
  [[gaussian]] in each class. This is **Gaussian naive Bayes**, or `GaussianNB` in scikit-learn.
  `BernoulliNB` is for yes-or-no features,
  and `MultinomialNB` for counts of words.

  ## When the assumption is false

  The classifier's *confidence* is the probability that it gives to the class that it predicts.
  [With independent normal features and plenty of data, its confidence matches its
  accuracy]{check="confidence matches accuracy"}. But a feature that repeats another gets counted as
  fresh evidence. In the demo, [correlated features make it overconfident]{check="make it overconfident"}.
  At the correlation {{ naivebayes.CORRELATION }}, it is on average {{ naivebayes.confidence:.0% }} sure,
  and right in {{ naivebayes.accuracy:.0% }} of the cases.

  ![Each dot is a tenth of the test points. The more the features repeat each other, the further the predicted probabilities stray from the diagonal.](naivebayes-files/naivebayes.png)

  A decision needs only the right class to come first. Since the demo's features are all alike, [its
  accuracy stays close to the best possible]{check="within 0.01 of the best rule"} even at the correlation 0.8.

  > [!EXERCISE]
  > Raise the correlation from 0 to 0.8. Do confidence and accuracy move in the same direction?

  > [!ANSWER]
  > No. Both start at about 83%. The [[acc]] falls to about 64%, because the features now say much the
  > same. The confidence rises to about 91%, because their shared noise is counted ten times.

  ## What goes wrong

  - Its probabilities are often too extreme. Test their [[calibration]] before you rely on them.
  - With counted frequencies, a word that never occurred in a class makes that class's whole product
    zero. *Laplace smoothing* adds 1 to every count.
  - A product of many small numbers rounds to zero. Add their logarithms instead.
see_also: [condprob, logreg, gmm]
demos:
  - script: naivebayes.py
    title: Counting the same evidence ten times
