// Gives each page one score for a query, and sorts the pages by it.
//
// Each keyword of the query has a weight, by how rare it is in the dictionary. A page earns that weight times a
// credit, which is at most 1 for a mention in its text, and more for a word of its name. Weights, credits and
// likenesses are maps, keyed by the keyword's position in the query. words.js explains the other words.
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
  sameSpelling: 1.05, // The query has the name letter for letter, apart from case.
  sameCase: 1.03, // The query has it in the same case too.
  quotedTerm: 7, // The text has the query as it was typed, and that has no small words: "ridge regression".
  quotedSentence: 12, // The text has a long query as it was typed.
};
const FACTOR_BY_KIND = { entry: 1, symbol: 0.6, demo: 0.4, page: 0.3 };
const RELIABLE_LIKENESS = 0.7; // A word of this likeness is hardly another word.
const MIN_SENTENCE_WORDS = 5;
const BETWEEN_WORDS = "[^\\p{L}\\p{N}]*"; // This pattern matches spaces and punctuation, such as ", ".

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// Returns one hit for each page that matches, best first. A hit has the `page`, the `terms` to mark in it, the
// `name` that matched best, and `isNamed`, which says whether the page is called what was asked for.
export function rankedHits(query, { pages, names, texts, symbols }) {
  const pairsByName = names.find(query, texts.terms);
  const nameMatches = Array.from(pairsByName, ([name, pairs]) => matchName(name, pairs));
  const mentionsByPosition = new Map();
  for (const keyword of query.keywords) mentionsByPosition.set(keyword.position, texts.find(keyword));
  const weights = keywordWeights(mentionsByPosition, nameMatches, pages.length);

  const hitByPage = new Map();
  addMentions(hitByPage, mentionsByPosition);
  addNameMatches(hitByPage, nameMatches, query, weights);
  const queryAsTyped = new RegExp(query.writtenWords.join(BETWEEN_WORDS), "iu");
  for (const hit of hitByPage.values()) {
    hit.score = weightedSum(creditsOfPage(hit, query, queryAsTyped), weights);
  }
  addSymbolMatches(hitByPage, symbols.find(query.withoutQuestion), weights);

  const hits = [...hitByPage.values()];
  for (const hit of hits) hit.score *= FACTOR_BY_KIND[hit.page.kind ?? "entry"];
  return hits.sort(compareHits);
}

// Orders hits by falling score. Of two with the same score, the page with the lower id comes first.
function compareHits(first, second) {
  return second.score - first.score || first.page.id - second.page.id;
}

// Returns a page's hit, after adding an empty one to the map if the page has none yet.
function hitFor(hitByPage, page) {
  if (!hitByPage.has(page)) {
    hitByPage.set(page, {
      page,
      terms: [],
      textCredits: new Map(),
      nameCredits: new Map(),
      nameScore: 0,
      score: 0,
    });
  }
  return hitByPage.get(page);
}

// Returns the sum of the credits, each times the weight of its keyword.
function weightedSum(credits, weights) {
  let total = 0;
  for (const [position, credit] of credits) total += weights.get(position) * credit;
  return total;
}

// Credits each page for the keywords that its text mentions.
function addMentions(hitByPage, mentionsByPosition) {
  for (const [position, mentions] of mentionsByPosition) {
    for (const { page, terms, relevance } of mentions) {
      const hit = hitFor(hitByPage, page);
      hit.textCredits.set(position, relevance);
      hit.terms.push(...terms);
    }
  }
}

// Credits each page for the one of its names that matches the query best.
function addNameMatches(hitByPage, nameMatches, query, weights) {
  const subject = subjectOf(query, nameMatches);
  for (const match of nameMatches) {
    const hit = hitFor(hitByPage, match.name.page);
    hit.terms.push(...match.terms);

    const credits = creditsOfName(match, query, subject);
    const score = weightedSum(credits, weights);
    if (score <= hit.nameScore) continue;
    hit.name = match.name;
    hit.nameCredits = credits;
    hit.nameScore = score;
    hit.isNamed = isNamedAsAsked(match, query, weights);
  }
}

