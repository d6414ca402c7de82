// Finds pages by their names. Each way in which a name differs from the query has a cost, and the cheapest wins.
import { allOf, anyOf, newIndex, resembling, startingWith } from "./lookup.js";
import { isUnspaced } from "./words.js";

const COST = {
  case: 0.1,
  synonym: 0.2,
  punctuation: 0.3,
  notWhole: 1,
  ending: 1,
  bracket: 2, // What a name has in brackets may be its abbreviation, or only its field.
  initialsInCapitals: 5,
  smallWords: 0.5,
  scattered: 3, // The query has other words between those of the name.
  extraWord: 6,
  unfinishedWord: 7,
  key: 100,
  initials: 110,
  notAnEntry: 200,
  typo: 1000, // A match that costs this much is a guess.
  insideWord: 2000,
  missingWord: 3000,
};
const BRACKET = /^(.+?)\s*[(（]([^()（）]+)[)）]$/;

export class Names {
  constructor(pages, words) {
    this.words = words;
    this.names = [];
    const entries = pages.filter((page) => page.key);
    this.keys = entries.map((page) => ({ page, joined: words.phrase(page.key).joined }));
    this.index = newIndex(["terms", "whole"], (terms) => terms.split(" "));
    this.add(pages);
  }

  add(pages) {
    for (const name of pages.flatMap((page) => this.namesOf(page))) {
      this.index.add({ id: this.names.length, terms: name.terms.join(" "), whole: name.whole });
      this.names.push(name);
    }
  }

  namesOf(page) {
    // The letters of a symbol are no words, so only its synonyms are names.
    const texts = page.spellings ? page.synonyms : [page.title, ...page.synonyms];
    const costOfKind = page.kind ? COST.notAnEntry : 0;
    const names = [];
    for (const [at, text] of texts.entries()) {
      const cost = at ? costOfKind + COST.synonym : costOfKind;
      names.push(this.name(page, text, cost));
      const [, before, inside] = text.match(BRACKET) ?? [];
      if (inside) names.push(this.name(page, before, cost), this.name(page, inside, cost + COST.bracket));
    }
    return names;
  }

  name(page, text, cost) {
    // Spreading the phrase would make objects that are several times slower to go through.
    const { forms, terms, joined, whole, size } = this.words.phrase(text);
    const initials = forms.length > 1 ? forms.map((form) => form[0]).join("") : "";
    return { page, text, forms, terms, joined, whole, size, initials, cost };
  }

  // Returns the matches, best first. Typos and missing words are allowed only as far as it takes to find an entry.
  // `isWord` tells whether a term stands in some text.
  find(query, gist, isWord) {
    function inBothForms(find) {
      if (gist === query) return find(query);
      const ofGist = find(gist).map((hit) => ({ ...hit, cost: hit.cost + COST.smallWords }));
      return [...find(query), ...ofGist];
    }
    let matches = inBothForms((phrase) => [...this.byWords(phrase, 0), ...this.byLetters(phrase)]);
    const hasEntry = (below) => matches.some(({ page, cost }) => !page.kind && cost < below);
    for (const typos of [1, 2]) {
      if (!hasEntry(COST.insideWord))
        matches = matches.concat(inBothForms((phrase) => this.byWords(phrase, typos)));
    }
    if (!hasEntry(COST.typo) && gist.forms.length > 1)
      matches = matches.concat(this.bySomeWords(gist, isWord));
    return matches.sort((a, b) => a.cost - b.cost || a.page.place - b.page.place);
  }

  // Returns the lookup for one word of a query.
  lookup(query, at, typos) {
    // A Greek letter stands for its name, but may also be the start of a Greek word.
    const starts = new Set([query.forms[at], this.words.plain(query.written[at])]);
    return anyOf([
      query.terms[at],
      ...[...starts].map(startingWith),
      resembling(query.forms[at], typos, this.words),
    ]);
  }

  // Matches the names that have every word of the query, in any order.
  byWords(query, typos) {
    const { words } = this;
    const eachWord = query.forms.map((_, at) => this.lookup(query, at, typos));
    const found = this.index.search(
      anyOf([
        { ...allOf(eachWord), fields: ["terms"] },
        { ...resembling(query.joined, typos, words), fields: ["whole"] },
      ]),
    );
    return found.map(({ id, terms }) => {
      const name = this.names[id];
      const cost = costOfWords(name, query) + (typos ? COST.typo : 0);
      return match(name, cost, terms.includes(name.whole) ? name.terms : terms);
    });
  }

