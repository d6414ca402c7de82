name: descenso de gradiente
synonyms: [descenso por gradiente, método del máximo descenso]
topic: Optimización
abstract: Un método que minimiza una función dando pasos sucesivos en sentido contrario a su gradiente.
description: |
  El descenso de gradiente minimiza una función $f$ dando pasos sucesivos en sentido contrario a su
  [[gradient]] [@Boyd2004, sec. 9.3]. A partir de un punto inicial $w_0$,

  $$w_{t+1} = w_t - \eta \, \nabla f(w_t).$$

  El número $\eta > 0$ es la [[learnrate]]. El gradiente apunta cuesta arriba, así que un paso lo
  bastante corto reduce $f$. El método se detiene cuando el gradiente es casi nulo. En aprendizaje
  automático, $f$ suele ser la [[lossfunc|pérdida]] media en el [[trainset|conjunto de entrenamiento]],
  y $w$ contiene los parámetros de la [[hypothesis|hipótesis]].

  ## ¿Con qué rapidez converge?

  Tomemos un cuenco cuadrático con curvatura $\mu$ en su dirección más plana y $L$ en la más empinada.
  Son los valores propios extremos de su matriz de segundas derivadas. A lo largo de un vector propio
  con curvatura $c$, cada paso multiplica el error por $1 - \eta c$.

  Por tanto, el descenso converge desde cualquier punto inicial si y solo si $\eta < 2/L$. Juzgada por
  su peor punto inicial, la mejor tasa fija es $2/(L + \mu)$. En cada paso multiplica la distancia al
  mínimo por $(\kappa - 1)/(\kappa + 1)$, donde $\kappa = L/\mu$ es el *número de condición*.

  El cuenco de la demostración tiene $\kappa = {{ gd.kappa:.0f }}$. Con la mejor tasa,
  {{ gd.best_rate:.3f }}, el descenso queda a menos de 0.001 del mínimo en {{ gd.steps_best }} pasos. Con
  la tasa 0.02 necesita {{ gd.steps_slow }}. Por encima de {{ gd.limit:.1f }} diverge.

  ## Qué puede fallar

  - En un valle estrecho, $\kappa$ es grande, y la trayectoria zigzaguea y avanza despacio. Los
    atributos con escalas muy distintas crean esos valles, así que conviene estandarizar antes el
    [[featurevec|vector de atributos]].
  - Si $f$ no es una [[convex]], el descenso puede acabar en un mínimo local que no sea el más bajo.
  - Cada paso lee todo el conjunto de entrenamiento. El [[stochGD]] no lo hace.
claims:
  - text: En un cuenco cuadrático, el descenso de gradiente converge si $\eta < 2/L$ y diverge con tasas mayores.
    check: converges exactly for rates below
  - text: Desde su peor punto inicial, la tasa fija más rápida es $2/(L + \mu)$.
    check: the fastest rate
  - text: Con esa tasa, cada paso multiplica la distancia al mínimo por $(\kappa - 1)/(\kappa + 1)$.
    check: each step shrinks the distance
