name: función convexa
plural: funciones convexas
topic: Optimización
abstract: Una función cuya gráfica nunca queda por encima de una cuerda. Todos sus mínimos locales son globales.
description: |
  Una función $f$ en $\R^d$ es convexa si su gráfica nunca queda por encima de la cuerda que une dos de
  sus puntos [@Boyd2004, sec. 3.1]. Para cualesquiera $u$ y $v$, y todo $t$ entre 0 y 1,

  $$f(tu + (1 - t)v) \le t f(u) + (1 - t) f(v).$$

  ![Una función convexa queda por debajo de cada cuerda. La de la derecha no, y un descenso puede atascarse en su valle más alto.](figures/convex.svg)

  Todo mínimo local de una función convexa es un mínimo global. Si el [[gradient]] es nulo en un punto,
  ningún otro punto está más bajo. Por eso el [[gd]] no puede quedarse en un valle equivocado.

  Las [[lossfunc|funciones de pérdida]] cuadrática, logística y de bisagra son convexas en la
  puntuación. Una suma de funciones convexas es convexa, y también lo es una función convexa de
  $w^\top x + b$. Por eso la [[linreg|regresión lineal]], la [[logreg|regresión logística]] y la
  [[svm|máquina de vectores de soporte]] son problemas convexos en $w$ y $b$.

  ## Qué puede fallar

  La convexidad no garantiza que exista un mínimo: $e^{-w}$ es convexa y decrece sin fin. Tampoco
  garantiza rapidez.

  Muchos costes útiles no son convexos. El error cuadrático de una sigmoide es uno de ellos, y el coste
  de [[kmeans|k-medias]] es otro. En la demostración de $k$-medias, {{ kmeans.stuck }} de
  {{ kmeans.starts }} inicios acaban por encima del mínimo verdadero.
claims:
  - text: Las pérdidas cuadrática, logística y de bisagra quedan por debajo de cada una de 10 000 cuerdas aleatorias.
    check: stay below every chord
  - text: Lo mismo ocurre con sus medias en un conjunto de entrenamiento, como funciones de $w$ y $b$.
    check: convex in w and b
  - text: El error cuadrático de una sigmoide no es convexo.
    check: rises above some
