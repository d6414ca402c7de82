name: función convexa
plural: funciones convexas
topic: Optimización
abstract: Una función cuya gráfica nunca queda por encima de una cuerda. Todos sus mínimos locales son globales.
description: |
  Una función $f$ en $\R^d$ es convexa [@Boyd2004, sec. 3.1] si, para cualesquiera $u$ y $v$, y todo
  $\alpha$ entre 0 y 1,

  $$f(\alpha u + (1 - \alpha) v) \le \alpha f(u) + (1 - \alpha) f(v).$$

  ![La función de la izquierda es convexa. La de la derecha no, y un descenso puede atascarse en su valle más alto.](figures/convex.svg)

  Si el [[gradient]] de una función convexa es nulo en un punto, ningún otro punto está más bajo. Por
  eso el [[gd]] no puede quedarse en un valle equivocado.

  [Las [[lossfunc|funciones de pérdida]] cuadrática, logística y de bisagra son convexas en la
  puntuación]{check="stay below every chord"}. Una suma de funciones convexas es convexa, y también lo
  es una función convexa de $w^\top x + b$. Por eso [sus medias en un conjunto de entrenamiento son
  convexas en $w$ y $b$]{check="convex in w and b"}, y la [[linreg|regresión lineal]], la
  [[logreg|regresión logística]] y la [[svm|máquina de vectores de soporte]] son problemas convexos.

  > [!EXERCISE]
  > Limita la pérdida de bisagra a 2, para que ningún punto pueda costar más: en la demostración,
  > sustituye `np.maximum(0, 1 - h)` por `np.clip(1 - h, 0, 2)`. ¿Sigue siendo convexa?

  > [!ANSWER]
  > No. La gráfica queda ahora por encima de unas 3100 de las 10 000 cuerdas. Una función convexa en
  > toda la recta y acotada superiormente es constante, así que ninguna pérdida útil de una puntuación
  > es a la vez convexa y acotada.

  ## Qué puede fallar

  La convexidad no garantiza que exista un mínimo: $e^{-w}$ es convexa y decrece sin fin. Tampoco
  garantiza rapidez.

  Muchos costes útiles carecen de ella. [El error cuadrático de una sigmoide no es
  convexo]{check="rises above some"}, y tampoco lo es el coste de [[kmeans|k-medias]] ni, en general,
  la pérdida de una [[neuralnet|red neuronal]]. En la demostración de $k$-medias, {{ kmeans.stuck }}
  de {{ kmeans.starts }} inicios acaban por encima del mínimo verdadero.
