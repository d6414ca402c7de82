// Cuts text into words, and reduces each word to a form that its other spellings share.
// The dictionary's text and the reader's query both go through here, so they always agree.
//
// A word's *form* has no case or accents, and one spelling: "Optimizers" gives "optimisers".
// Its *term* is the stem of that form, which its singular shares: "optimiser".
// A term's *root* is what a noun shares with its verb and its adjective.
// A *keyword* is a word of a name or a query that is not a small word such as "of". Small words part *clauses*.
// A *span* is one or more keywords, written as one word.

// A word is letters and digits, or one mathematical operator other than the minus sign.
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’]s\b)?|[∀-∑∓-⋿]/gu;
// A letter of a script that puts no spaces between words, such as 学.
const UNSPACED_LETTER = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const LONE_GREEK_LETTER = /(?<![α-ω])[α-ω](?![α-ω])/g; // For example, the ε of "ε-greedy".
const NON_ASCII_CHARACTER = /[^ -~]/g; // For example, ø.
// A combining accent, a vowel mark of Hebrew or Arabic, or an apostrophe.
const ACCENTS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f'’]/g;

// Unicode does not take these letters apart into a plain letter and an accent.
// biome-ignore format: The table is easier to read in rows.
const PLAIN_LETTERS = {
  æ: "ae", đ: "d", ð: "d", ħ: "h", ı: "i", ł: "l", ø: "o", œ: "oe", ß: "ss", þ: "th", ς: "σ",
};

// The Greek letters have the names that TeX gives them.
// biome-ignore format: The table is easier to read in rows.
const GREEK_LETTERS = {
  α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "epsilon", ζ: "zeta", η: "eta", θ: "theta",
  ι: "iota", κ: "kappa", λ: "lambda", μ: "mu", ν: "nu", ξ: "xi", ο: "omicron", π: "pi",
  ρ: "rho", σ: "sigma", τ: "tau", υ: "upsilon", φ: "phi", χ: "chi", ψ: "psi", ω: "omega",
};

// Each rule is a pattern and its replacement, for a word that has lost its case and accents.
const SPELLINGS = {
  en: [
    [/(?<=[iy])z/g, "s"],
    [/(?<=...)our/g, "or"],
    [/(?<=...)ll/g, "l"],
  ],
  de: [[/(?<=[aou])e/g, ""]],
};

// These rules give a singular and its plural the same stem. They leave short words alone.
const ENDINGS = {
  en: [
    [/(?<=matr|append)ices$/, "ix"],
    [/(?<=ind|vert|simpl)ices$/, "ex"],
    [/(?<=..[bt])re(s?)$/, "er"],
    [/(?<=...)(ies?|is?|es?|y|(?<!s)s)$/, ""],
    [/(?<=..[au])s$/, ""],
    [/(?<=^[^aeiou]{2})s$/, ""],
  ],
  de: [
    [/(?<=matr)i(x|zen)$/, "i"],
    [/(?<=...)(um|(er|[aens])+)$/, ""],
  ],
  el: [
    [/(?<=..μ)ατ(α|οσ|ων)$/, ""],
    [/(?<=...)[αεηιουωνσ]+$/, ""],
  ],
  es: [
    [/(?<=..)ces$/, "z"],
    [/(?<=...)[aeos]+$/, ""],
  ],
  fi: [
    [/(?<=..)(nen|k?set|det|si)$/, "s"],
    [/(?<=..)imet$/, "in"],
    [/(?<=..[aeiouy])t$/, ""],
    [/(?<=...)[aeiouy]+$/, ""],
    // The last consonant has a strong and a weak grade, as in verkko and verkot.
    [/([kpt])\1(?=(in)?$)/, "$1"],
    [/d(?=(in)?$)/, "t"],
    [/(?<=([lnr]))t$/, "$1"],
    [/(?<=..)p$/, "v"],
    [/ng$/, "nk"],
    [/(?<=..[aeiouylr])k$/, ""],
  ],
  fr: [
    [/(?<=..[^e])aux$/, "al"],
    [/(?<=...)[esx]+$/, ""],
  ],
  it: [
    [/(?<=..[cg])h[aeio]+$/, ""],
    [/(?<=...)[aeio]+$/, ""],
  ],
  pt: [
    [/(?<=..)(ao|oes|aes)$/, ""],
    [/(?<=..[aeo])is$/, "l"],
    [/ns$/, "m"],
    [/(?<=...)[aeos]+$/, ""],
  ],
  sv: [[/(?<=...)([aeo]r|[aen])+$/, ""]],
};

