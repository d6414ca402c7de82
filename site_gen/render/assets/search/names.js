// Finds the names that have words of a query, and says how alike those words are, from 0 to 1.
// words.js explains what a form, a term, a keyword and a span are.
import { newIndex, prefixQuery, typoQuery } from "./lookup.js";
import { hasUnspacedScript } from "./words.js";

export const LIKENESS = { sameTerm: 1, sameRoot: 0.85, prefix: 0.65, substring: 0.4 };
// A page's title counts for more than its other names. The last three are not names that the author gave.
const NAME_WEIGHT = { title: 1, synonym: 0.98, inBrackets: 0.9, key: 0.5, initials: 0.45 };
// For example, "gradient descent (GD)".
const NAME_WITH_BRACKETS = /^(?<beforeBrackets>.+?)\s*[(（](?<inBrackets>[^()（）]+)[)）]$/;
const MIN_SUBSTRING_LENGTH = 4;

const isOneWord = (span) => span.positions.length === 1;
const withLikeness = (nameSpans, likeness) => nameSpans.map((nameSpan) => ({ nameSpan, likeness }));

export class Names {
  spans = []; // The spans of all names, each with the name that it belongs to.
  index = newIndex(["term"], (term) => [term]); // An id in here is an index into `spans`.

  constructor(words) {
    this.words = words;
  }

  // Indexes a page's title and synonyms, and for an entry also its key and its title's initials.
  add(page) {
    const isSymbol = Boolean(page.spellings); // The letters of a symbol's title are no words.
    if (!isSymbol) this.addNameAndItsParts(page, page.title, NAME_WEIGHT.title);
    for (const synonym of page.synonyms) this.addNameAndItsParts(page, synonym, NAME_WEIGHT.synonym);
    if (!page.key) return;

    const keyAsOneWord = this.words.parsePhrase(page.key).forms.join("");
    this.addName(page, keyAsOneWord, NAME_WEIGHT.key, { isKeyOrInitials: true });

    const titleWithoutBrackets = page.title.replace(NAME_WITH_BRACKETS, "$<beforeBrackets>");
    const titleForms = this.words.parsePhrase(titleWithoutBrackets).forms;
    if (titleForms.length > 1) {
      const initials = titleForms.map((form) => form[0]).join("");
      this.addName(page, initials, NAME_WEIGHT.initials, { isKeyOrInitials: true });
    }
  }

  // Indexes a name. One such as "gradient descent (GD)" also gives the names "gradient descent" and "GD".
  addNameAndItsParts(page, text, weight) {
    this.addName(page, text, weight);
    const match = text.match(NAME_WITH_BRACKETS);
    if (!match) return;
    this.addName(page, match.groups.beforeBrackets, weight);
    // What stands in brackets may be an abbreviation, or only the name's field, so it counts for less.
    this.addName(page, match.groups.inBrackets, NAME_WEIGHT.inBrackets);
  }

  // Indexes each span of one name of a page.
  addName(page, text, weight, { isKeyOrInitials = false } = {}) {
    const { keywords, spans } = this.words.parsePhrase(text);
    const clauses = new Set(keywords.map((keyword) => keyword.clause));
    const isOneClause = clauses.size === 1;
    const name = { page, text, weight, isKeyOrInitials, isOneClause, keywordCount: keywords.length };
    for (const { term, terms, positions } of spans) {
      this.index.add({ id: this.spans.length, term });
      this.spans.push({ name, term, terms, positions });
    }
  }

  // Returns a map from each name that matches to its pairs. A pair has a span of the query, a similar span of
  // the name, and their likeness. `termsInTexts` is the set of terms that stand in some page's text.
  find(query, termsInTexts) {
    const pairsByName = new Map();
    for (const querySpan of query.spans) {
      const isInSomeText = termsInTexts.has(querySpan.term);
      for (const { nameSpan, likeness } of this.similarSpans(querySpan, isInSomeText)) {
        const { name } = nameSpan;
        const needsExactMatch = name.isKeyOrInitials;
        if (needsExactMatch && likeness < LIKENESS.sameTerm) continue;
        if (!pairsByName.has(name)) pairsByName.set(name, []);
        pairsByName.get(name).push({ querySpan, nameSpan, likeness });
      }
    }
    return pairsByName;
  }

  // Yields each span of a name that resembles a span of the query, with its likeness.
  *similarSpans(querySpan, isInSomeText) {
    const { form, term } = querySpan;
    const spansWithSameTerm = this.lookUp(term);
    yield* withLikeness(spansWithSameTerm, LIKENESS.sameTerm);

    // Two neighbouring words of a longer query have to match exactly.
    if (!isOneWord(querySpan) && !querySpan.isWholePhrase) return;

    // A word that the dictionary has is taken as it stands, unless the reader may still be typing it.
    const isInDictionary = isInSomeText || spansWithSameTerm.some(({ name }) => !name.isKeyOrInitials);
    if (isOneWord(querySpan)) {
      yield* withLikeness(this.spansWithSameRoot(term), LIKENESS.sameRoot);
      const mayBeUnfinished = querySpan.isLast || !isInDictionary;
      if (mayBeUnfinished) yield* withLikeness(this.wordsStartingWith(form), LIKENESS.prefix);
    }

    const isLongUnknownWord = form.length >= MIN_SUBSTRING_LENGTH && !isInDictionary;
    if (isLongUnknownWord || hasUnspacedScript(form)) {
      yield* withLikeness(this.spansContaining(term), LIKENESS.substring);
    }
    if (!isInDictionary) yield* this.spansWithinTypos(querySpan);
  }

  // Returns the spans that a MiniSearch query finds.
  lookUp(indexQuery) {
    return this.index.search(indexQuery).map(({ id }) => this.spans[id]);
  }

  spansWithSameRoot(term) {
    const root = this.words.root(term);
    const candidates = this.lookUp(prefixQuery(root));
    return candidates.filter((span) => this.words.root(span.term) === root);
  }

  wordsStartingWith(letters) {
    return this.lookUp(prefixQuery(letters)).filter(isOneWord);
  }

  // Returns the spans whose term has `term` inside it.
  spansContaining(term) {
    return this.spans.filter((span) => {
      if (!span.term.includes(term)) return false;
      if (isOneWord(span)) return true;
      // A span of several words counts only if no single one of them has all the letters.
      return !span.terms.some((termOfWord) => termOfWord.includes(term));
    });
  }

  // Yields each span that a span of the query could be with one or two typos, with its likeness.
  *spansWithinTypos({ form, terms }) {
    for (const typos of [1, 2]) {
      const candidates = this.lookUp(typoQuery(form, typos, this.words));
      // A whole word is no typo, so "p-value" is not a way to spell "value".
      const spans = candidates.filter((span) => !terms.includes(span.term));
      // The longer a word is, the less a typo in it leaves in doubt.
      const likeness = 0.9 - (1.1 * typos) / form.length;
      yield* withLikeness(spans, likeness);
    }
  }
}
