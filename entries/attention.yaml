# yaml-language-server: $schema=../entry.schema.json
name: attention
synonyms: [attention mechanism]
topic: Neural networks
abstract: A layer that averages a set of vectors, with weights that depend on how well each one's key matches a query.
description: |
  To make sense of "it" in a sentence, a model has to fetch information from another word, and which
  word that is depends on the sentence. Attention is such a look-up, made smooth so that [[backprop]] can
  train it.

  Each item offers a *key* $k_j$ and a *value* $v_j$. A *query* $q$ is compared with each key by an inner
  product. The [[softmax]] turns these scores into weights, and the result is the weighted average of
  the values. With the queries, keys and values as rows of matrices, this is
  **scaled dot-product attention** [@Vaswani2017],

  $$\operatorname{softmax}\left(\frac{Q K^\top}{\sqrt{d}}\right) V,$$

  where $d$ is the number of entries in a key, and the softmax acts on each row. In **self-attention**, all
  three come from the same sequence $X$, through learnt matrices: $Q = X W_Q$, $K = X W_K$ and $V = X W_V$.

  ## Why divide by the root?

  [If all entries of a query and a key are independent, with mean 0 and variance 1, their inner product
  has the variance $d$]{check="variance of an inner product"}. Large differences between scores put
  almost all the weight on one key, and there the softmax passes back almost no [[gradient]]. The
  division brings the [[variance]] back to 1.

  ![Weights in an untrained layer. A row's largest weight averages {{ attention.top_scaled:.2f }} with the scaling, and {{ attention.top_unscaled:.2f }} without.](attention-files/attention.png)

  > [!EXERCISE]
  > Move the number of entries from 1 to 127. Which picture becomes sharper?

  > [!ANSWER]
  > The unscaled one. At 1 the two are equal, and the largest weight averages 0.27. At 127 it averages
  > 0.91 without the scaling, and only 0.32 with it.

  ## What goes wrong

  - Plain self-attention knows nothing of order: [shuffling the inputs only shuffles the
    outputs]{check="only shuffles the outputs"}. A [[transformer]] therefore adds information on positions.
  - A sequence of $n$ items has $n^2$ scores, so long sequences are costly.
  - A large weight does not prove that an item decided the prediction. Its value, and the later layers,
    matter too.
see_also: [transformer, softmax, knn]
demos:
  - script: attention.py
    title: Scaling, shuffling and masking