// These rules take a stem further, to the root that a noun shares with its verb and its adjective.
const DERIVATIONS = {
  en: [
    [/(?<=....)(abilit|abl|ibilit|ibl|ness|ment|[ae]nc|[ae]nt|ing|ed|ion|iv)$/, ""],
    [/([^aeiou])\1$/, "$1"],
    [/(?<=....)(icat|at|it|i)$/, ""],
  ],
  de: [[/(?<=....)(ung|heit|keit|t)$/, ""]],
  es: [[/(?<=....)([ai]cion|[ai]mient|idad|[aei]r|[ai]d)$/, ""]],
  fr: [[/(?<=....)(ation|ement|ag|it|[ei]r)$/, ""]],
  it: [[/(?<=....)(azion|[ai]ment|[aei]r|[ai]t)$/, ""]],
};

// Articles, prepositions and the words of a question say nothing about which page is meant.
const SMALL_WORDS = {
  en:
    "a an the of in on to for from by with at as and or is are was be do does can what what's which who how why when " +
    "it its this that i me my we our you your about explain between",
  de:
    "der die das des dem den ein eine einer eines einem einen von vom zu zum zur in im an am auf für mit bei aus und " +
    "oder ist sind was wie warum welche welcher man es bedeutet funktioniert",
  el:
    "ο η το οι τα του της των τον την τους τις ένας μια ένα σε στο στη στην στον με για από και ή είναι τι πώς γιατί " +
    "σημαίνει λειτουργεί",
  es: "el la lo los las un una unos unas de del a al en por para con y e o u es son qué cómo cuál se significa funciona",
  fi: "ja tai on ovat se mikä mitä mitkä miten kuinka miksi tarkoittaa toimii",
  fr:
    "le la les l un une de des du d à au aux en dans par pour sur avec et ou est sont ce c que qu quoi quel quelle " +
    "comment pourquoi signifie fonctionne",
  it:
    "il lo la i gli le l un uno una di del dello della dei degli delle dell a al alla da in nel nella per con su e o " +
    "sono che cosa cos come perché significa funziona",
  pt: "o a os as um uma de do da dos das em no na por para com e ou são que qual como significa funciona",
  sv: "en ett den det de av i på för med till och eller är vad hur varför betyder fungerar",
};
// These verbs are small words only at the end of a question, as in "what does bias mean?".
// Elsewhere "mean" is a technical term.
const CLOSING_VERB = /(?<=^(?:what|how|why) do(?:es)? .+) (?:mean|work)\W*$/i;

