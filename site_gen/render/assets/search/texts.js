// Finds the pages whose text has a word, and says how much each is about it, from 0 to 1.
import { anyOf, newIndex, resembling, startingWith } from "./lookup.js";
import { isUnspaced } from "./words.js";

const BOOST = { topic: 4, summary: 1.5, text: 1 };
const HYPHENATED = /(?<![\p{L}-])\p{L}+(?:-\p{L}+)+/gu;

export class Texts {
  terms = new Set();

  constructor(words) {
    this.words = words;
    this.index = newIndex(Object.keys(BOOST), (text) => {
      const unhyphenated = (text.match(HYPHENATED) ?? []).map((compound) => compound.replaceAll("-", ""));
      const terms = [...words.split(text), ...unhyphenated].map(words.term);
      for (const term of terms) this.terms.add(term);
      return terms;
    });
  }

  // The work is done in small steps, between which the reader can go on typing.
  fill(pages) {
    this.pages = pages;
    return this.index.addAllAsync(pages, { chunkSize: 25 });
  }

  // Returns each page that has a word of the query, with the terms that stand for it there.
  find({ form, term, isLast }) {
    const isKnown = this.terms.has(term);
    const lookups = [term];
    const isLongEnough = form.length > 2 || isUnspaced(form);
    if (isLongEnough && (isLast || !isKnown)) lookups.push(startingWith(form));
    if (!isKnown) lookups.push(resembling(form, 2, this.words));
    const found = this.index.search(anyOf(lookups), { boost: BOOST });
    return found.map(({ id, score, terms }) => {
      const likeness = terms.includes(term) ? 1 : 0.5;
      return { page: this.pages[id], terms, fit: (likeness * (2 + score / found[0].score)) / 3 };
    });
  }
}
