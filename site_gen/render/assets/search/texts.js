// Finds pages by the words of their text, with the page that is most about them first.
import { allOf, anyOf, newIndex, resembling, startingWith } from "./lookup.js";
import { isUnspaced } from "./words.js";

const BOOST = { topic: 4, names: 3, summary: 1.5, text: 1 };
const PHRASE_BOOST = 2.5; // for each word after the first, where a page has them in the order of the query
const CHECKED_FOR_PHRASE = 300; // of the best hits
const KINDS = [undefined, "demo", "symbol", "page"]; // in the order of the results; an entry has no kind
const HYPHENATED = /(?<![\p{L}-])\p{L}+(?:-\p{L}+)+/gu;

export class Texts {
  occurrences = new Map();

  constructor(pages, words) {
    Object.assign(this, { pages, words });
    this.topics = [...new Set(pages.map((page) => page.topic))].map(words.phrase);
    this.index = newIndex(Object.keys(BOOST), (text) => {
      const unhyphenated = (text.match(HYPHENATED) ?? []).map((compound) => compound.replaceAll("-", ""));
      const terms = [...words.split(text), ...unhyphenated].map(words.term);
      for (const term of terms) this.occurrences.set(term, (this.occurrences.get(term) ?? 0) + 1);
      return terms;
    });
  }

  // The work is done in small steps, between which the reader can go on typing.
  fill() {
    const fields = (page, id) => ({ ...page, id, names: [page.title, ...page.synonyms].join(" ") });
    return this.index.addAllAsync(this.pages.map(fields), { chunkSize: 25 });
  }

  has(term) {
    return this.occurrences.has(term);
  }

  // Returns how often the rarest of these terms stands in the texts.
  fewest(terms) {
    return Math.min(...terms.map((term) => this.occurrences.get(term) ?? 0));
  }

  // Returns the pages that have every word of the query's gist, or with `some` those that have any, best first.
  find(query, gist, { some = false } = {}) {
    const sought = this.tellingWords(gist.forms);
    const eachWord = sought.map((form) => this.lookup(form, form === query.forms.at(-1)));
    const isPhrase = query.forms.length > 1;
    const lookups = [some ? anyOf(eachWord) : allOf(eachWord)];
    if (isPhrase) lookups.push(query.whole);

    const phrase = new RegExp(query.written.join("[^\\p{L}\\p{N}]*"), "iu");
    const namedTopics = this.topics.filter(({ whole }) => whole === query.whole || whole === gist.whole);
    const topics = namedTopics.map(({ text }) => text);
    const found = this.index.search(anyOf(lookups), { boost: BOOST });
    const hits = found.map(({ id, score, terms, queryTerms }, rank) => {
      const page = this.pages[id];
      const isChecked = isPhrase && rank < CHECKED_FOR_PHRASE;
      const hasPhrase = isChecked && (phrase.test(page.summary) || phrase.test(page.text));
      // MiniSearch multiplies by the number of terms that matched, though several may stand for one word.
      let fit = score / queryTerms.length;
      if (hasPhrase) fit *= PHRASE_BOOST ** (query.forms.length - 1);
      // All entries of a topic are equally about it.
      return { page, terms, hasPhrase, fit: topics.includes(page.topic) ? Number.MAX_VALUE : fit };
    });
    const rank = ({ page }) => KINDS.indexOf(page.kind);
    return hits.sort((a, b) => rank(a) - rank(b) || b.fit - a.fit || a.page.place - b.page.place);
  }

  // Some words tell no page from another: a short one that stands everywhere, and one that has just been begun.
  tellingWords(forms) {
    const everywhere = Math.max(this.pages.length, 100);
    const isFiller = (form) => form.length < 4 && this.occurrences.get(this.words.stem(form)) > everywhere;
    const isBegun = (form, at) => at === forms.length - 1 && /^\p{L}{1,2}$/u.test(form) && !isUnspaced(form);
    const telling = forms.filter((form, at) => !isFiller(form) && !isBegun(form, at));
    if (telling.length) return [...new Set(telling)];
    return forms.slice(-1).filter((form) => !/^[a-z]$/.test(form));
  }

  // A word that some text has is taken as it stands, unless the reader may still be typing it.
  lookup(form, isLast) {
    const term = this.words.stem(form);
    const starts = form.length > 2 || isUnspaced(form) ? [startingWith(form)] : [];
    if (!this.has(term)) return anyOf([...starts, resembling(form, 2, this.words)]);
    if (!isLast || !starts.length) return term;
    return anyOf(form === term ? starts : [term, ...starts]);
  }
}
