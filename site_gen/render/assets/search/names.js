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
    this.keys = pages.filter((page) => page.key).map((page) => ({ page, joined: words.phrase(page.key).joined }));
    this.index = newIndex(["terms", "whole"], (terms) => terms.split(" "));
    this.add(pages);
  }

  add(pages) {
    for (const name of pages.flatMap((page) => this.namesOf(page))) {
      this.index.add({ id: this.names.push(name) - 1, terms: name.terms.join(" "), whole: name.whole });
    }
  }

  namesOf(page) {
    const name = (text, cost) => {
      // Spreading the phrase would make objects that are several times slower to go through.
      const { forms, terms, joined, whole, size } = this.words.phrase(text);
      const initials = forms.length > 1 ? forms.map((form) => form[0]).join("") : "";
      return { page, text, forms, terms, joined, whole, size, initials, cost: cost + (page.kind ? COST.notAnEntry : 0) };
    };
    // The letters of a symbol are no words, so only its synonyms are names.
    return [...(page.spellings ? [] : [page.title]), ...page.synonyms].flatMap((text, at) => {
      const [, before, inside] = text.match(BRACKET) ?? [];
      const cost = at ? COST.synonym : 0;
      return [name(text, cost), ...(inside ? [name(before, cost), name(inside, cost + COST.bracket)] : [])];
    });
  }

  // Returns the matches, best first. Typos and missing words are allowed only as far as it takes to find an entry.
  // `isWord` tells whether a term stands in some text.
  find(query, gist, isWord) {
    const inBothForms = (find) => [
      ...find(query),
      ...(gist === query ? [] : find(gist).map((hit) => ({ ...hit, cost: hit.cost + COST.smallWords }))),
    ];
    const hasEntry = (below) => matches.some(({ page, cost }) => !page.kind && cost < below);
    let matches = inBothForms((phrase) => [...this.byWords(phrase, 0), ...this.byLetters(phrase)]);
    for (const typos of [1, 2]) {
      if (!hasEntry(COST.insideWord)) matches = matches.concat(inBothForms((phrase) => this.byWords(phrase, typos)));
    }
    if (!hasEntry(COST.typo) && gist.forms.length > 1) matches = matches.concat(this.bySomeWords(gist, isWord));
    return matches.sort((a, b) => a.cost - b.cost || a.page.place - b.page.place);
  }

  // Returns the lookup for one word of a query.
  lookup(query, at, typos) {
    // A Greek letter stands for its name, but may also be the start of a Greek word.
    const starts = new Set([query.forms[at], this.words.plain(query.written[at])]);
    return anyOf([query.terms[at], ...[...starts].map(startingWith), resembling(query.forms[at], typos, this.words)]);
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
    query.terms.forEach((term, at) => {
      const exact = search(term);
      const found = exact.length || isWord(term) ? exact : search(this.lookup(query, at, 2));
      for (const { id, terms } of found.filter(({ id }) => !this.names[id].page.kind)) {
        if (!covered.has(id)) covered.set(id, new Map());
        covered.get(id).set(terms[0], { at, isDoubtful: !exact.length && at === query.terms.length - 1 });
      }
    });
    return Array.from(covered, ([id, byTerm]) => {
      const [name, found] = [this.names[id], [...byTerm.values()]];
      const places = found.map(({ at }) => at);
      // A last word that only resembles a name's may be no typo at all, as in "lasso explained".
      const doubtful = found.filter(({ isDoubtful }) => isDoubtful).length;
      const cost =
        COST.missingWord * Math.max(1, query.terms.length - found.length) +
        COST.extraWord * Math.max(0, name.size - found.length) +
        COST.unfinishedWord * doubtful +
        (Math.max(...places) - Math.min(...places) >= found.length ? COST.scattered : 0) -
        // Of two whole names, as in "lasso model", the one with fewer links is the more specific.
        (found.length >= name.size ? name.page.place / this.names.length : 0);
      const others = query.terms.filter((_, at) => !places.includes(at));
      // A name is the query's subject if it has most of the words, or if the query has the whole name.
      const isSubject = found.length > others.length || (found.length >= name.size && found.length > doubtful);
      return { ...match(name, cost, [...byTerm.keys()]), others, isSubject };
    });
  }

  // Matches whatever the spaces and hyphens: whole names, their initials, stretches of them, and keys.
  *byLetters(query) {
    const isInCapitals = query.text === query.text.toUpperCase();
    const stretches = [query.joined, query.whole].filter((letters, isStem) =>
      isUnspaced(letters) || letters.length > (isStem ? 7 : 3),
    );
    for (const name of this.names) {
      if (name.joined === query.joined) yield match(name, costOfSpelling(name.text, query.text));
      else if (name.whole === query.whole) yield match(name, COST.ending);
      else if (name.initials === query.joined) yield match(name, isInCapitals ? COST.initialsInCapitals : COST.initials);
      else {
        const letters = stretches.find((stretch) => name.joined.includes(stretch));
        if (letters) yield matchOfStretch(name, letters);
      }
    }
    for (const { page, joined } of this.keys) {
      if (joined === query.joined) yield match({ page, text: page.title, cost: 0 }, COST.key, []);
    }
  }
}

function match(name, extraCost, terms = name.terms) {
  const cost = name.cost + extraCost;
  // Another page comes before the entries' texts only if its whole name was typed, or nearly that of a symbol.
  const isWeak = name.page.kind && extraCost >= COST.extraWord * (name.page.spellings && terms.length > 1 ? 2 : 1);
  return { page: name.page, name: name.text, terms, cost, isExact: extraCost < COST.notWhole, isWeak, isGuess: isWeak || cost >= COST.typo };
}

function costOfSpelling(name, typed) {
  if (name === typed) return 0;
  return name.toLowerCase() === typed.toLowerCase() ? COST.case : COST.punctuation;
}

function costOfWords(name, query) {
  const costOf = (form, at) => {
    if (name.forms.includes(form)) return 0;
    return name.terms.includes(query.terms[at]) ? COST.ending : COST.unfinishedWord;
  };
  const extraWords = Math.abs(name.size - query.size);
  return query.forms.map(costOf).reduce((sum, cost) => sum + cost, COST.notWhole + extraWords * COST.extraWord);
}

function matchOfStretch(name, letters) {
  const start = name.joined.indexOf(letters);
  const end = start + letters.length;
  let offset = 0;
  const spans = name.forms.map((form, at) => ({ term: name.terms[at], start: offset, end: (offset += form.length) }));
  const touched = spans.filter((span) => span.start < end && span.end > start);
  const [first, last] = [touched[0], touched.at(-1)];
  const cost =
    COST.notWhole +
    COST.extraWord * (spans.length - touched.length) +
    (last.start + last.term.length > end ? COST.unfinishedWord : COST.ending) +
    (first.start < start && !isUnspaced(letters) ? COST.insideWord : 0);
  return match(name, cost, touched.map(({ term }) => term));
}
