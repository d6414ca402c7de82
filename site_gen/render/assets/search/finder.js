// One language's search. The names are small and answer most queries; the texts and symbols are loaded after them.
import { Names } from "./names.js";
import { resultItem } from "./results.js";
import { isOrdinary, Symbols } from "./symbols.js";
import { Texts } from "./texts.js";
import { wordsIn } from "./words.js";

const LONGEST_QUERY = 120;
const QUOTATION = 5; // This many words in the order of a text are a quotation from it.

async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.json();
}

const withDefaults = (page, place) => ({ synonyms: [], topic: "", text: "", ...page, place });

export class Finder {
  loading = {};

  // The index files lie beside the search page, and their addresses start from there.
  static async load(searchPage, language) {
    const pages = await fetched(new URL("search-names.json", searchPage));
    return new Finder(pages, searchPage, language);
  }

  constructor(pages, searchPage, language) {
    this.searchPage = searchPage;
    this.words = wordsIn(language);
    this.languageNames = new Intl.DisplayNames(language, { type: "language" });
    // The file has the entries that are most linked to first, so a page's place settles a tie.
    this.pages = pages.map(withDefaults);
    this.names = new Names(this.pages, this.words);
    this.symbols = new Symbols([]);
  }

  get hasTexts() {
    return Boolean(this.texts);
  }

  item(hit, kinds) {
    return resultItem(hit, this, kinds);
  }

  // Loads a file once, and hands it to `use`. A load that failed is tried again.
  loadOnce(file, use) {
    this.loading[file] ??= fetched(new URL(file, this.searchPage)).then(use);
    return this.loading[file].catch((error) => {
      delete this.loading[file];
      throw error;
    });
  }

  loadSymbols() {
    return this.loadOnce("search-symbols.json", (records) => {
      const pages = records.map((record, at) => withDefaults(record, this.pages.length + at));
      this.pages.push(...pages);
      this.names.add(pages);
      this.symbols = new Symbols(pages);
    });
  }

  async loadTexts() {
    await this.loadSymbols();
    await this.loadOnce("search-texts.json", async (byUrl) => {
      for (const page of this.pages) page.text = byUrl[page.url] ?? "";
      const texts = new Texts(this.pages, this.words);
      await texts.fill();
      this.texts = texts;
    });
  }

  // Returns whether the first hit can be opened before the texts and symbols have arrived.
  isSettled(typed, [first]) {
    return Boolean(first) && !first.isGuess && isOrdinary(typed);
  }

  // Returns one hit for each page, best first.
  find(typed) {
    const query = this.words.phrase(typed.trim().slice(0, LONGEST_QUERY));
    const symbols = this.symbols.find(query.text);
    const gist = this.words.gist(query);
    const named = query.joined ? this.names.find(query, gist, (term) => this.texts?.has(term)) : [];
    const searchesTexts = query.joined && this.texts;
    const inText = searchesTexts ? this.texts.find(query, gist) : [];
    const mayBeQuotation = query.forms.length >= QUOTATION && !named.some(({ isExact }) => isExact);
    const sure = (hits) => hits.filter((hit) => !hit.isGuess);
    // Whole names lead, and then come quotations, other names, likely guesses, the entries' texts and the rest.
    const ranked = [
      ...named.filter((hit) => hit.isExact && !hit.page.kind && isOrdinary(query.text)),
      ...sure(symbols),
      ...named.filter((hit) => hit.isExact && hit.page.spellings && gist.size > 1),
      ...inText.filter((hit) => hit.hasPhrase && mayBeQuotation),
      ...sure(named),
      ...symbols,
      ...named.filter((hit) => this.isLikely(hit, query, inText)),
      ...inText.filter((hit) => !hit.page.kind),
      ...named.filter((hit) => hit.isWeak),
      ...inText,
      ...named,
    ];
    if (!ranked.length && searchesTexts) ranked.push(...this.texts.find(query, gist, { some: true }));
    const bestByPage = new Map();
    for (const hit of ranked) {
      if (!bestByPage.has(hit.page)) bestByPage.set(hit.page, hit);
    }
    return [...bestByPage.values()];
  }

  // Returns whether a guess at a name is more likely meant than the texts that have the query's words.
  isLikely({ page, terms, others, isSubject }, query, inText) {
    if (page.kind) return false;
    if (!this.texts) return true;
    const hasPhrase = inText.some((hit) => hit.hasPhrase);
    // Words that stand in some text as they were typed are more likely meant than mistyped.
    const isKnownWord = query.terms.length === 1 && this.texts.has(query.terms[0]);
    if (!others) return !hasPhrase && !isKnownWord;
    // "Ridge regression" is a term of its own, since its other word is the rarer one. "Softmax function" is not.
    const othersAreRarer = this.texts.fewest(others) < this.texts.fewest(terms);
    const isOwnTerm = hasPhrase && terms.length <= others.length && othersAreRarer;
    return isSubject && !isOwnTerm;
  }

  // Returns the symbols that a query finds by their notation, or else by the starts of their words.
  filterSymbols(typed) {
    const { forms, terms } = this.words.gist(this.words.phrase(typed));
    const byNotation = this.symbols.find(typed);
    if (!forms.length || (byNotation.length && !isOrdinary(typed))) return byNotation.map(({ page }) => page);
    return this.pages.filter((page) => {
      if (byNotation.some((hit) => hit.page === page)) return true;
      if (!page.spellings) return false;
      const own = this.words.phrase([...page.synonyms, page.summary].join(" "));
      const startsOwnWord = (form) => own.forms.some((each) => each.startsWith(form));
      return forms.every((form, at) => own.terms.includes(terms[at]) || startsOwnWord(form));
    });
  }
}
