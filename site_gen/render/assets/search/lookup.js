// Says how MiniSearch looks a word up. Both indexes hold terms, which are the stems of words.
import MiniSearch from "../libraries/minisearch.js";

export const newIndex = (fields, tokenize) =>
  new MiniSearch({
    fields,
    tokenize,
    processTerm: (term) => term,
    searchOptions: { tokenize: (term) => [term], weights: { prefix: 0.2, fuzzy: 0.4 } },
  });

export const anyOf = (queries) => ({ combineWith: "OR", queries });
export const startingWith = (form) => ({ queries: [form], prefix: true });

// Matches the terms that are within some typos of a word. A short word may have fewer, and a number none.
export function resembling(form, typos, words) {
  const allowed = /\d/.test(form) ? 0 : Math.min(typos, Math.floor(form.length / 4));
  if (!allowed) return anyOf([]);
  // MiniSearch counts two swapped letters as two typos, so each swap is looked up by itself.
  const swap = (at) => form.slice(0, at) + form[at + 1] + form[at] + form.slice(at + 2);
  const swapped = Array.from({ length: form.length - 1 }, (_, at) => words.term(swap(at)));
  return anyOf([{ queries: [words.stem(form)], fuzzy: allowed }, ...swapped]);
}
