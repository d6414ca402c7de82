// One language's search. The names are small and answer most queries; the texts are loaded after them.
import { Names } from "./names.js";
import { resultItem } from "./results.js";
import { Texts } from "./texts.js";
import { wordsIn } from "./words.js";

const LONGEST_QUERY = 120;

async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.json();
}

export class Finder {
  // The index files lie beside the search page, and their addresses start from there.
  static async load(searchPage, language) {
    const pages = await fetched(new URL("search-names.json", searchPage));
    return new Finder(pages, searchPage, language);
  }

  constructor(pages, searchPage, language) {
    this.searchPage = searchPage;
    this.words = wordsIn(language);
    // The file has the entries that are most linked to first, so a page's place settles a tie.
    this.pages = pages.map((page, place) => ({ synonyms: [], topic: "", text: "", ...page, place }));
    this.names = new Names(this.pages, this.words);
  }

  get hasTexts() {
    return Boolean(this.texts);
  }

  item(hit, kinds) {
    return resultItem(hit, this, kinds);
  }

  loadTexts() {
    this.loading ??= fetched(new URL("search-texts.json", this.searchPage)).then(async (byUrl) => {
      for (const page of this.pages) page.text = byUrl[page.url] ?? "";
      const texts = new Texts(this.pages, this.words);
      await texts.fill();
      this.texts = texts;
    });
    return this.loading.catch((error) => {
      this.loading = undefined;
      throw error;
    });
  }

  // Gives one hit for each page, best first. A name that is no guess keeps its place when the texts arrive.
  find(typed) {
    const query = this.words.phrase(typed.trim().slice(0, LONGEST_QUERY));
    if (!query.joined) return [];
    const named = this.names.find(query);
    let inText = this.texts?.find(query) ?? [];
    if (!named.length && !inText.length) inText = this.texts?.find(query, { some: true }) ?? [];

    // A single word that stands in some text is more likely meant than mistyped.
    const isMeant = query.terms.length === 1 && this.texts?.has(query.terms[0]);
    const before = isMeant ? named.filter((hit) => !hit.isGuess) : named;
    const seen = new Set();
    return [...before, ...inText, ...named].filter(({ page }) => !seen.has(page) && seen.add(page));
  }
}
