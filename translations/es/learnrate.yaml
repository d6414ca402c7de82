name: tasa de aprendizaje
plural: tasas de aprendizaje
synonyms: [tamaño de paso]
topic: Optimización
abstract: El factor por el que el descenso de gradiente multiplica el gradiente para obtener su paso.
description: |
  La tasa $\eta$ de la actualización $w \leftarrow w - \eta \nabla f(w)$ del [[gd]] es un
  [[hyperparameter|hiperparámetro]]: se fija de antemano, y el descenso no lo aprende.

  ![Ocho pasos en la parábola $f(w) = w^2$. Con una tasa mayor que 0.5, cada paso salta al otro lado del mínimo.](learnrate-files/learnrate.png)

  El [[gradient]] solo describe $f$ cerca de $w$. La tasa de aprendizaje dice hasta dónde fiarse de
  él. [Para $f(w) = w^2$, un paso multiplica $w$ por $1 - 2\eta$]{check="each step multiplies"}:

  | $\eta$ | $w$ en tres pasos desde 1 | resultado |
  |---|---|---|
  | 0.01 | ${{ learnrate.paths[0.01][1]:.2f }},\; {{ learnrate.paths[0.01][2]:.2f }},\; {{ learnrate.paths[0.01][3]:.2f }}$ | avanza muy despacio |
  | 0.5 | ${{ learnrate.paths[0.5][1]:.2f }},\; {{ learnrate.paths[0.5][2]:.2f }},\; {{ learnrate.paths[0.5][3]:.2f }}$ | llega de inmediato |
  | 0.9 | ${{ learnrate.paths[0.9][1]:.2f }},\; {{ learnrate.paths[0.9][2]:.2f }},\; {{ learnrate.paths[0.9][3]:.2f }}$ | se pasa, pero converge |
  | 1.1 | ${{ learnrate.paths[1.1][1]:.2f }},\; {{ learnrate.paths[1.1][2]:.2f }},\; {{ learnrate.paths[1.1][3]:.2f }}$ | diverge |

  En la práctica se prueban tasas que difieren en un factor de 3 o de 10, y se dibuja la
  [[lossfunc|pérdida]] en función del paso. Se toma una tasa algo menor que la mayor con la que la
  pérdida baja sin altibajos. Una *búsqueda lineal*, en cambio, elige una tasa nueva en cada paso
  [@Boyd2004, sec. 9.2].

  > [!EXERCISE]
  > Mueve `RATE` hasta encontrar la tasa con la que el descenso ni se acerca al mínimo ni se aleja de
  > él. ¿Qué hace entonces $w$?

  > [!ANSWER]
  > Con $\eta = 1$ el factor $1 - 2\eta$ vale $-1$, así que $w$ salta entre $1$ y $-1$. La pérdida se
  > queda en 1, aunque $w$ se mueve en cada paso. Una curva de pérdida plana no significa por fuerza
  > que se haya llegado.

  ## Qué puede fallar

  La mejor tasa puede estar justo por debajo de una que diverge. En la demostración del descenso de
  gradiente, {{ gd.best_rate:.3f }} es la más rápida, y cualquiera mayor que {{ gd.limit:.1f }}
  diverge. Además, una tasa deja de servir cuando cambia la escala. [Sumar la pérdida de $n$ puntos en
  vez de promediarla hace que el paso desde un mismo $w$ sea $n$ veces más largo]{check="n times as long"}.
