name: gradiente
plural: gradientes
topic: Optimización
abstract: El vector de las derivadas parciales de una función. Apunta en la dirección en que la función crece más deprisa.
description: |
  El gradiente de una función diferenciable $f \colon \R^d \to \R$ es el vector de sus derivadas
  parciales:

  $$\nabla f(w) = \left( \frac{\partial f}{\partial w_1}, \dots, \frac{\partial f}{\partial w_d} \right).$$

  Predice el efecto de un pequeño desplazamiento $u$, mediante
  $f(w + u) \approx f(w) + \nabla f(w)^\top u$. Entre los desplazamientos de igual longitud, el producto
  escalar es máximo para el que sigue al gradiente. Así pues, el gradiente apunta hacia la subida más
  empinada, y su longitud es la pendiente en esa dirección. El [[gd]] avanza en sentido contrario.

  ## Un ejemplo

  La función $f(w) = e^{w_1/2} + w_1 w_2 + 2 w_2^2$ tiene el gradiente
  $(e^{w_1/2}/2 + w_2,\; w_1 + 4 w_2)$. En $(1, 0.2)$ vale
  $({{ gradient.g1:.3f }}, {{ gradient.g2:.3f }})$, que forma un ángulo de {{ gradient.angle:.1f }}° con el
  primer eje. Una búsqueda entre 3600 direcciones encuentra la subida más empinada a
  {{ gradient.steepest:.1f }}°.

  ## Qué puede fallar

  Los gradientes calculados a mano pierden a menudo un signo o un factor. Conviene comprobar cada
  componente con una *diferencia central*, donde $e_j$ es el $j$-ésimo vector unitario
  [@Nocedal2006, sec. 8.1]:

  $$\frac{\partial f}{\partial w_j} \approx \frac{f(w + \varepsilon e_j) - f(w - \varepsilon e_j)}{2\varepsilon}.$$

  El error de esta fórmula decrece como $\varepsilon^2$, hasta que domina el redondeo. En doble
  precisión, con valores cercanos a 1, conviene un $\varepsilon$ próximo a $10^{-5}$.
claims:
  - text: El gradiente apunta en la dirección de la subida más empinada.
    check: points along the steepest rise
  - text: Su longitud es la pendiente en esa dirección.
    check: its length is the slope
  - text: El error de una diferencia central decrece como $\varepsilon^2$.
    check: a hundredth of the error
  - text: Un paso de $10^{-13}$ es mucho menos exacto que uno de $10^{-5}$.
    check: far worse than
