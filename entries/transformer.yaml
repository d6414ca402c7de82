# yaml-language-server: $schema=../entry.schema.json
name: transformer
synonyms: [transformer network]
topic: Neural networks
abstract: A neural network for sequences that alternates attention between positions with a small network applied at each position.
description: |
  A transformer first cuts its input into *tokens*, such as pieces of words, and looks up a learnt vector
  for each, its *embedding*. These vectors, the rows of $X$, pass through a stack of blocks
  [@Vaswani2017]. In a common form, each block makes two updates:

  $$X \leftarrow X + \operatorname{Attention}(\operatorname{Norm}(X)), \qquad X \leftarrow X + \operatorname{MLP}(\operatorname{Norm}(X)).$$

  - [[attention|Attention]] moves information between tokens. Several *heads* run side by side, each
    with weights of its own, and their outputs are combined.
  - The MLP is a small [[neuralnet]], applied to each token separately.
  - *Layer normalization* gives the entries of each token's vector the mean 0 and the variance 1, and then
    applies a learnt scale and offset.
  - Adding each result to $X$ is a *residual connection*, which guards against a [[vanishing]].

  ![The weights of one untrained head, with and without the scaling of its scores. Each row shows where one token looks.](attention-files/attention.png)

  [Without a mask, self-attention treats shuffled tokens alike, and only shuffles its
  outputs]{check="only shuffles the outputs"}. So the model is told the positions, for instance by adding
  a **positional encoding**, one vector for each place, to the embeddings.

  ## Predicting the next token

  A transformer that writes text ends in a [[softmax]] over all possible tokens, and is trained with the
  [[crossentropy]] of the token that really comes next. A **causal mask** sets the attention scores of later
  positions to $-\infty$. [Then changing later tokens leaves the earlier outputs
  unchanged]{check="earlier outputs stay the same"}, so one pass can train all positions. To write, the
  model draws a token, appends it, and repeats.

  > [!EXERCISE]
  > In the demo, set `positions = rng.normal(size=X.shape)`. Which check fails, and why is that welcome?

  > [!ANSWER]
  > The check on shuffling. A token's output now depends on where it stands, so "dog bites man" can differ
  > from "man bites dog".

  ## What goes wrong

  - Without the mask, a next-token model can copy the answer from its input. This is [[leakage]].
  - The work of full attention grows with the square of the sequence's length.
  - A likely continuation need not be a true one.
see_also: [attention, neuralnet, convolution]
demos:
  - script: attention.py
    title: Scaling, shuffling and masking
