name: tasa de aprendizaje
plural: tasas de aprendizaje
synonyms: [tamaño de paso]
topic: Optimización
abstract: El factor por el que el descenso de gradiente multiplica el gradiente para obtener su paso.
description: |
  La tasa $\eta$ de la actualización $w \leftarrow w - \eta \nabla f(w)$ del [[gd]] es un
  *hiperparámetro*: se fija de antemano, y el descenso no lo aprende.

  ![Ocho pasos en la parábola $f(w) = w^2$. ¿Qué tasa llega en un solo paso, y cuál es la primera que diverge?](learnrate-files/learnrate.png)

  El [[gradient]] solo describe $f$ cerca de $w$. La tasa de aprendizaje dice hasta dónde fiarse de
  él. [Para $f(w) = w^2$, un paso multiplica $w$ por $1 - 2\eta$]{check="each step multiplies"}:

  | $\eta$ | $w$ en tres pasos desde 1 | resultado |
  |---|---|---|
  | 0.01 | {{ learnrate.crawls }} | avanza muy despacio |
  | 0.5 | {{ learnrate.arrives }} | llega de inmediato |
  | 0.9 | {{ learnrate.overshoots }} | se pasa, pero converge |
  | 1.1 | {{ learnrate.diverges }} | diverge |

  En la práctica se prueban tasas que difieren en un factor de 3 o de 10, y se dibuja la
  [[lossfunc|pérdida]] en función del paso. Se toma una tasa algo menor que la mayor con la que la
  pérdida baja sin altibajos. Una *búsqueda lineal*, en cambio, elige una tasa nueva en cada paso
  [@Boyd2004, sec. 9.2].

  ## Qué puede fallar

  La mejor tasa puede estar justo por debajo de una que diverge. En la demostración del descenso de
  gradiente, {{ gd.best_rate:.3f }} es la más rápida, y cualquiera mayor que {{ gd.limit:.1f }}
  diverge. Además, una tasa deja de servir cuando cambia la escala. [Sumar la pérdida de $m$ puntos en
  vez de promediarla hace cada paso $m$ veces más largo]{check="m times as long"}.
