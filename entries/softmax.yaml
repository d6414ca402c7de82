# yaml-language-server: $schema=../entry.schema.json
name: softmax function
synonyms: [softmax]
topic: Neural networks
abstract: A function that turns a list of scores into positive numbers that sum to one.
description: |
  A classifier for $K$ classes often computes one score for each class. These scores $z_1, \dots, z_K$,
  called **logits**, can be any real numbers. To make a [[probdist]] of them, exponentiate each and divide
  by the total [@Goodfellow2016, Sec. 6.2]:

  $$\operatorname{softmax}(z)_j = \frac{e^{z_j}}{\sum_{c=1}^K e^{z_c}}.$$

  A higher score gets a higher probability. Only differences matter: [adding the same number to every
  score changes nothing]{check="changes no probability"}. [With two classes, the first probability is
  the sigmoid of $z_1 - z_2$]{check="sigmoid of the difference"}, as in [[logreg]].

  Dividing the scores by a **softmax temperature** $T > 0$ first sets how decided the result is. A high temperature
  moves all probabilities towards $1/K$.

  ![Four scores and their probabilities. The best class gets {{ softmax.p[0]:.2f }}.](softmax-files/softmax.png)

  The usual loss is the [[crossentropy]], here minus the logarithm of the true class's probability. [Its
  gradient with respect to the scores is the vector of probabilities minus the label's
  [[onehot]]]{check="minus the one-hot label"}.

  SciPy has `scipy.special.softmax`. In scikit-learn, `LogisticRegression` and `MLPClassifier` use the
  function for three or more classes.

  > [!EXERCISE]
  > Lower the temperature to 0.1. What happens to the probabilities, and can any temperature change
  > which class wins?

  > [!ANSWER]
  > Class A gets 1.00, to two decimals: the soft maximum has almost become a hard one. The winner never
  > changes, since dividing by a positive number keeps the order of the scores.

  ## What goes wrong

  - $e^{1000}$ overflows in ordinary floating-point numbers. Subtract the largest score first.
  - Some libraries' loss functions expect logits, and apply the softmax themselves. Given probabilities,
    they apply it a second time, without an error message.
  - The outputs sum to one even for an input that belongs to none of the classes. A value of 0.99 need
    not be right 99 times in 100, so check the [[calibration]].
see_also: [logreg, activation, attention]
demos:
  - script: softmax.py
    title: From scores to probabilities
