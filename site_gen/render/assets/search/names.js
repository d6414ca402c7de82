// Finds the names that have words of a query, and says how alike those words are, from 0 to 1.
import { newIndex, resembling, startingWith } from "./lookup.js";
import { isUnspaced } from "./words.js";

export const LIKENESS = { same: 1, sameRoot: 0.85, begun: 0.65, inside: 0.4 };
// The name that is shown counts for more than the others. The rest are not names that the author gave.
const WORTH = { title: 1, synonym: 0.98, bracket: 0.9, key: 0.5, initials: 0.45 };
const BRACKET = /^(.+?)\s*[(（]([^()（）]+)[)）]$/;

export class Names {
  spans = []; // Each has a name, the places of one or more of its words, and their term.
  index = newIndex(["term"], (term) => [term]);

  constructor(words) {
    this.words = words;
  }

  add(page) {
    // The letters of a symbol are no words, so only its synonyms are names.
    if (!page.spellings) this.addWithParts(page, page.title, WORTH.title);
    for (const synonym of page.synonyms) this.addWithParts(page, synonym, WORTH.synonym);
    if (!page.key) return;
    this.addName(page, this.words.phrase(page.key).forms.join(""), WORTH.key, true);
    const { forms } = this.words.phrase(page.title.replace(BRACKET, "$1"));
    if (forms.length > 1) this.addName(page, forms.map((form) => form[0]).join(""), WORTH.initials, true);
  }

  // What a name has in brackets may be its abbreviation, or only its field.
  addWithParts(page, text, worth) {
    this.addName(page, text, worth);
    const [, before, inside] = text.match(BRACKET) ?? [];
    if (!inside) return;
    this.addName(page, before, worth);
    this.addName(page, inside, WORTH.bracket);
  }

  addName(page, text, worth, isCode = false) {
    const { telling, spans } = this.words.phrase(text);
    const name = { page, text, worth, isCode, size: telling.length };
    name.isOneClause = new Set(telling.map((word) => word.clause)).size === 1;
    for (const { term, terms, places } of spans) {
      this.index.add({ id: this.spans.length, term });
      this.spans.push({ name, term, terms, places });
    }
  }

  // Returns a map from each name to its pairs. A pair has a span of the query, one of the name, and their likeness.
  // `isInTexts` tells whether a term stands in some text.
  find(query, isInTexts) {
    const pairsByName = new Map();
    for (const asked of query.spans) {
      for (const { own, likeness } of this.spansLike(asked, isInTexts(asked.term))) {
        if (own.name.isCode && likeness < LIKENESS.same) continue;
        if (!pairsByName.has(own.name)) pairsByName.set(own.name, []);
        pairsByName.get(own.name).push({ asked, own, likeness });
      }
    }
    return pairsByName;
  }

  *spansLike({ form, term, terms, places, isLast, isWhole }, isInTexts) {
    const { words } = this;
    const search = (lookup) => this.index.search(lookup).map(({ id }) => this.spans[id]);
    const isOneWord = (span) => span.places.length === 1;
    const same = search(term);
    yield* alike(same, LIKENESS.same);

    // A word that the dictionary has is taken as it stands, unless the reader may still be typing it.
    const isKnown = isInTexts || same.some(({ name }) => !name.isCode);
    if (places.length === 1) {
      const root = words.root(term);
      const hasSameRoot = (span) => words.root(span.term) === root;
      yield* alike(search(startingWith(root)).filter(hasSameRoot), LIKENESS.sameRoot);
      if (isLast || !isKnown) yield* alike(search(startingWith(form)).filter(isOneWord), LIKENESS.begun);
    } else if (!isWhole) return;
    if (isUnspaced(form) || (form.length > 3 && !isKnown)) {
      // A span of several words counts only if no one of them has all the letters.
      const needsAll = (span) => isOneWord(span) || !span.terms.some((own) => own.includes(term));
      const containing = this.spans.filter((span) => span.term.includes(term) && needsAll(span));
      yield* alike(containing, LIKENESS.inside);
    }
    if (isKnown) return;
    // A whole word is no typo, so "p-value" is not a way to spell "value".
    const keepsAllWords = (span) => !terms.includes(span.term);
    // The longer a word is, the less a typo in it leaves in doubt.
    for (const typos of [1, 2]) {
      const similar = search(resembling(form, typos, words)).filter(keepsAllWords);
      yield* alike(similar, 0.9 - (1.1 * typos) / form.length);
    }
  }
}

const alike = (spans, likeness) => spans.map((own) => ({ own, likeness }));
