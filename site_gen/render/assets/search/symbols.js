// Finds symbols by their characters and their TeX. Their names and meanings are searched like those of any page.

const TOKEN = /\\[a-zA-Z]+|[^\s{}$\p{Cf}\p{Variation_Selector}]/gu;
const SPACING = /\\[,;:! ()]|\\(left|right|[bB]igg?[lr]?|q?quad)(?![a-zA-Z])/g;
const ITALIC = /[ℎ𝐴-𝑧𝛢-𝜛]/gu; // A browser may copy a variable as one of these letters.
const OLD_FONT = /\\(bf|cal|rm)(?![a-zA-Z])/g;
const SAME = {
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

// Returns whether a query is ordinary words, rather than a sign, a letter in a mathematical font or a lone Greek letter.
export function isOrdinary(typed) {
  const hasOnlyWords = /^(?!\p{sc=Greek}$)[\p{L}\p{N}\s'’-]*$/u.test(typed);
  return hasOnlyWords && typed === typed.normalize("NFKC");
}

// Returns the characters and commands of a formula, each between spaces, so that \in is no part of \int.
function tokensOf(formula) {
  const upright = formula.replace(ITALIC, (letter) => letter.normalize("NFKC")).replaceAll("||", "‖");
  const tokens = upright.replace(SPACING, "").replace(OLD_FONT, "\\math$1").match(TOKEN) ?? [];
  return ` ${tokens.map((token) => SAME[token] ?? token).join(" ")} `;
}

const bare = (tokens) => tokens.normalize("NFKC").replace(/[_^] /g, "");

export class Symbols {
  constructor(pages) {
    this.spellings = [];
    for (const page of pages) {
      for (const text of page.spellings ?? []) this.spellings.push({ page, tokens: tokensOf(text) });
    }
  }

  // Returns the symbols that are, or that contain, what was typed, best first.
  find(typed) {
    const sought = tokensOf(typed);
    if (!sought.trim()) return [];
    const endsInCommand = /\\[a-zA-Z]+ $/.test(sought);
    const isSame = (tokens) => tokens === sought;
    const contains = (tokens) => !isOrdinary(typed) && tokens.includes(sought);
    const completesCommand = (tokens) => endsInCommand && tokens.includes(sought.trimEnd());
    // R^d may stand for ℝ with an exponent.
    const looksAlike = (tokens) => bare(tokens) === bare(sought);
    const tests = [isSame, contains, completesCommand, looksAlike];

    const matches = [];
    for (const { page, tokens } of this.spellings) {
      const rank = tests.findIndex((test) => test(tokens));
      if (rank >= 0) matches.push({ page, rank, length: tokens.length });
    }
    matches.sort((a, b) => a.rank - b.rank || a.length - b.length);
    return matches.map(({ page, rank }) => {
      const isGuess = tests[rank] === looksAlike && isOrdinary(typed);
      return { page, name: page.title, terms: [], isGuess };
    });
  }
}