// Gives each symbol that is written like the query the score for that, unless its words have earned more.
function addSymbolMatches(hitByPage, symbolMatches, weights) {
  const weightOfQuery = sum([...weights.values()]) || 1; // A query of signs alone has no keywords.
  for (const { page, likeness } of symbolMatches) {
    const hit = hitFor(hitByPage, page);
    hit.score = Math.max(hit.score, CREDIT.notation * likeness * weightOfQuery);
    hit.isNamed = true;
  }
}

// Returns how a name matches the query, given the pairs of their similar spans. The result has the `likenesses`
// of the query's keywords that the name has, and as `coverage` the share of the name's keywords that they cover.
function matchName(name, pairs) {
  const likenesses = new Map();
  const coveredNamePositions = new Set();
  const terms = [];
  // The strongest pairs are taken first, and no word on either side is used twice.
  pairs.sort((first, second) => strengthOf(second) - strengthOf(first));
  for (const { querySpan, nameSpan, likeness } of pairs) {
    const reusesQueryWord = querySpan.positions.some((position) => likenesses.has(position));
    const reusesNameWord = nameSpan.positions.some((position) => coveredNamePositions.has(position));
    if (reusesQueryWord || reusesNameWord) continue;
    for (const position of querySpan.positions) likenesses.set(position, likeness);
    for (const position of nameSpan.positions) coveredNamePositions.add(position);
    terms.push(...nameSpan.terms);
  }

  const lowestLikeness = Math.min(...likenesses.values());
  const isReliable = lowestLikeness >= RELIABLE_LIKENESS && !name.isKeyOrInitials;
  const coverage = coveredNamePositions.size / name.keywordCount;
  return { name, likenesses, terms, isReliable, coverage };
}

// Returns a number that grows with the likeness of two spans and with their number of words.
function strengthOf({ querySpan, nameSpan, likeness }) {
  const wordCount = querySpan.positions.length + nameSpan.positions.length;
  return likeness * wordCount;
}

// Returns the weight of each keyword of the query. The fewer pages have it, the more it weighs.
function keywordWeights(mentionsByPosition, nameMatches, pageCount) {
  const weights = new Map();
  for (const [position, mentions] of mentionsByPosition) {
    const pagesWithKeyword = new Set(mentions.map(({ page }) => page));
    for (const { name, likenesses } of nameMatches) {
      if (likenesses.has(position)) pagesWithKeyword.add(name.page);
    }
    // A keyword that no page has counts as being on half a page, which avoids a division by zero.
    const frequency = Math.max(pagesWithKeyword.size, 0.5);
    weights.set(position, 1 + Math.log(pageCount / frequency));
  }
  return weights;
}

// Returns the keyword of the query at which a name starts.
function firstKeywordOf({ name, likenesses }, query) {
  const matchedKeywords = query.keywords.filter(({ position }) => likenesses.has(position));
  if (!name.isOneClause) return matchedKeywords[0];
  // If the query spreads a name of one clause over several clauses, the name belongs to the last of them.
  const lastKeyword = matchedKeywords.at(-1);
  return matchedKeywords.find(({ clause }) => clause === lastKeyword.clause);
}

// Returns the query's subject: the first keyword at which the whole name of an entry starts, or undefined.
function subjectOf(query, nameMatches) {
  const startsOfNames = new Set();
  for (const match of nameMatches) {
    const isEntry = !match.name.page.kind;
    const isWholeName = match.coverage === 1;
    if (isEntry && isWholeName && match.isReliable) startsOfNames.add(firstKeywordOf(match, query));
  }
  return query.keywords.find((keyword) => startsOfNames.has(keyword));
}

