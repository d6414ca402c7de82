name: gradiente
plural: gradientes
topic: Optimización
abstract: El vector de las derivadas parciales de una función. Apunta en la dirección en que la función crece más deprisa.
description: |
  Para una función diferenciable $f \colon \R^d \to \R$, el gradiente es

  $$\nabla f(w) = \left( \frac{\partial f}{\partial w_1}, \dots, \frac{\partial f}{\partial w_d} \right).$$

  El gradiente predice el efecto de un pequeño desplazamiento $u$, mediante
  $f(w + u) \approx f(w) + \nabla f(w)^\top u$. Entre los desplazamientos de igual longitud, el
  producto escalar es máximo para el que sigue al gradiente. Por eso [ninguna dirección es más
  empinada]{check="points along the steepest rise"}, y [la longitud del gradiente es la pendiente en
  esa dirección]{check="its length is the slope"}. El [[gd]] avanza en sentido contrario. En una
  [[neuralnet|red neuronal]], el gradiente se calcula por [[backprop|retropropagación]].

  ## Un ejemplo

  La función $f(w) = e^{w_1/2} + w_1 w_2 + 2 w_2^2$ tiene el gradiente
  $(e^{w_1/2}/2 + w_2,\; w_1 + 4 w_2)$. En $(1, 0.2)$ vale
  $({{ gradient.g[0]:.3f }}, {{ gradient.g[1]:.3f }})$, que forma un ángulo de
  {{ gradient.angle:.1f }}° con el primer eje. Una búsqueda entre 3600 direcciones encuentra la subida
  más empinada a {{ gradient.steepest:.1f }}°.

  ## Qué puede fallar

  Los gradientes calculados a mano pierden a menudo un signo o un factor. Conviene comprobar cada
  componente con una *diferencia central*, donde $e_j$ es el $j$-ésimo vector unitario
  [@Nocedal2006, sec. 8.1]:

  $$\frac{\partial f}{\partial w_j} \approx \frac{f(w + \varepsilon e_j) - f(w - \varepsilon e_j)}{2\varepsilon}.$$

  [Si $f$ es suave, el error de esta fórmula decrece como $\varepsilon^2$]{check="a hundredth of the error"}, hasta que
  domina el redondeo. En doble precisión, con valores cercanos a 1, conviene un $\varepsilon$ próximo
  a $10^{-5}$. [Un paso de $10^{-13}$ es mucho menos exacto]{check="far worse than"}.

  > [!EXERCISE]
  > Comete un desliz típico: en la función `gradient` de la demostración, cambia `4 * w[1]` por
  > `2 * w[1]`. ¿Cómo revelan las diferencias centrales qué componente está mal?

  > [!ANSWER]
  > Solo usan valores de $f$, así que siguen dando $(1.0244, 1.8)$. La fórmula da ahora
  > $(1.0244, 1.4)$. Las primeras componentes coinciden, luego el desliz está en la segunda.
