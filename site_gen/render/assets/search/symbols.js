// Finds symbols by their characters and their TeX. Their names and meanings are searched like those of any page.

const TOKEN = /\\[a-zA-Z]+|[^\s{}$\p{Cf}\p{Variation_Selector}]/gu;
const SPACING = /\\[,;:! ()]|\\(left|right|[bB]igg?[lr]?|q?quad)(?![a-zA-Z])/g;
const OPERATOR = /\\operatorname\*?\{([^{}]+)\}/g;
const ITALIC = /[ℎ𝐴-𝑧𝛢-𝜛]/gu; // A browser may copy a variable as one of these letters.
const OLD_FONT = /\\(bf|cal|rm)(?![a-zA-Z])/g;
const FONT = / \\(math[a-z]+|text)(?= )/g;
// A browser copies an accent after its letter, and Unicode has a combining and a spacing form of each.
const ACCENTS = { hat: "[\u0302ˆ]", tilde: "[\u0303˜]", bar: "[\u0304\u0305¯‾]" };
const SAME = {
  "\\widehat": "\\hat",
  "\\widetilde": "\\tilde",
  "\\overline": "\\bar",
  "\\top": "T",
  "\\intercal": "T",
  "⊤": "T",
  ᵀ: "^ T",
  "\\varphi": "\\phi",
  "\\varepsilon": "\\epsilon",
  ϕ: "φ",
  ϵ: "ε",
  "≔": ": =",
  "∶": ":",
  "−": "-",
  "∣": "|",
  "∥": "‖",
  "\\coloneqq": ": =",
  "\\leq": "\\le",
  "\\geq": "\\ge",
  "\\neq": "\\ne",
  "\\rightarrow": "\\to",
  "\\bm": "\\mathbf",
  "\\boldsymbol": "\\mathbf",
};

// Returns whether a query is ordinary words, rather than a sign, a letter in a mathematical font or a lone φ or ĥ.
export function isOrdinary(typed) {
  const hasOnlyWords = /^[\p{L}\p{N}\s'’-]*$/u.test(typed);
  const isLoneLetter = /^[^ -~]$/u.test(typed);
  return hasOnlyWords && !isLoneLetter && typed === typed.normalize("NFKC");
}

// Returns the characters and commands of a formula, each between spaces, so that \in is no part of \int.
function tokensOf(formula) {
  let upright = formula.replace(ITALIC, (letter) => letter.normalize("NFKC")).replaceAll("||", "‖");
  for (const [command, accent] of Object.entries(ACCENTS)) {
    upright = upright.normalize("NFD").replace(new RegExp(`(\\p{L})\\s*${accent}`, "gu"), `\\${command} $1`);
  }
  const commands = upright
    .replace(SPACING, "")
    .replace(OLD_FONT, "\\math$1")
    .replace(OPERATOR, (_, name) => `\\${name.replaceAll(" ", "")} `);
  const tokens = commands.match(TOKEN) ?? [];
  return ` ${tokens.map((token) => SAME[token] ?? token).join(" ")} `;
}

// R^d may stand for ℝ with an exponent, so this drops the fonts and the signs of scripts.
const loosely = (tokens) => tokens.normalize("NFKC").replace(FONT, "").replace(/[_^] /g, "");

// A^T is the same notation as X^T, so this gives all small letters one name, and all capitals another.
// The letter of an exponent stays.
function shapeOf(tokens) {
  const plain = tokens.normalize("NFKC").replace(FONT, "");
  return plain.replace(/(?<!\^) [a-z](?= )/g, " x").replace(/(?<!\^) [A-Z](?= )/g, " X");
}

function spellingOf(formula) {
  const tokens = tokensOf(formula);
  return { tokens, loose: loosely(tokens), shape: shapeOf(tokens) };
}

// Returns how alike a symbol's spelling and a typed formula are. The loosest match is 1, and none is 0.
function likenessToFormula(own, sought) {
  const share = sought.tokens.length / Math.max(own.tokens.length, sought.tokens.length);
  const endsInCommand = /\\[a-zA-Z]+ $/.test(sought.tokens);
  if (own.tokens.includes(sought.tokens)) return 1.2 + share;
  if (own.loose === sought.loose) return 1.2;
  if (endsInCommand && own.tokens.includes(sought.tokens.trimEnd())) return 1.1 + share / 10;
  if (sought.shape.trim().includes(" ") && own.shape === sought.shape) return 1;
  return 0;
}

// Plain letters may be a whole symbol, or a command without its backslash, such as "argmin".
function likenessToWords(own, sought, command) {
  if (own.tokens === sought.tokens) return 1.5;
  if (own.loose === sought.loose) return 0.7;
  return own.tokens.includes(command) ? 0.5 + command.length / own.tokens.length / 10 : 0;
}

export class Symbols {
  spellings = [];

  add(page) {
    for (const text of page.spellings ?? []) this.spellings.push({ page, ...spellingOf(text) });
  }

  // Returns the symbols that are written as was typed, each with its likeness.
  find(typed) {
    const sought = spellingOf(typed);
    if (!sought.loose.trim()) return [];
    const isFormula = !isOrdinary(typed);
    const command = tokensOf(`\\${typed.replaceAll(" ", "")}`);
    const found = this.spellings.map((own) => ({
      page: own.page,
      likeness: isFormula ? likenessToFormula(own, sought) : likenessToWords(own, sought, command),
    }));
    return found.filter(({ likeness }) => likeness > 0);
  }
}
