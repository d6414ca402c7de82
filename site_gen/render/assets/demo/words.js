// Returns one of the site's phrases with its {placeholders} filled in.
export function filled(phrase, values) {
  return phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

// Returns the values of parameters as text, such as "RATE = 0.2, START = 4".
export function assignments(values) {
  const pairs = Object.entries(values).map(([name, label]) => `${name} = ${label}`);
  return pairs.join(", ");
}
