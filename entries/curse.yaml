# yaml-language-server: $schema=../entry.schema.json
name: curse of dimensionality
topic: Unsupervised learning
abstract: The difficulty that, as features are added, a fixed number of data points covers the space ever more thinly.
description: |
  Cut the range of each feature into ten parts. One feature gives 10 cells, two give 100, and $d$ give $10^d$.
  With twelve features, a million [[data points]] can occupy at most one cell in a million. If the points are
  spread over all of this space, methods that predict from nearby points, such as [[knn]], rarely find one that is
  really near [@Hastie2009, Sec. 2.5].

  ## Three effects

  Take points that are spread uniformly over a cube with sides of length 1.

  **Neighbourhoods are wide.** A smaller cube that holds the share $q$ of the volume has the side

  $$q^{1/d}.$$

  For 1% of the volume, that is 0.1 with two features, but 0.95 with a hundred.

  **Most points are near the surface.** [The expected share within 0.05 of a face is
  $1 - 0.9^d$]{check="the share near a face"}, which is 88% for $d = 20$.

  **Distances become alike.** [Their [[variance|standard deviation]], divided by their mean, falls about like
  $1/\sqrt{d}$]{check="the relative spread falls"}. In the demo it goes from {{ curse.spread[0]:.2f }} with 2
  features to {{ curse.spread[2]:.2f }} with 200. This is called **distance concentration**.

  ![Distances between random points in a cube. With 200 features, almost all are within 10% of their mean.](curse-files/curse.png)

  > [!EXERCISE]
  > Set `DIMENSIONS = [2, 20, 2000]`. By what factor does the last peak get narrower?

  > [!ANSWER]
  > By about $\sqrt{10} \approx 3.2$. The relative spread falls from 0.042 to 0.013.

  ## What goes wrong

  - More features can make a model worse. In the demo, the first feature alone decides the class, and
    [useless features raise the nearest neighbour's error]{check="useless features raise"}, from
    {{ curse.error[0]:.0% }} with $d = 2$ to {{ curse.error[2]:.0% }} with $d = 200$.
  - A [[clustering]] or a Gaussian [[kernel]] that relies on these distances suffers in the same way.
  - Counting features can overstate the danger. Real data often lie near a surface of few dimensions, which
    [[dimred]] tries to find. A strong assumption, such as the few useful features of the [[lasso]], also helps if it holds.
see_also: [overfitting, vectornorm]
demos:
  - script: curse.py
    title: Everything is far from everything