// Returns the credit that a name earns for each keyword of the query that it has.
function creditsOfName(match, query, subject) {
  const { name, likenesses, coverage } = match;
  // One word of a longer name says little, and two say much more. So half a name earns a sixteenth of the
  // credit for a whole name if that half is one word, and a quarter if it is two.
  const shareOfWholeName = coverage ** (4 / likenesses.size);
  let credit = name.weight * (CREDIT.inName + CREDIT.wholeName * shareOfWholeName);
  credit *= factorForPosition(match, query, subject);

  // The spelling tells apart names that have the same terms. For the query "k-means++", both "k-means" and
  // "k-means++" are spelled right, so the longer name gets a little more.
  const hasSameSpelling = query.text.toLowerCase().includes(name.text.toLowerCase());
  const bonusForLength = name.text.length / 1000;
  if (hasSameSpelling) credit *= FACTOR.sameSpelling + bonusForLength;
  if (query.text.includes(name.text)) credit *= FACTOR.sameCase;

  const credits = new Map();
  for (const [position, likeness] of likenesses) credits.set(position, credit * likeness);
  return credits;
}

// Returns the factor that raises a name which is the whole query, and lowers one that follows the subject.
function factorForPosition(match, query, subject) {
  const hasAllKeywords = match.likenesses.size === query.keywords.length;
  if (hasAllKeywords) return FACTOR.wholeQuery;
  if (!subject) return 1;
  const firstKeyword = firstKeywordOf(match, query);
  if (firstKeyword.clause > subject.clause) return FACTOR.laterClause;
  if (firstKeyword.position > subject.position) return FACTOR.laterWord;
  return 1;
}

// Returns for each keyword of the query the better of a page's credits for its name and for its text.
// `queryAsTyped` is a regular expression for all words of the query in their order.
function creditsOfPage({ page, textCredits, nameCredits }, query, queryAsTyped) {
  const hasAllKeywords = textCredits.size === query.keywords.length;
  const quotesQuery = hasAllKeywords && queryAsTyped.test(`${page.summary} ${page.text}`);
  const factor = quotesQuery ? factorForQuoting(query) : 1;

  const credits = new Map(nameCredits);
  for (const [position, textCredit] of textCredits) {
    const nameCredit = nameCredits.get(position) ?? 0;
    credits.set(position, Math.max(factor * textCredit, nameCredit));
  }
  return credits;
}

// Returns the factor that a text earns for having the whole query as it was typed.
function factorForQuoting(query) {
  const wordCount = query.forms.length;
  if (wordCount >= MIN_SENTENCE_WORDS) return FACTOR.quotedSentence;
  const hasNoSmallWords = wordCount === query.keywords.length;
  if (wordCount > 1 && hasNoSmallWords) return FACTOR.quotedTerm;
  return 1;
}

// Returns whether a name is what the query asks for, as opposed to a part of another technical term.
function isNamedAsAsked(match, query, weights) {
  const { likenesses, coverage } = match;
  const hasAllKeywords = likenesses.size === query.keywords.length;
  if (hasAllKeywords) return true;
  if (coverage < 1) return false;
  // A verb tells of its noun, as in "my model overfits", and makes no term with the words beside it.
  const matchesByRoot = [...likenesses.values()].includes(LIKENESS.sameRoot);
  if (matchesByRoot) return true;

  const { clause } = firstKeywordOf(match, query);
  const keywordsOfClause = query.keywords.filter((keyword) => keyword.clause === clause);
  const keywordsOfName = keywordsOfClause.filter(({ position }) => likenesses.has(position));
  const weightOf = (keywords) => sum(keywords.map(({ position }) => weights.get(position)));
  const weightOfName = weightOf(keywordsOfName);
  const weightOfOtherWords = weightOf(keywordsOfClause) - weightOfName;
  // The clause is a term of its own if its other words are at least twice as rare as the name, as "trick" is in
  // "kernel trick". Weights are logarithms, so twice as rare means heavier by ln 2.
  return weightOfOtherWords < weightOfName + Math.LN2;
}
