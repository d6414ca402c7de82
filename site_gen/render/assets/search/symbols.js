// Finds symbols by their characters and their TeX. Their names and meanings are searched like those of any page.

const TOKEN = /\\[a-zA-Z]+|[^\s{}$\p{Cf}\p{Variation_Selector}]/gu;
const SPACING = /\\[,;:! ()]|\\(left|right|[bB]igg?[lr]?|q?quad)(?![a-zA-Z])/g;
const ITALIC = /[ℎ𝐴-𝑧𝛢-𝜛]/gu; // A browser may copy a variable as one of these letters.
const OLD_FONT = /\\(bf|cal|rm)(?![a-zA-Z])/g;
const SAME = {
  "≔": ": =", "∶": ":", "−": "-", "∣": "|", "∥": "‖", "\\coloneqq": ": =",
  "\\leq": "\\le", "\\geq": "\\ge", "\\neq": "\\ne", "\\rightarrow": "\\to", "\\bm": "\\mathbf", "\\boldsymbol": "\\mathbf",
};

// Returns whether a query is ordinary words, rather than a sign, a letter in a mathematical font or a lone Greek letter.
export const isOrdinary = (typed) => /^(?!\p{sc=Greek}$)[\p{L}\p{N}\s'’-]*$/u.test(typed) && typed === typed.normalize("NFKC");

// Returns the characters and commands of a formula, each between spaces, so that \in is no part of \int.
function tokensOf(formula) {
  const upright = formula.replace(ITALIC, (letter) => letter.normalize("NFKC")).replaceAll("||", "‖");
  const tokens = upright.replace(SPACING, "").replace(OLD_FONT, "\\math$1").match(TOKEN) ?? [];
  return ` ${tokens.map((token) => SAME[token] ?? token).join(" ")} `;
}

const bare = (tokens) => tokens.normalize("NFKC").replace(/[_^] /g, "");

export class Symbols {
  constructor(pages) {
    this.spellings = pages.flatMap((page) => (page.spellings ?? []).map((text) => ({ page, tokens: tokensOf(text) })));
  }

  // Returns the symbols that are, or that contain, what was typed, best first.
  find(typed) {
    const sought = tokensOf(typed);
    if (!sought.trim()) return [];
    const tests = [
      (tokens) => tokens === sought,
      (tokens) => !isOrdinary(typed) && tokens.includes(sought),
      (tokens) => /\\[a-zA-Z]+ $/.test(sought) && tokens.includes(sought.trimEnd()), // The command may be unfinished.
      (tokens) => bare(tokens) === bare(sought), // R^d may stand for ℝ with an exponent.
    ];
    return this.spellings
      .map(({ page, tokens }) => ({ page, rank: tests.findIndex((test) => test(tokens)), length: tokens.length }))
      .filter(({ rank }) => rank >= 0)
      .sort((a, b) => a.rank - b.rank || a.length - b.length)
      .map(({ page, rank }) => ({ page, name: page.title, terms: [], isGuess: rank === 3 && isOrdinary(typed) }));
  }
}
