# yaml-language-server: $schema=../entry.schema.json
name: maximum likelihood
synonyms: [MLE, maximum likelihood estimation]
topic: Statistics
abstract: A way to fit a model by choosing the parameters under which the observed data are most probable.
description: |
  A model with parameters $\theta$ gives each possible observation a probability, or a density,
  $p(x \mid \theta)$. Fix the data that you saw, and vary $\theta$: this function is the **likelihood**
  [@Wasserman2004, Ch. 9]. For independent [[data points]] it is a product. Its logarithm, the
  **log-likelihood**, is a sum, and peaks at the same place:

  $$\hat\theta = \operatorname*{arg\,max}_\theta \sum_{i=1}^n \ln p(x_i \mid \theta).$$

  A coin that shows heads with probability $\theta$ gives a sequence of $m$ heads and $n - m$ tails the
  likelihood $\theta^m (1 - \theta)^{n - m}$. [It peaks at the share of heads,
  $m/n$]{check="peaks at the share of heads"}.

  ![The likelihood after {{ mle.heads }} heads in {{ mle.N }} tosses peaks at {{ mle.estimate:.2f }}. More tosses tend to make it narrower.](mle-files/mle.png)

  ## Where losses come from

  Maximizing the likelihood is [[erm]] with the *negative log-likelihood* as the [[loss]]. If the
  [[label]] is the prediction plus independent [[gaussian|normal]] noise of a fixed variance, [maximum
  likelihood is least squares]{check="normal noise gives least squares"}, as in [[linreg]]. For class
  labels, the loss is the [[crossentropy]], as in [[logreg]]. scikit-learn's `LinearRegression` finds
  the first of these estimates, while `LogisticRegression` adds a penalty by default.

  > [!EXERCISE]
  > Move the slider to two tosses. What does the fitted model say about tails?

  > [!ANSWER]
  > Both tosses show heads, so the estimate is 1 and tails is declared impossible. Its true
  > probability is 0.3. A [[mapestimate]] can temper such conclusions.

  ## What goes wrong

  - With few data or many parameters, the estimate follows the noise, which is [[overfitting]].
  - A maximum need not exist. In a [[gmm]] with two or more components, one can shrink onto a single
    point and raise the likelihood without limit.
  - The likelihood is not a probability distribution over $\theta$. That takes a prior and
    [[bayesrule]].
  - Long products underflow. [In 64-bit floating point, 2,000 factors of 0.5 multiply to
    zero]{check="rounds to zero"}, so add logarithms.
see_also: [em, kldiv]
demos:
  - script: mle.py
    title: The likeliest coin and the likeliest slope