const QUESTION_MARKS = /^¿|\?$/g; // The marks around "¿qué es?".
const TWO_OR_MORE_LETTERS = /^[\p{L}'’]{2,}$/u; // For example, "what's". A single letter may be a variable.

// Returns a word after each rule's replacement in turn. A language that has no such rules passes undefined.
function applyRules(rules, word) {
  let result = word;
  for (const [pattern, replacement] of rules ?? []) result = result.replace(pattern, replacement);
  return result;
}

// Returns a function like `compute` that computes its result only once for each argument.
function memoize(compute) {
  const resultByArgument = new Map();
  return (argument) => {
    if (!resultByArgument.has(argument)) resultByArgument.set(argument, compute(argument));
    return resultByArgument.get(argument);
  };
}

export const hasUnspacedScript = (text) => UNSPACED_LETTER.test(text);

// Returns the functions that split and reduce the words of a language, such as "en" or "pt-BR".
export function wordsIn(locale) {
  const [language] = locale.toLowerCase().split("-");
  const segmenter = new Intl.Segmenter(language);

  // Returns the words of a text as they are written. "k-means, again" gives ["k", "means", "again"].
  function split(text) {
    const runsOfLetters = text.match(WORD) ?? [];
    if (!hasUnspacedScript(text)) return runsOfLetters;
    return runsOfLetters.flatMap(splitIfUnspaced);
  }

  // Returns the pieces into which the browser cuts a run of letters in a script without spaces, or else the run.
  function splitIfUnspaced(runOfLetters) {
    if (!hasUnspacedScript(runOfLetters)) return [runOfLetters];
    return Array.from(segmenter.segment(runOfLetters), ({ segment }) => segment);
  }

  // Returns a word without case and accents, and in one spelling. "Naïve" gives "naive".
  function normalizeSpelling(word) {
    const decomposedWord = word.normalize("NFKD"); // NFKD takes ï apart into i and its accent.
    const withoutAccents = decomposedWord.toLowerCase().replace(ACCENTS, "").normalize("NFC");
    const withPlainLetters = withoutAccents.replace(
      NON_ASCII_CHARACTER,
      (letter) => PLAIN_LETTERS[letter] ?? letter,
    );
    return applyRules(SPELLINGS[language], withPlainLetters);
  }

  // In a word's form, a lone Greek letter becomes its name.
  const formOf = memoize((word) => {
    const normalizedWord = normalizeSpelling(word);
    return normalizedWord.replace(LONE_GREEK_LETTER, (letter) => GREEK_LETTERS[letter]);
  });
  const stemOf = memoize((form) => applyRules(ENDINGS[language], form));
  const termOf = memoize((word) => stemOf(formOf(word)));
  const rootOf = memoize((term) => applyRules(DERIVATIONS[language], term));

  // Readers ask in English on any site, and an entry that is not translated is often in English.
  const smallWords = split(`${SMALL_WORDS[language] ?? ""} ${SMALL_WORDS.en}`);
  const smallForms = new Set(smallWords.map(formOf));
  const isSmall = (form) => smallForms.has(form);

  // Returns the keywords among the forms of a phrase's words. If all words are small, all are keywords.
  function keywordsOf(forms) {
    const hasOnlySmallWords = forms.every(isSmall);
    const keywords = [];
    let clause = 0;
    for (const [position, form] of forms.entries()) {
      if (isSmall(form) && !hasOnlySmallWords) {
        clause += 1;
        continue;
      }
      const isLast = position === forms.length - 1;
      keywords.push({ form, term: stemOf(form), position, clause, isLast });
    }
    return keywords;
  }

  // Returns the span of some keywords, whose letters are `joinedForm`.
  function newSpan(keywords, joinedForm) {
    return {
      form: joinedForm,
      term: stemOf(normalizeSpelling(joinedForm)),
      terms: keywords.map((keyword) => keyword.term),
      positions: keywords.map((keyword) => keyword.position),
      isLast: keywords.at(-1).isLast,
    };
  }

  // Returns a span for each keyword, for each two neighbours, and for the whole phrase.
  // This is how "k means" and "kmeans" come to be the same name.
  function spansOf(keywords, forms) {
    const spans = keywords.map((keyword) => newSpan([keyword], keyword.form));
    const isLongerThanPair = forms.length > 2; // Otherwise the span of the whole phrase is the pair's.
    for (const [index, keyword] of keywords.entries()) {
      const nextKeyword = keywords[index + 1];
      const areNeighbours = nextKeyword?.clause === keyword.clause;
      if (areNeighbours && isLongerThanPair) {
        spans.push(newSpan([keyword, nextKeyword], keyword.form + nextKeyword.form));
      }
    }
    if (forms.length > 1) {
      const wholeSpan = newSpan(keywords, forms.join("")); // Its letters include those of the small words.
      spans.push({ ...wholeSpan, isWholePhrase: true });
    }
    return spans;
  }

  // Returns a name or a query in all the ways by which it is compared.
  function parsePhrase(text) {
    const writtenWords = split(text);
    const forms = writtenWords.map(formOf);
    const keywords = keywordsOf(forms);
    return { text, writtenWords, forms, keywords, spans: spansOf(keywords, forms) };
  }

  // Returns a text without its question marks and the small words at its start. "what is x^2?" gives "x^2".
  function stripQuestion(text) {
    const isSmallWord = (piece) => TWO_OR_MORE_LETTERS.test(piece) && isSmall(formOf(piece));
    const pieces = text.replace(QUESTION_MARKS, "").split(/\s+/);
    while (pieces.length > 1 && isSmallWord(pieces[0])) pieces.shift();
    return pieces.join(" ");
  }

  // Returns a query as a phrase. Its `withoutQuestion` is the text to compare with formulas.
  function parseQuery(queryText) {
    const text = queryText.replace(CLOSING_VERB, "");
    return { ...parsePhrase(text), withoutQuestion: stripQuestion(text) };
  }

  return { split, stem: stemOf, term: termOf, root: rootOf, parsePhrase, parseQuery };
}
