// Shows one hit, with the words that matched marked. Only a symbol's MathML, which the build made, goes in as markup.

const SNIPPET = 170; // characters
const LEAD = 40; // characters before the first marked word

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Gives the start, the end and the term of each word of the text that matched.
function matchesIn(text, terms, words) {
  let end = 0;
  const all = words.split(text).map((word) => {
    const start = text.indexOf(word, end);
    end = start + word.length;
    return { start, end, term: words.term(word) };
  });
  // A word with a hyphen is also indexed without it.
  function matchTogether(one, next) {
    if (!one || !next || text[one.end] !== "-") return false;
    const joined = text.slice(one.start, next.end).replace("-", "");
    return terms.includes(words.term(joined));
  }
  return all.filter(
    (word, at) =>
      terms.includes(word.term) || matchTogether(word, all[at + 1]) || matchTogether(all[at - 1], word),
  );
}

function marked(text, matches, from = 0, to = text.length) {
  const pieces = [];
  let cursor = from;
  for (const { start, end } of matches.filter((match) => match.start >= from && match.end <= to)) {
    pieces.push(text.slice(cursor, start), element("mark", text.slice(start, end)));
    cursor = end;
  }
  return [...pieces, text.slice(cursor, to)];
}

// Gives the first stretch of the text that has the most different matches.
function snippet(text, matches) {
  function variety(from) {
    const inside = matches.filter(({ start, end }) => start >= from && end <= from + SNIPPET);
    return new Set(inside.map(({ term }) => term)).size;
  }
  const starts = [0, ...matches.slice(0, 100).map(({ start }) => Math.max(0, start - LEAD))];
  const best = starts.reduce((a, b) => (variety(b) > variety(a) ? b : a));
  // The cuts move to a space, in a language that has one nearby.
  const nearStart = text.slice(best, best + LEAD);
  const from = best ? best + nearStart.indexOf(" ") + 1 : 0;
  const nearEnd = text.slice(best + SNIPPET, best + SNIPPET + LEAD);
  const to = best + SNIPPET + `${nearEnd} `.indexOf(" ");
  const pieces = marked(text, matches, from, to);
  if (from) pieces.unshift("… ");
  if (to < text.length) pieces.push(" …");
  return pieces;
}

// An entry without an abstract has the start of its text for a summary, which need not be shown twice.
function wholeText({ summary, text }) {
  const startsWithSummary = text.startsWith(summary.replace(/ …$/, ""));
  return startsWithSummary ? text : `${summary} ${text}`.trim();
}

// `kinds` has the site's words for the pages that are not entries.
export function resultItem({ page, name, terms, isNamed }, { words, searchPage, languageNames }, kinds) {
  const find = (text) => matchesIn(text, terms, words);
  const title = element("b", ...marked(page.title, find(page.title)));
  if (page.html) title.innerHTML = page.html;
  const link = element("a", title);
  link.href = new URL(page.url, searchPage);

  // A synonym that matched is shown if the title does not explain the hit.
  const isFoundBySynonym = name && !name.isCode && !page.html && !find(page.title).length;
  const note = isFoundBySynonym ? name.text : (kinds[page.kind] ?? page.topic);
  if (note) link.append(" ", element("small", ...marked(note, find(note))));

  // A page that was found by its name shows what it is, and any other shows where the words stand.
  const shown = isNamed ? page.summary : wholeText(page);
  const excerpt = element("span", ...snippet(shown, find(shown)));
  if (page.lang) {
    title.lang = page.lang;
    excerpt.lang = page.lang;
    const language = element("small", languageNames.of(page.lang));
    language.className = "search-language";
    link.append(" ", language);
  }
  link.append(" ", excerpt);
  return Object.assign(element("li", link), { className: "search-result" });
}
