// Says how MiniSearch looks a word up. Both indexes hold terms, which are the stems of words.
import MiniSearch from "../libraries/minisearch.js";

const LETTERS_PER_TYPO = 4; // A word may have one typo for each this many letters.

// Returns an empty index of these fields. `tokenize` returns the terms in a field's text.
export function newIndex(fields, tokenize) {
  return new MiniSearch({
    fields,
    tokenize,
    // words.js has already made the terms, so MiniSearch must not change or split them.
    processTerm: (term) => term,
    searchOptions: { tokenize: (term) => [term], weights: { prefix: 0.2, fuzzy: 0.4 } },
  });
}

// Returns a MiniSearch query for whatever matches one of these queries.
export function anyOf(queries) {
  return { combineWith: "OR", queries };
}

// Returns a MiniSearch query for the terms that start with these letters.
export function prefixQuery(letters) {
  return { queries: [letters], prefix: true };
}

// Returns a MiniSearch query for the terms that are within `maxTypos` of a word.
// A short word may have fewer typos, and one with a digit none. `words` comes from `wordsIn`.
export function typoQuery(form, maxTypos, words) {
  const hasDigit = /\d/.test(form);
  const allowedTypos = Math.min(maxTypos, Math.floor(form.length / LETTERS_PER_TYPO));
  if (hasDigit || allowedTypos === 0) return anyOf([]);

  const queries = [{ queries: [words.stem(form)], fuzzy: allowedTypos }];
  // MiniSearch counts two swapped letters as two typos, so each swap is looked up by itself.
  for (let index = 0; index < form.length - 1; index++) {
    const withSwappedLetters = form.slice(0, index) + form[index + 1] + form[index] + form.slice(index + 2);
    queries.push(words.term(withSwappedLetters));
  }
  return anyOf(queries);
}