  // Matches the entries whose names have some words of the query. The name that lacks the fewest costs least.
  bySomeWords(query, isWord) {
    const search = (lookup) => this.index.search(lookup, { fields: ["terms"] });
    const covered = new Map(); // For each name, the words of the query that it has, keyed by its own terms.
    for (const [at, term] of query.terms.entries()) {
      const exact = search(term);
      const found = exact.length || isWord(term) ? exact : search(this.lookup(query, at, 2));
      // A last word that only resembles a name's may be no typo at all, as in "lasso explained".
      const isDoubtful = !exact.length && at === query.terms.length - 1;
      for (const { id, terms } of found.filter(({ id }) => !this.names[id].page.kind)) {
        if (!covered.has(id)) covered.set(id, new Map());
        covered.get(id).set(terms[0], { at, isDoubtful });
      }
    }
    return Array.from(covered, ([id, byTerm]) => this.partialMatch(this.names[id], byTerm, query));
  }

  // Returns the match of a name that has only the words in `byTerm` of the query.
  partialMatch(name, byTerm, query) {
    const found = [...byTerm.values()];
    const places = found.map(({ at }) => at);
    const doubtful = found.filter(({ isDoubtful }) => isDoubtful).length;
    const hasWholeName = found.length >= name.size;
    const isScattered = Math.max(...places) - Math.min(...places) >= found.length;

    let cost = COST.missingWord * Math.max(1, query.terms.length - found.length);
    cost += COST.extraWord * Math.max(0, name.size - found.length);
    cost += COST.unfinishedWord * doubtful;
    if (isScattered) cost += COST.scattered;
    // Of two whole names, as in "lasso model", the one with fewer links is the more specific.
    if (hasWholeName) cost -= name.page.place / this.names.length;

    const others = query.terms.filter((_, at) => !places.includes(at));
    const hasMostWords = found.length > others.length;
    const isSubject = hasMostWords || (hasWholeName && found.length > doubtful);
    return { ...match(name, cost, [...byTerm.keys()]), others, isSubject };
  }

  // Matches whatever the spaces and hyphens: whole names, their initials, stretches of them, and keys.
  *byLetters(query) {
    const costOfInitials = query.text === query.text.toUpperCase() ? COST.initialsInCapitals : COST.initials;
    const stretches = stretchesOf(query);
    for (const name of this.names) {
      const found = matchOfLetters(name, query, stretches, costOfInitials);
      if (found) yield found;
    }
    for (const { page, joined } of this.keys) {
      if (joined === query.joined) yield match({ page, text: page.title, cost: 0 }, COST.key, []);
    }
  }
}

// Returns the letters of a query, and those of its stem, if they are enough to look for inside a name.
function stretchesOf({ joined, whole }) {
  const stretches = [];
  if (isUnspaced(joined) || joined.length > 3) stretches.push(joined);
  if (isUnspaced(whole) || whole.length > 7) stretches.push(whole);
  return stretches;
}

function matchOfLetters(name, query, stretches, costOfInitials) {
  if (name.joined === query.joined) return match(name, costOfSpelling(name.text, query.text));
  if (name.whole === query.whole) return match(name, COST.ending);
  if (name.initials === query.joined) return match(name, costOfInitials);
  const letters = stretches.find((stretch) => name.joined.includes(stretch));
  return letters ? matchOfStretch(name, letters) : null;
}

function match(name, extraCost, terms = name.terms) {
  const { page } = name;
  const cost = name.cost + extraCost;
  // Another page comes before the entries' texts only if its whole name was typed, or nearly that of a symbol.
  const allowedWords = page.spellings && terms.length > 1 ? 2 : 1;
  const isWeak = page.kind && extraCost >= allowedWords * COST.extraWord;
  const isExact = extraCost < COST.notWhole;
  return { page, name: name.text, terms, cost, isExact, isWeak, isGuess: isWeak || cost >= COST.typo };
}

function costOfSpelling(name, typed) {
  if (name === typed) return 0;
  return name.toLowerCase() === typed.toLowerCase() ? COST.case : COST.punctuation;
}

function costOfWords(name, query) {
  const extraWords = Math.abs(name.size - query.size);
  let cost = COST.notWhole + extraWords * COST.extraWord;
  for (const [at, form] of query.forms.entries()) {
    if (name.forms.includes(form)) continue;
    cost += name.terms.includes(query.terms[at]) ? COST.ending : COST.unfinishedWord;
  }
  return cost;
}

function matchOfStretch(name, letters) {
  const start = name.joined.indexOf(letters);
  const end = start + letters.length;
  const touched = []; // The words of the name that the stretch overlaps.
  let wordStart = 0;
  for (const [at, form] of name.forms.entries()) {
    const wordEnd = wordStart + form.length;
    if (wordStart < end && wordEnd > start) touched.push({ term: name.terms[at], start: wordStart });
    wordStart = wordEnd;
  }
  const last = touched.at(-1);
  const endsInsideWord = last.start + last.term.length > end;
  const startsInsideWord = touched[0].start < start && !isUnspaced(letters);

  let cost = COST.notWhole + COST.extraWord * (name.forms.length - touched.length);
  cost += endsInsideWord ? COST.unfinishedWord : COST.ending;
  if (startsInsideWord) cost += COST.insideWord;
  return match(
    name,
    cost,
    touched.map(({ term }) => term),
  );
}
