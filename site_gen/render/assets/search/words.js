// Cuts text into words, and reduces each word to a form that its other spellings share.
// The dictionary's text and the reader's query both go through here, so they always agree.

// A word is letters and digits, or one mathematical operator other than the minus sign.
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’]s\b)?|[∀-∑∓-⋿]/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const LONE_GREEK_LETTER = /(?<![α-ω])[α-ω](?![α-ω])/g;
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
// These verbs are small words only at the end of a question. Elsewhere "mean" is a term.
const CLOSING_VERB = /(?<=^(?:what|how|why) do(?:es)? .+) (?:mean|work)\W*$/i;

function applied(rules, word) {
  let form = word;
  for (const [pattern, replacement] of rules ?? []) form = form.replace(pattern, replacement);
  return form;
}

function remembered(make) {
  const made = new Map();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key);
  };
}

export const isUnspaced = (word) => UNSPACED.test(word);

export function wordsIn(locale) {
  const language = locale.split("-")[0].toLowerCase();
  const segmenter = new Intl.Segmenter(language);
  const segments = (run) =>
    isUnspaced(run) ? Array.from(segmenter.segment(run), (part) => part.segment) : run;

  // Gives the words of a text as they are written.
  function split(text) {
    const runs = text.match(WORD) ?? [];
    return isUnspaced(text) ? runs.flatMap(segments) : runs;
  }

  function plain(word) {
    const bare = word.normalize("NFKD").toLowerCase().replace(ACCENTS, "").normalize();
    return applied(
      SPELLINGS[language],
      bare.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter),
    );
  }

  // A word's form has no case or accents, and one spelling. A lone Greek letter becomes its name.
  const form = remembered((word) =>
    plain(word).replace(LONE_GREEK_LETTER, (letter) => GREEK_LETTERS[letter]),
  );
  const stem = remembered((wordForm) => applied(ENDINGS[language], wordForm));
  const term = remembered((word) => stem(form(word)));

  const root = remembered((wordStem) => applied(DERIVATIONS[language], wordStem));

  // Readers ask in English on any site, and an entry that is not translated is often in English.
  const smallForms = new Set(split(`${SMALL_WORDS[language] ?? ""} ${SMALL_WORDS.en}`).map(form));
  const isSmall = (wordForm) => smallForms.has(wordForm);

  // Gives the words that are not small, or all if there are no others. A small word ends a clause.
  function tellingWords(forms) {
    const keepsAll = forms.every(isSmall);
    const telling = [];
    let clause = 0;
    for (const [place, wordForm] of forms.entries()) {
      const isLast = place === forms.length - 1;
      if (isSmall(wordForm) && !keepsAll) clause += 1;
      else telling.push({ form: wordForm, term: stem(wordForm), place, clause, isLast });
    }
    return telling;
  }

  // Gives words as if they were written as one, since "k means" and "kmeans" are the same name.
  function span(members, letters = members.map((word) => word.form).join("")) {
    const places = members.map((word) => word.place);
    const terms = members.map((word) => word.term);
    return { form: letters, term: stem(plain(letters)), terms, places, isLast: members.at(-1).isLast };
  }

  // Gives a name or a query in the forms by which it is compared. Its spans are each word, each two
  // neighbours, and the whole.
  function phrase(text) {
    const written = split(text);
    const forms = written.map(form);
    const telling = tellingWords(forms);
    const spans = telling.map((word) => span([word]));
    for (const [at, word] of telling.entries()) {
      const next = telling[at + 1];
      if (next?.clause === word.clause && forms.length > 2) spans.push(span([word, next]));
    }
    if (forms.length > 1) spans.push({ ...span(telling, forms.join("")), isWhole: true });
    return { text, written, forms, telling, spans };
  }

  // Gives a query as a phrase. `bare` is what was typed without the question around it, for a formula.
  function query(typed) {
    const text = typed.replace(CLOSING_VERB, "");
    const parts = text.replace(/^¿|\?$/g, "").split(/\s+/);
    const isOpening = (part) => /^[\p{L}'’]{2,}$/u.test(part) && isSmall(form(part));
    while (parts.length > 1 && isOpening(parts[0])) parts.shift();
    return { ...phrase(text), bare: parts.join(" ") };
  }

  return { split, stem, term, root, phrase, query };
}
