title: Learning to act
introduction: >
  No one tells the learner the right answer, and it only sees rewards. Start with one repeated choice,
  add states, plan with known rules, and end with a robot that learns without them. You need expected
  values and conditional probabilities.
terms: [rl, bandit, mdp, valueiteration, qlearning]
