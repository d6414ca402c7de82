// Gives each page one score for a query, and sorts the pages by it.
//
// Each word of the query has a weight, by how rare it is in the dictionary. A page earns that weight times a
// credit, which is at most 1 for a mention in its text, and more for a word of its name.
import { LIKENESS } from "./names.js";

const CREDIT = {
  inName: 1.2, // for any word of a name
  wholeName: 12, // on top of that, as far as the query covers the name
  notation: 45, // for a symbol that is written as the query is
};
const FACTOR = {
  wholeQuery: 3, // The name has every word of the query.
  laterClause: 0.12, // The name follows the subject, as "neural network" does in "layer of a neural network".
  laterWord: 0.85, // It follows at once, so that a rare word can still win, as in "my model overfits".
  quotedTerm: 7, // The text has the query as it was typed, and that has no small words: "ridge regression".
  quotedSentence: 12, // The text has a long query as it was typed.
};
const KIND = { entry: 1, symbol: 0.6, demo: 0.4, page: 0.3 };
const SURE = 0.7; // A word of this likeness is hardly another word.
const SENTENCE = 5; // words

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// Returns one hit for each page, best first. `isNamed` says whether the page is called what was asked for.
export function ranked(query, { pages, names, texts, symbols }) {
  const pairsByName = names.find(query, (term) => texts.terms.has(term));
  const matches = Array.from(pairsByName, ([name, pairs]) => matchOf(name, pairs));
  const mentions = new Map(query.telling.map((word) => [word.place, texts.find(word)]));
  const weights = weightsOf(mentions, matches, pages.length);
  const hits = new Map();
  function hitOf(page) {
    if (!hits.has(page)) hits.set(page, { page, terms: [], inText: new Map(), inName: new Map(), best: 0 });
    return hits.get(page);
  }
  const earned = (credits) => sum(Array.from(credits, ([place, credit]) => weights.get(place) * credit));

  for (const [place, found] of mentions) {
    for (const { page, terms, fit } of found) {
      hitOf(page).inText.set(place, fit);
      hitOf(page).terms.push(...terms);
    }
  }
  const subject = subjectOf(query, matches);
  for (const match of matches) {
    const hit = hitOf(match.name.page);
    const inName = creditsOfName(match, query, subject);
    hit.terms.push(...match.terms);
    if (earned(inName) <= hit.best) continue;
    const isNamed = isNamedAsAsked(match, query, weights);
    Object.assign(hit, { inName, best: earned(inName), name: match.name, isNamed });
  }
  const quotation = new RegExp(query.written.join("[^\\p{L}\\p{N}]*"), "iu");
  for (const hit of hits.values()) hit.score = earned(creditsOfPage(hit, query, quotation));

  const weightOfQuery = sum([...weights.values()]) || 1;
  for (const { page, likeness } of symbols.find(query.bare)) {
    const hit = hitOf(page);
    hit.score = Math.max(hit.score ?? 0, CREDIT.notation * likeness * weightOfQuery);
    hit.isNamed = true;
  }
  for (const hit of hits.values()) hit.score *= KIND[hit.page.kind ?? "entry"];
  return [...hits.values()].sort((a, b) => b.score - a.score || a.page.id - b.page.id);
}

// Returns how a name meets the query: the likeness of each word of the query that it has, keyed by the word's
// place, and the share of the name that these words cover. No word on either side is used twice.
function matchOf(name, pairs) {
  const value = ({ asked, own, likeness }) => likeness * (asked.places.length + own.places.length);
  const likenesses = new Map();
  const covered = new Set();
  const terms = [];
  for (const { asked, own, likeness } of pairs.sort((a, b) => value(b) - value(a))) {
    if (asked.places.some((place) => likenesses.has(place))) continue;
    if (own.places.some((place) => covered.has(place))) continue;
    for (const place of asked.places) likenesses.set(place, likeness);
    for (const place of own.places) covered.add(place);
    terms.push(...own.terms);
  }
  const isSure = Math.min(...likenesses.values()) >= SURE && !name.isCode;
  return { name, likenesses, terms, isSure, coverage: covered.size / name.size };
}

