// Finds symbols by their characters and their TeX. Their names and meanings are searched like those of any page.

// A command such as \hat, or one visible character other than a brace or a dollar sign.
const TOKEN = /\\[a-zA-Z]+|[^\s{}$\p{Cf}\p{Variation_Selector}]/gu;
// A command that changes only spaces or sizes, such as \, or \left, or the delimiters \( and \).
const SPACING = /\\[,;:! ()]|\\(left|right|[bB]igg?[lr]?|q?quad)(?![a-zA-Z])/g;
const OPERATOR = /\\operatorname\*?\{([^{}]+)\}/g; // For example, \operatorname{arg min}.
const ITALIC = /[ℎ𝐴-𝑧𝛢-𝜛]/gu; // A browser may copy a variable as one of these letters.
const OLD_FONT = /\\(?<font>bf|cal|rm)(?![a-zA-Z])/g; // For example, \bf, which means \mathbf.
const ONLY_WORDS = /^[\p{L}\p{N}\s'’-]*$/u; // For example, "Bayes' rule".
const ONE_NON_ASCII_CHARACTER = /^[^ -~]$/u; // For example, "φ".
// These five match in the tokens of a formula, which have a space on each side.
const FONT = / \\(math[a-z]+|text)(?= )/g; // For example, " \mathbb".
const SCRIPT_SIGN = /[_^] /g; // The sign of a subscript or a superscript.
const SMALL_VARIABLE = /(?<!\^) [a-z](?= )/g; // For example, " w", unless it is an exponent.
const CAPITAL_VARIABLE = /(?<!\^) [A-Z](?= )/g; // For example, " A", unless it is an exponent.
const FINAL_COMMAND = /\\[a-zA-Z]+ $/; // For example, "\nab " at the end.
// A browser copies an accent after its letter, and Unicode has a combining and a spacing form of each.
const ACCENTS = { hat: "[\u0302ˆ]", tilde: "[\u0303˜]", bar: "[\u0304\u0305¯‾]" };
const CANONICAL_TOKENS = {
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
export function isOrdinaryText(queryText) {
  const hasMathematicalLetter = queryText !== queryText.normalize("NFKC"); // NFKC turns ℝ into R.
  return ONLY_WORDS.test(queryText) && !ONE_NON_ASCII_CHARACTER.test(queryText) && !hasMathematicalLetter;
}

// Returns a formula with each accented letter written as TeX. "ŷ" gives "\hat y".
function withAccentCommands(formula) {
  let result = formula;
  for (const [command, accent] of Object.entries(ACCENTS)) {
    const letterWithAccent = new RegExp(`(?<letter>\\p{L})\\s*${accent}`, "gu");
    const decomposedFormula = result.normalize("NFD"); // NFD takes ŷ apart into y and its accent.
    result = decomposedFormula.replace(letterWithAccent, `\\${command} $<letter>`);
  }
  return result;
}

// Returns the characters and commands of a formula, each between spaces, so that \in is no part of \int.
// "\widehat{w}^\top" gives " \hat w ^ T ".
function tokensOf(formula) {
  const withUprightLetters = formula.replace(ITALIC, (letter) => letter.normalize("NFKC"));
  const withNormBars = withUprightLetters.replaceAll("||", "‖");
  const simplifiedFormula = withAccentCommands(withNormBars)
    .replace(SPACING, "")
    .replace(OLD_FONT, "\\math$<font>")
    .replace(OPERATOR, (_match, operatorName) => `\\${operatorName.replaceAll(" ", "")} `);

  const tokens = simplifiedFormula.match(TOKEN) ?? [];
  const canonicalTokens = tokens.map((token) => CANONICAL_TOKENS[token] ?? token);
  return ` ${canonicalTokens.join(" ")} `;
}

// Returns a formula in the three forms by which it is compared: `tokens`, `looseTokens` and `shape`.
function spellingOf(formula) {
  const tokens = tokensOf(formula);
  const withoutFonts = tokens.normalize("NFKC").replace(FONT, "");
  // "Rd" may stand for ℝ with an exponent, so the loose form also drops the signs of scripts.
  const looseTokens = withoutFonts.replace(SCRIPT_SIGN, "");
  // A^T is the same notation as X^T, so the shape gives all small letters one name, and all capitals another.
  const shape = withoutFonts.replace(SMALL_VARIABLE, " x").replace(CAPITAL_VARIABLE, " X");
  return { tokens, looseTokens, shape };
}

// Returns how alike the spellings of a symbol and of a typed formula are. The loosest match is 1, and none is 0.
function likenessToFormula(symbol, query) {
  const shareOfSymbol = query.tokens.length / Math.max(symbol.tokens.length, query.tokens.length);
  if (symbol.tokens.includes(query.tokens)) return 1.2 + shareOfSymbol;
  if (symbol.looseTokens === query.looseTokens) return 1.2;

  // The reader may still be typing the last command. Without its space, "\nab" is found in "\nabla".
  const endsInCommand = FINAL_COMMAND.test(query.tokens);
  if (endsInCommand && symbol.tokens.includes(query.tokens.trimEnd())) return 1.1 + shareOfSymbol / 10;

  const hasSeveralTokens = query.shape.trim().includes(" ");
  if (hasSeveralTokens && symbol.shape === query.shape) return 1;
  return 0;
}

// Returns how alike the spellings of a symbol and of plain letters are, or 0 if they do not match.
// The letters may be a whole symbol, or a command without its backslash: `queryAsCommand` is then " \argmin ".
function likenessToLetters(symbol, query, queryAsCommand) {
  if (symbol.tokens === query.tokens) return 1.5;
  if (symbol.looseTokens === query.looseTokens) return 0.7;
  if (!symbol.tokens.includes(queryAsCommand)) return 0;
  const shareOfSymbol = queryAsCommand.length / symbol.tokens.length;
  return 0.5 + shareOfSymbol / 10;
}

export class Symbols {
  spellings = [];

  // Indexes each way to write a symbol. Any other page has no spellings.
  add(page) {
    for (const formula of page.spellings ?? []) this.spellings.push({ page, ...spellingOf(formula) });
  }

  // Returns the page of each symbol that is written like the query, with its likeness.
  find(queryText) {
    const query = spellingOf(queryText);
    if (!query.looseTokens.trim()) return [];
    const isFormula = !isOrdinaryText(queryText);
    const commandName = queryText.replaceAll(" ", "");
    const queryAsCommand = tokensOf(`\\${commandName}`);

    const matches = [];
    for (const symbol of this.spellings) {
      const likeness = isFormula
        ? likenessToFormula(symbol, query)
        : likenessToLetters(symbol, query, queryAsCommand);
      if (likeness > 0) matches.push({ page: symbol.page, likeness });
    }
    return matches;
  }
}
