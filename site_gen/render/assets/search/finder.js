// One language's search. The names are small and answer most queries; the texts and symbols are loaded after them.
import { fetchOrThrow } from "../fetched.js";
import { Names } from "./names.js";
import { rankedHits } from "./ranking.js";
import { resultItem } from "./results.js";
import { isOrdinaryText, Symbols } from "./symbols.js";
import { Texts } from "./texts.js";
import { wordsIn } from "./words.js";

const MAX_QUERY_LENGTH = 120;

async function fetchJson(url) {
  const response = await fetchOrThrow(url);
  return response.json();
}

export class Finder {
  promiseByFile = {};
  pages = [];
  hasTexts = false;

  // Returns a finder that knows the pages' names. The index files lie beside `searchPage`, which is a URL.
  static async load(searchPage, language) {
    const records = await fetchJson(new URL("search-names.json", searchPage));
    return new Finder(records, searchPage, language);
  }

  constructor(records, searchPage, language) {
    this.searchPage = searchPage;
    this.words = wordsIn(language);
    this.languageNames = new Intl.DisplayNames(language, { type: "language" });
    this.names = new Names(this.words);
    this.symbols = new Symbols();
    this.texts = new Texts(this.words); // This stays empty until `addTexts` replaces it.
    this.add(records);
  }

  // Adds a page for each record of an index file.
  add(records) {
    for (const record of records) {
      // The entries that are most linked to come first, so the lower id wins a tie.
      const id = this.pages.length;
      const page = { synonyms: [], topic: "", text: "", ...record, id };
      this.pages.push(page);
      this.names.add(page);
      this.symbols.add(page);
    }
  }

  // Gives each page its text and indexes it. Searches go on using the old index until the new one is complete.
  async addTexts(textByUrl) {
    for (const page of this.pages) page.text = textByUrl[page.url] ?? "";
    const texts = new Texts(this.words);
    await texts.fill(this.pages);
    this.texts = texts;
    this.hasTexts = true;
  }

  // Returns the `<li>` that shows a hit. `labelByKind` has the site's words for pages that are not entries.
  listItem(hit, labelByKind) {
    return resultItem(hit, this, labelByKind);
  }

  // Loads a JSON file and hands its content to `onLoad`, only once. After a failure, the next call tries again.
  async loadOnce(file, onLoad) {
    if (!this.promiseByFile[file]) {
      const url = new URL(file, this.searchPage);
      this.promiseByFile[file] = fetchJson(url).then(onLoad);
    }
    try {
      await this.promiseByFile[file];
    } catch (error) {
      delete this.promiseByFile[file];
      throw error;
    }
  }

  loadSymbols() {
    return this.loadOnce("search-symbols.json", (records) => this.add(records));
  }

  // Loads the texts, after the symbols, since the index of texts has to cover those too.
  async loadTexts() {
    await this.loadSymbols();
    await this.loadOnce("search-texts.json", (textByUrl) => this.addTexts(textByUrl));
  }

  // Returns whether the first hit is an entry with just the name that was typed.
  // Such a hit can be opened before the texts and symbols have arrived.
  isFirstHitCertain(queryText, hits) {
    const [firstHit] = hits;
    if (!firstHit) return false;
    const isEntry = !firstHit.page.kind;
    if (!isEntry || firstHit.name.isKeyOrInitials) return false;
    const hasExactName = firstHit.name.text.toLowerCase() === queryText.trim().toLowerCase();
    return hasExactName && isOrdinaryText(queryText);
  }

  // Returns one hit for each page that matches, best first.
  find(queryText) {
    const shortenedText = queryText.trim().slice(0, MAX_QUERY_LENGTH);
    return rankedHits(this.words.parseQuery(shortenedText), this);
  }

  // Returns the symbols that a query finds by their notation, and then those that it finds by their words.
  filterSymbols(queryText) {
    const { keywords, withoutQuestion } = this.words.parseQuery(queryText);
    const symbolsByNotation = this.symbols.find(withoutQuestion).map(({ page }) => page);
    const isKnownFormula = symbolsByNotation.length > 0 && !isOrdinaryText(withoutQuestion);
    if (keywords.length === 0 || isKnownFormula) return symbolsByNotation;

    const allSymbols = this.pages.filter((page) => page.spellings);
    const symbolsByWords = allSymbols.filter((symbol) => this.hasAllKeywords(symbol, keywords));
    return [...symbolsByNotation, ...symbolsByWords];
  }

  // Returns whether each keyword's term starts a word in a symbol's synonyms or summary.
  hasAllKeywords(symbol, keywords) {
    const description = [...symbol.synonyms, symbol.summary].join(" ");
    const { forms } = this.words.parsePhrase(description);
    return keywords.every(({ term }) => forms.some((form) => form.startsWith(term)));
  }
}
