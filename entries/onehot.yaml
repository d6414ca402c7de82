# yaml-language-server: $schema=../entry.schema.json
name: one-hot encoding
synonyms: [one-of-K encoding]
topic: Data
abstract: Representing a category by a vector that has a 1 in that category's place and 0 everywhere else.
description: |
  Most models need numbers, but the values of a **categorical feature**, such as the kind of a drink, are
  categories. One-hot encoding gives each category its own entry in the [[featurevec]], a **dummy variable**:

  $$x_j = \begin{cases} 1 & \text{if the data point is in category } j, \\ 0 & \text{otherwise.} \end{cases}$$

  With the categories cocoa, juice, milk and tea, juice becomes $(0, 1, 0, 0)$. In scikit-learn this is
  `OneHotEncoder`. Class [[labels]] are often written in the same way for the [[crossentropy]].

  ## Why not number them?

  The codes 0, 1, 2 and 3 would tell a linear model that juice lies halfway between cocoa and milk.
  One-hot vectors have no order, and any two different ones are equally far apart. Each category gets
  its own weight. With no other features, [the least-squares fit predicts each category's mean
  label]{check="predicts each category's mean"}.

  ![Prices of four drinks. A fit to the codes has to be a straight line, while the one-hot fit has a level for each drink.](onehot-files/onehot.png)

  In the demo, [[linreg]] has a [[mse]] on its [[trainset]] of {{ onehot.mse_code:.2f }} with codes, and
  {{ onehot.mse_onehot:.2f }} with one-hot vectors.

  > [!EXERCISE]
  > Change the line `ORDER` so that the codes fit about as well as the one-hot vectors. Would that be
  > possible whatever the prices were?

  > [!ANSWER]
  > With milk, tea, cocoa and juice, both errors are 0.07. That works because these typical prices rise in
  > equal steps. With unequal steps, no order puts them on a straight line.

  ## What goes wrong

  - The columns add up to 1, which duplicates the offset, so least squares has no unique weights.
    [Dropping any one column leaves its predictions unchanged]{check="dropping any one column"} and
    removes the duplication. [[ridge|Ridge regression]] also makes the weights unique.
  - Thousands of postcodes give thousands of columns, many with few data points. That invites
    [[overfitting]], so merge rare categories.
  - New data may bring an unknown category. With `handle_unknown="ignore"`, it becomes all zeros.
see_also: [featuremap, standardization]
demos:
  - script: onehot.py
    title: Four drinks that have no order
