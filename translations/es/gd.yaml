name: descenso de gradiente
synonyms: [descenso por gradiente, método del máximo descenso]
topic: Optimización
abstract: Un método que minimiza una función dando pasos sucesivos en sentido contrario a su gradiente.
description: |
  Para minimizar $f$, se elige un punto inicial $w_0$ y se actualiza con el [[gradient]]
  [@Boyd2004, sec. 9.3]:

  $$w_{t+1} = w_t - \eta \, \nabla f(w_t).$$

  ![Un descenso por un cuenco cuadrático. Con una tasa $\eta$ baja avanza muy despacio. Por encima de {{ gd.limit:.1f }} sale disparado.](gd-files/gd.png)

  El número $\eta > 0$ es la [[learnrate]]. El gradiente apunta cuesta arriba, así que un paso lo
  bastante corto reduce $f$. El método se detiene cuando el gradiente es casi nulo. En aprendizaje
  automático, $f$ suele ser la [[lossfunc|pérdida]] media en el
  [[trainset|conjunto de entrenamiento]], y $w$ contiene los parámetros de la
  [[hypothesis|hipótesis]].

  ## ¿Con qué rapidez converge?

  Supongamos que el cuenco tiene curvatura $m$ en su dirección más plana y $L$ en la más empinada. Son
  los [[eigenvalue|valores propios]] extremos de su matriz de segundas derivadas. A lo largo de un
  vector propio con curvatura $c$, cada paso multiplica el error por $1 - \eta c$.

  [En un cuenco cuadrático, el descenso converge desde cualquier punto inicial si y solo si
  $\eta < 2/L$]{check="converges exactly for rates below"}. [Juzgada por su peor punto inicial, la
  mejor tasa fija es $2/(L + m)$]{check="the fastest rate"}. [Con esa tasa, cada paso multiplica la
  distancia al mínimo, como mucho, por $(\kappa - 1)/(\kappa + 1)$]{check="each step shrinks the distance"}, donde
  $\kappa = L/m$ es el *número de condición*.

  El cuenco de la figura tiene $\kappa = {{ gd.kappa:.0f }}$. Con la mejor tasa,
  {{ gd.best_rate:.3f }}, el descenso queda a menos de 0.001 del mínimo en {{ gd.steps_best }} pasos.
  Con la tasa 0.02 necesita {{ gd.steps_slow }}.

  > [!EXERCISE]
  > Este cuenco tiene $L = {{ gd.L:.0f }}$. Pon `RATE` en 0.2, que es exactamente $2/L$. ¿El descenso
  > converge o sale disparado?

  > [!ANSWER]
  > Ninguna de las dos cosas. En la dirección más empinada, cada paso multiplica el error por
  > $1 - \eta L = -1$. El error en la dirección más plana se extingue, y el descenso salta entonces
  > para siempre entre dos puntos, cada uno a 0.71 del mínimo.

  ## Qué puede fallar

  - En un valle estrecho, $\kappa$ es grande, y la trayectoria zigzaguea y avanza despacio. Los
    atributos con escalas muy distintas crean esos valles, así que conviene
    [[standardization|estandarizarlos]] antes. El [[momentum|momento]] también ayuda.
  - Si $f$ no es una [[convex]], el descenso puede acabar en un mínimo local que no sea el más bajo.
  - Cada paso lee todo el conjunto de entrenamiento. El [[stochGD]] no lo hace.
