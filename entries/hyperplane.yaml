# yaml-language-server: $schema=../entry.schema.json
name: hyperplane
plural: hyperplanes
topic: Classification
abstract: The points that satisfy one linear equation, such as a line in the plane or a plane in space.
description: |
  In $\R^d$, the equation of a hyperplane is

  $$w^\top x + b = 0,$$

  for some vector $w \ne 0$ and some number $b$ [@Boyd2004, Sec. 2.2.1]. Its solutions $x$ form a flat
  set of $d - 1$ dimensions.

  The *normal vector* $w$ stands at a right angle to it, so [the shortest way from the hyperplane to
  any point runs along $w$]{check="runs along w"}. The hyperplane cuts $\R^d$ into two *half-spaces*,
  and $w^\top x + b$ is positive in the one that $w$ points to. A [[linclass]] gives each half-space
  one [[label]].

  ## The distance of a point

  [The signed distance of $x$ from the hyperplane is
  $(w^\top x + b) / \norm{w}$]{check="the distance and the side"}. Take the line
  $3x_1 + 4x_2 - 5 = 0$, whose $w$ has the [[vectornorm]] $\norm{w} = 5$. The point $(3, 4)$ lies at
  the distance $(9 + 16 - 5)/5 = 4$.

  > [!EXERCISE]
  > Which offset $b$ makes the line pass through $(3, 4)$, and how far from it is the origin then?
  > Change the line `b = -5.0` of the demo to test your answer.

  > [!ANSWER]
  > It takes $b = -25$, since $9 + 16 - 25 = 0$. The line shifts without turning. The signed distance
  > of the origin is $b / \norm{w} = -5$, so it lies 5 away, on the side that $w$ points away from.

  ## What goes wrong

  A hyperplane does not determine its $w$ and $b$. [Doubling both changes no
  distance]{check="doubling w and b"}, and $6x_1 + 8x_2 - 10 = 0$ is the same line. So divide by
  $\norm{w}$ before you compare the scores of two classifiers. And do not leave out $b$ by accident:
  without it, the hyperplane has to pass through the origin.
see_also: [decisionboundary, margin]
demos:
  - script: hyperplane.py
    title: The distance from a line, by formula and by search