// Returns the weight of each word of the query, keyed by its place. The fewer pages have it, the more it weighs.
function weightsOf(mentions, matches, pageCount) {
  const weights = new Map();
  for (const [place, found] of mentions) {
    const named = matches.filter(({ likenesses }) => likenesses.has(place)).map(({ name }) => name);
    const having = new Set([...found, ...named].map(({ page }) => page));
    weights.set(place, 1 + Math.log(pageCount / Math.max(having.size, 0.5)));
  }
  return weights;
}

// Returns the word of the query at which a name stands. Small words part a query into clauses. A name without
// small words that is spread over several clauses belongs to the last.
function positionOf({ name, likenesses }, query) {
  const own = query.telling.filter(({ place }) => likenesses.has(place));
  return name.isOneClause ? own.find(({ clause }) => clause === own.at(-1).clause) : own[0];
}

// Returns the first word of the query at which the whole name of an entry stands, if there is one.
function subjectOf(query, matches) {
  const whole = matches.filter(({ name, coverage, isSure }) => !name.page.kind && coverage === 1 && isSure);
  const positions = whole.map((match) => positionOf(match, query));
  return query.telling.find((word) => positions.includes(word));
}

function creditsOfName(match, query, subject) {
  const { name, likenesses, coverage } = match;
  // One word of a longer name says little, and two say much more.
  const fit = coverage ** (4 / likenesses.size);
  let credit = name.worth * (CREDIT.inName + CREDIT.wholeName * fit);
  const position = positionOf(match, query);
  if (likenesses.size === query.telling.length) credit *= FACTOR.wholeQuery;
  else if (subject && position.clause > subject.clause) credit *= FACTOR.laterClause;
  else if (subject && position.place > subject.place) credit *= FACTOR.laterWord;
  // The spelling tells apart names that have the same terms, such as "k-means" and "k-means++".
  if (query.text.toLowerCase().includes(name.text.toLowerCase())) credit *= 1.05 + name.text.length / 1000;
  if (query.text.includes(name.text)) credit *= 1.03;
  return new Map(Array.from(likenesses, ([place, likeness]) => [place, credit * likeness]));
}

// Returns the better of a page's two credits for each word of the query.
function creditsOfPage({ page, inText, inName }, query, quotation) {
  const hasAllWords = inText.size === query.telling.length;
  const isQuoted = hasAllWords && quotation.test(`${page.summary} ${page.text}`);
  const isTerm = query.forms.length > 1 && query.forms.length === query.telling.length;
  let factor = 1;
  if (isQuoted && query.forms.length >= SENTENCE) factor = FACTOR.quotedSentence;
  else if (isQuoted && isTerm) factor = FACTOR.quotedTerm;
  const credits = new Map(inName);
  for (const [place, fit] of inText) credits.set(place, Math.max(factor * fit, inName.get(place) ?? 0));
  return credits;
}

// A name is what was asked for if it has all the words. Otherwise it has to be there whole, and its clause must
// not be a term of its own. "Kernel trick" is one, since "trick" is at least twice as rare as "kernel".
function isNamedAsAsked(match, query, weights) {
  if (match.likenesses.size === query.telling.length) return true;
  if (match.coverage < 1) return false;
  // A verb tells of its noun, as in "my model overfits", and makes no term with the words beside it.
  if ([...match.likenesses.values()].includes(LIKENESS.sameRoot)) return true;
  const position = positionOf(match, query);
  const clause = query.telling.filter((word) => word.clause === position.clause);
  const weightOf = (words) => sum(words.map(({ place }) => weights.get(place)));
  const own = clause.filter(({ place }) => match.likenesses.has(place));
  return weightOf(own) + Math.LN2 > weightOf(clause) - weightOf(own);
}
