// Shows one hit, with the words that matched marked. Only a symbol's MathML, which the build made, goes in as markup.

const EXCERPT_LENGTH = 170; // An excerpt has about this many characters.
const LEAD_LENGTH = 40; // About this many of them stand before its first marked word.
const MAX_EXCERPT_CANDIDATES = 100;
const FINAL_ELLIPSIS = / …$/; // A summary that was cut short ends like "the mean of …".

function newElement(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

// Returns the start, the end and the term of each word of a text.
function locateWords(text, words) {
  const locatedWords = [];
  let end = 0;
  for (const word of words.split(text)) {
    const start = text.indexOf(word, end);
    end = start + word.length;
    locatedWords.push({ start, end, term: words.term(word) });
  }
  return locatedWords;
}

// Returns the start, the end and the term of each word of a text that has one of these terms.
function matchesIn(text, terms, words) {
  // A word with a hyphen is also indexed without it, so both its halves may match as one word.
  function matchWhenJoined(left, right) {
    if (!left || !right || text[left.end] !== "-") return false;
    const joinedWord = text.slice(left.start, right.end).replace("-", "");
    return terms.includes(words.term(joinedWord));
  }

  const locatedWords = locateWords(text, words);
  return locatedWords.filter((word, index) => {
    const previousWord = locatedWords[index - 1];
    const nextWord = locatedWords[index + 1];
    return (
      terms.includes(word.term) || matchWhenJoined(word, nextWord) || matchWhenJoined(previousWord, word)
    );
  });
}

function matchesBetween(matches, start, end) {
  return matches.filter((match) => match.start >= start && match.end <= end);
}

// Returns the text from `start` to `end` as a list of strings and `<mark>` elements, one for each match.
function markMatches(text, matches, start = 0, end = text.length) {
  const nodes = [];
  let position = start;
  for (const match of matchesBetween(matches, start, end)) {
    nodes.push(text.slice(position, match.start));
    nodes.push(newElement("mark", text.slice(match.start, match.end)));
    position = match.end;
  }
  nodes.push(text.slice(position, end));
  return nodes;
}

// Returns where the first stretch of a text starts that has the greatest number of different terms.
function bestExcerptStart(matches) {
  function countTermsFrom(start) {
    const matchesInside = matchesBetween(matches, start, start + EXCERPT_LENGTH);
    return new Set(matchesInside.map(({ term }) => term)).size;
  }

  let bestStart = 0;
  for (const match of matches.slice(0, MAX_EXCERPT_CANDIDATES)) {
    const start = Math.max(0, match.start - LEAD_LENGTH);
    if (countTermsFrom(start) > countTermsFrom(bestStart)) bestStart = start;
  }
  return bestStart;
}

// Returns the nodes of a short excerpt of a text, with its matches marked and an ellipsis at each cut.
function excerptNodes(text, matches) {
  const roughStart = bestExcerptStart(matches);
  const roughEnd = roughStart + EXCERPT_LENGTH;

  // Each cut moves on to the next space, if there is one nearby. Some languages have no spaces.
  const spaceNearStart = text.slice(roughStart, roughStart + LEAD_LENGTH).indexOf(" ");
  const cutsAtSpace = roughStart > 0 && spaceNearStart !== -1;
  const start = cutsAtSpace ? roughStart + spaceNearStart + 1 : roughStart;
  const [restOfLastWord] = text.slice(roughEnd, roughEnd + LEAD_LENGTH).split(" ");
  const end = roughEnd + restOfLastWord.length;

  const nodes = markMatches(text, matches, start, end);
  if (start > 0) nodes.unshift("… ");
  if (end < text.length) nodes.push(" …");
  return nodes;
}

// Returns a page's summary followed by its text.
function wholeText({ summary, text }) {
  // An entry without an abstract has the start of its text for a summary, which need not be shown twice.
  const startsWithSummary = text.startsWith(summary.replace(FINAL_ELLIPSIS, ""));
  if (startsWithSummary) return text;
  return `${summary} ${text}`.trim();
}

// Returns the small text beside a hit's title: the synonym that matched, or else the page's kind or topic.
function noteFor({ page, name }, titleMatches, labelByKind) {
  const titleExplainsHit = page.html || titleMatches.length > 0;
  const isFoundBySynonym = name && !name.isKeyOrInitials && !titleExplainsHit;
  if (isFoundBySynonym) return name.text;
  return labelByKind[page.kind] ?? page.topic;
}

// Returns the `<li>` that shows a hit. `labelByKind` has the site's words for the pages that are not entries.
export function resultItem(hit, finder, labelByKind) {
  const { page } = hit;
  const findMatches = (text) => matchesIn(text, hit.terms, finder.words);

  const titleMatches = findMatches(page.title);
  const title = newElement("b", ...markMatches(page.title, titleMatches));
  if (page.html) title.innerHTML = page.html; // A symbol's title is its MathML.
  const link = newElement("a", title);
  link.href = new URL(page.url, finder.searchPage);

  const note = noteFor(hit, titleMatches, labelByKind);
  if (note) link.append(" ", newElement("small", ...markMatches(note, findMatches(note))));

  // A page that was found by its name shows what it is, and any other shows where the words stand.
  const text = hit.isNamed ? page.summary : wholeText(page);
  const excerpt = newElement("span", ...excerptNodes(text, findMatches(text)));
  const isUntranslated = Boolean(page.lang);
  if (isUntranslated) {
    title.lang = page.lang;
    excerpt.lang = page.lang;
    const languageLabel = newElement("small", finder.languageNames.of(page.lang));
    languageLabel.className = "search-language";
    link.append(" ", languageLabel);
  }
  link.append(" ", excerpt);

  const item = newElement("li", link);
  item.className = "search-result";
  return item;
}
