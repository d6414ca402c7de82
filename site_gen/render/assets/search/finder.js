// One language's search. The names are small and answer most queries; the texts and symbols are loaded after them.
import { fetched } from "../fetched.js";
import { Names } from "./names.js";
import { ranked } from "./ranking.js";
import { resultItem } from "./results.js";
import { isOrdinary, Symbols } from "./symbols.js";
import { Texts } from "./texts.js";
import { wordsIn } from "./words.js";

const LONGEST_QUERY = 120;

async function fetchedJson(url) {
  const response = await fetched(url);
  return response.json();
}

const withDefaults = (page, id) => ({ synonyms: [], topic: "", text: "", ...page, id });

export class Finder {
  loading = {};
  pages = [];
  hasTexts = false;

  // The index files lie beside the search page, and their addresses start from there.
  static async load(searchPage, language) {
    const pages = await fetchedJson(new URL("search-names.json", searchPage));
    return new Finder(pages, searchPage, language);
  }

  constructor(pages, searchPage, language) {
    this.searchPage = searchPage;
    this.words = wordsIn(language);
    this.languageNames = new Intl.DisplayNames(language, { type: "language" });
    this.names = new Names(this.words);
    this.symbols = new Symbols();
    this.texts = new Texts(this.words);
    this.add(pages);
  }

  // The file of names has the entries that are most linked to first, so a page's id settles a tie.
  add(records) {
    for (const record of records) {
      const page = withDefaults(record, this.pages.length);
      this.pages.push(page);
      this.names.add(page);
      this.symbols.add(page);
    }
  }

  async addTexts(byUrl) {
    for (const page of this.pages) page.text = byUrl[page.url] ?? "";
    const texts = new Texts(this.words);
    await texts.fill(this.pages);
    this.texts = texts;
    this.hasTexts = true;
  }

  item(hit, kinds) {
    return resultItem(hit, this, kinds);
  }

  // Loads a file once, and hands it to `use`. A load that failed is tried again.
  loadOnce(file, use) {
    this.loading[file] ??= fetchedJson(new URL(file, this.searchPage)).then(use);
    return this.loading[file].catch((error) => {
      delete this.loading[file];
      throw error;
    });
  }

  loadSymbols() {
    return this.loadOnce("search-symbols.json", (records) => this.add(records));
  }

  async loadTexts() {
    await this.loadSymbols();
    await this.loadOnce("search-texts.json", (byUrl) => this.addTexts(byUrl));
  }

  // Returns whether the first hit can be opened before the texts and symbols have arrived.
  isSettled(typed, [first]) {
    if (!first || first.page.kind || first.name.isCode) return false;
    return isOrdinary(typed) && first.name.text.toLowerCase() === typed.trim().toLowerCase();
  }

  // Returns one hit for each page, best first.
  find(typed) {
    return ranked(this.words.query(typed.trim().slice(0, LONGEST_QUERY)), this);
  }

  // Returns the symbols that a query finds by their notation, or else by the starts of their words.
  filterSymbols(typed) {
    const { telling, bare } = this.words.query(typed);
    const byNotation = this.symbols.find(bare).map(({ page }) => page);
    if (!telling.length || (byNotation.length && !isOrdinary(bare))) return byNotation;
    const byWords = this.pages.filter((page) => {
      if (!page.spellings) return false;
      const { forms } = this.words.phrase([...page.synonyms, page.summary].join(" "));
      return telling.every(({ term }) => forms.some((form) => form.startsWith(term)));
    });
    return [...byNotation, ...byWords];
  }
}
