name: función convexa
plural: funciones convexas
topic: Optimización
abstract: Una función cuya gráfica nunca queda por encima de una cuerda. Todos sus mínimos locales son globales.
description: |
  Una función $f$ en $\R^d$ es convexa [@Boyd2004, sec. 3.1] si, para cualesquiera $u$ y $v$, y todo
  $t$ entre 0 y 1,

  $$f(tu + (1 - t)v) \le t f(u) + (1 - t) f(v).$$

  ![La función de la izquierda es convexa. La de la derecha no, y un descenso puede atascarse en su valle más alto.](figures/convex.svg)

  Si el [[gradient]] de una función convexa es nulo en un punto, ningún otro punto está más bajo. Por
  eso el [[gd]] no puede quedarse en un valle equivocado.

  [Las [[lossfunc|funciones de pérdida]] cuadrática, logística y de bisagra son convexas en la
  puntuación]{check="stay below every chord"}. Una suma de funciones convexas es convexa, y también lo
  es una función convexa de $w^\top x + b$. Por eso [sus medias en un conjunto de entrenamiento son
  convexas en $w$ y $b$]{check="convex in w and b"}, y la [[linreg|regresión lineal]], la
  [[logreg|regresión logística]] y la [[svm|máquina de vectores de soporte]] son problemas convexos.

  ## Qué puede fallar

  La convexidad no garantiza que exista un mínimo: $e^{-w}$ es convexa y decrece sin fin. Tampoco
  garantiza rapidez.

  Muchos costes útiles carecen de ella. [El error cuadrático de una sigmoide no es
  convexo]{check="rises above some"}, y tampoco lo es el coste de [[kmeans|k-medias]]. En la
  demostración de $k$-medias, {{ kmeans.stuck }} de {{ kmeans.starts }} inicios acaban por encima del
  mínimo verdadero.
