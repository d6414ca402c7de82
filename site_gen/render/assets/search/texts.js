// Finds the pages whose text has a word, and says how much each is about it, from 0 to 1.
import { anyOf, newIndex, prefixQuery, typoQuery } from "./lookup.js";
import { hasUnspacedScript } from "./words.js";

const BOOST_BY_FIELD = { topic: 4, summary: 1.5, text: 1 };
const HYPHENATED_WORD = /(?<![\p{L}-])\p{L}+(?:-\p{L}+)+/gu; // For example, "cross-validation".
const MIN_PREFIX_LENGTH = 3;
const MAX_TYPOS = 2;
const LIKENESS_OF_OTHER_TERM = 0.5; // This holds for a term that was found by its start or in spite of a typo.

export class Texts {
  terms = new Set(); // Every term that stands in some text.

  constructor(words) {
    this.words = words;
    this.index = newIndex(Object.keys(BOOST_BY_FIELD), (text) => this.collectTerms(text));
  }

  // Returns the terms of a text, and adds them to `terms`. A word with a hyphen also counts as one word.
  collectTerms(text) {
    const hyphenatedWords = text.match(HYPHENATED_WORD) ?? [];
    const joinedWords = hyphenatedWords.map((word) => word.replaceAll("-", ""));
    const allWords = [...this.words.split(text), ...joinedWords];
    const terms = allWords.map(this.words.term);
    for (const term of terms) this.terms.add(term);
    return terms;
  }

  // Indexes the pages in small steps, between which the reader can go on typing.
  fill(pages) {
    this.pages = pages;
    return this.index.addAllAsync(pages, { chunkSize: 25 });
  }

  // Returns a mention for each page that has a keyword of the query: the page, the terms that stand for the
  // keyword there, and the page's relevance.
  find(keyword) {
    const results = this.index.search(this.queryFor(keyword), { boost: BOOST_BY_FIELD });
    const bestScore = results[0]?.score;
    return results.map(({ id, score, terms }) => {
      const likeness = terms.includes(keyword.term) ? 1 : LIKENESS_OF_OTHER_TERM;
      // Having the word at all earns two thirds, and MiniSearch's score decides on the last third.
      const relevance = (likeness * (2 + score / bestScore)) / 3;
      return { page: this.pages[id], terms, relevance };
    });
  }

  // Returns the MiniSearch query for a keyword, which also allows for an unfinished or mistyped one.
  queryFor({ form, term, isLast }) {
    const isInSomeText = this.terms.has(term);
    const mayBeUnfinished = isLast || !isInSomeText;
    const isLongEnough = form.length >= MIN_PREFIX_LENGTH || hasUnspacedScript(form);
    const queries = [term];
    if (mayBeUnfinished && isLongEnough) queries.push(prefixQuery(form));
    if (!isInSomeText) queries.push(typoQuery(form, MAX_TYPOS, this.words));
    return anyOf(queries);
  }
}
