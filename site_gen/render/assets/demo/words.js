const PLACEHOLDER = /\{(\w+)\}/g; // For example, "{size}".

// Returns one of the site's phrases with its placeholders filled in. "{size} MB" and {size: 3} give "3 MB".
export function fillPlaceholders(phrase, values) {
  return phrase.replace(PLACEHOLDER, (_placeholder, name) => values[name]);
}

// Returns the values of parameters as text, such as "RATE = 0.2, START = 4".
export function formatAssignments(values) {
  const pairs = Object.entries(values).map(([name, label]) => `${name} = ${label}`);
  return pairs.join(", ");
}
