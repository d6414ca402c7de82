# yaml-language-server: $schema=../entry.schema.json
name: mean squared error
synonyms: [MSE]
topic: Evaluation
abstract: The average of the squared differences between predictions and labels.
description: |
  When the [[label]] is a number, such as a price, a prediction is rarely exactly right. To measure how far
  off it is, square each error and take the mean:

  $$\mathrm{MSE} = \frac{1}{n} \sum_{i=1}^n (y_i - \hat y_i)^2.$$

  Squaring keeps errors of opposite signs from cancelling. It also makes one error of 10 cost as much as a
  hundred errors of 1. [[linreg|Linear regression]] minimizes the MSE on its [[trainset]].

  If the labels are in euros, the MSE is in euros squared. Its square root, the
  **root mean squared error** or **RMSE**, is in euros again.
  The **mean absolute error**, or MAE, averages $|y_i - \hat y_i|$ instead, and is never larger than the RMSE.
  In scikit-learn these are `mean_squared_error`, `root_mean_squared_error` and `mean_absolute_error`.

  ## What it rewards

  Suppose that you must predict one constant $c$ for all points. With the labels' mean $\bar y$,

  $$\frac{1}{n} \sum_{i=1}^n (y_i - c)^2 = \frac{1}{n} \sum_{i=1}^n (y_i - \bar y)^2 + (\bar y - c)^2.$$

  So the best constant is the mean, and its MSE is the labels' [[variance]]. The MAE is smallest at a
  median instead. In the same way, the prediction with the least expected squared error at $x$ is the
  conditional mean $\E[y \mid x]$.

  > [!EXERCISE]
  > One model's errors are 2, 2, 2 and 2. Another's are 0, 0, 0 and 6. Which is better?

  > [!ANSWER]
  > The first has the lower MSE, 4 against 9. The second has the lower MAE, 1.5 against 2. Choose the
  > measure by how much a large error hurts.

  ## What goes wrong

  - One [[outlier]] can make up most of the sum. Look at the individual errors too.
  - An MSE means little without a scale. The [[rsquared]] compares it with that of the best constant.
  - The MSE on the training set is usually too low. Report it on a [[testset]].
  - The mean can be a value that never occurs. If half of the cars turn left and half turn right, equally
    sharply, the steering angle with the least MSE is straight ahead.
see_also: [lossfunc, biasvariance, mle]
