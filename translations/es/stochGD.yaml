name: descenso de gradiente estocástico
synonyms: [SGD]
topic: Optimización
abstract: Un descenso de gradiente en el que cada paso usa un punto de datos al azar, o unos pocos, en lugar de todo el conjunto de entrenamiento.
description: |
  Sea $f = \frac{1}{n} \sum_i f_i$ una media de pérdidas. Se extrae un [[datapoint|punto de datos]]
  $i$ y se sigue el [[gradient]] de su término [@Shalev2014, sec. 14.3]:

  $$w_{t+1} = w_t - \eta_t \, \nabla f_i(w_t).$$

  [En promedio, este es el paso del [[gd]]]{check="average to the full gradient"}, con $1/n$ de su
  coste. [Promediar sobre un *minilote* de $B$ extracciones independientes divide la
  [[variance|varianza]] del paso entre $B$]{check="divides the variance"}. Una pasada por el
  [[trainset|conjunto de entrenamiento]] es una [[epoch|época]]. En scikit-learn, `SGDRegressor` y
  `SGDClassifier` entrenan así modelos lineales.

  ## Qué puede fallar

  Los gradientes individuales no suelen anularse en el mínimo. Solo se anula su media. Por eso, con
  una [[learnrate]] constante, $w$ no deja de oscilar a su alrededor.

  Tomemos $f_i(w) = (w - y_i)^2/2$, donde los $y_i$ tienen varianza $\sigma^2$, y una tasa
  $0 < \eta < 2$. [La distancia
  cuadrática media al mínimo se estabiliza en
  $\sigma^2 \eta / (2 - \eta)$]{check="stalls at the predicted error"}. Con
  $\sigma^2 = {{ stochGD.variance:.3f }}$, la demostración mide {{ stochGD.measured[0.2]:.4f }} para
  $\eta = 0.2$, y {{ stochGD.measured[0.02]:.4f }} para $\eta = 0.02$. La tasa menor se acerca más,
  pero tarda más en llegar.

  ![Cada tasa constante se estanca en su propio nivel. La tasa decreciente $1/t$ no.](stochGD-files/stochGD.png)

  El remedio es dejar que la tasa disminuya, aunque no demasiado deprisa. Las condiciones clásicas son
  $\sum_t \eta_t = \infty$ y $\sum_t \eta_t^2 < \infty$ [@Robbins1951]. [Con $\eta_t = 1/t$, el error
  de la demostración decrece como $1/t$]{check="falls like 1/t"}, hasta
  {{ stochGD.shrinking[-1]:.4f }} tras 2000 pasos.

  > [!EXERCISE]
  > Haz que la tasa disminuya más deprisa: en la demostración, cambia `descend(1 / t)` por
  > `descend(0.5 / t**2)`. ¿Baja también más deprisa el error?

  > [!ANSWER]
  > No, se estanca en torno a 1.3, muy por encima de las dos tasas constantes. Estas tasas tienen una
  > suma finita, lo que incumple la primera condición. Los pasos se extinguen cuando $w$ solo ha
  > recorrido unos dos tercios del camino hasta el mínimo.
