// Search by name first, then by the words of the text. Nothing is loaded until the dialog opens.
(() => {
  const here = document.currentScript.src;
  const dialog = document.querySelector("dialog.search");
  const [input, status, list] = ["input", ".search-status", ".search-results"].map((s) => dialog.querySelector(s));
  const MOST_RESULTS = 30;
  let records, pagesWithWord, loading;

  // As `fold` and `WORD` do when the index is built.
  const wordsOf = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

  async function load() {
    const get = async (name) => (await fetch(new URL(`search-${name}.json`, here))).json();
    try {
      records = await get("names");
      for (const record of records) record.phrases = [record.title, ...record.names].map((n) => wordsOf(n).join(" "));
      update();
      pagesWithWord = Object.entries(await get("words"));
      update();
    } catch {
      loading = undefined;
      status.textContent = "The search index cannot be loaded. The A–Z index lists every entry.";
    }
  }

  // Lower is better; undefined is no match.
  function rankByName(record, typed, words) {
    const query = words.join(" ");
    const tests = [
      (_, i) => (record.names[i - 1] ?? record.title).toLowerCase() === typed,
      (phrase) => phrase.replaceAll(" ", "") === words.join(""),
      (phrase) => phrase.startsWith(query),
      (phrase) => words.every((word) => ` ${phrase}`.includes(` ${word}`)),
      (phrase) => query.length > 2 && phrase.includes(query),
    ];
    for (const [rank, test] of tests.entries()) {
      const which = record.phrases.findIndex(test);
      if (which >= 0) return rank + (which ? 0.5 : 0) + (record.kind === "entry" ? 0 : tests.length);
    }
  }

  function pagesWithAll(words) {
    const pagesWith = (word) => new Set(pagesWithWord.filter(([w]) => w.startsWith(word)).flatMap(([, pages]) => pages));
    const [first, ...others] = words.map(pagesWith);
    return new Set([...first].filter((page) => others.every((pages) => pages.has(page))));
  }

  function item({ kind, url, title, summary }) {
    const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    const [row, link] = [element("li"), element("a")];
    link.href = new URL(`../../${url}`, here);
    link.append(element("b", title), kind === "entry" ? "" : element("small", kind), element("span", summary));
    row.append(link);
    return row;
  }

  function update() {
    const typed = input.value.trim().toLowerCase();
    const words = wordsOf(typed);
    if (!records || !words.length) {
      status.textContent = words.length ? "Loading…" : "Type a term, a synonym or any word.";
      return list.replaceChildren();
    }
    const inText = pagesWithWord ? pagesWithAll(words) : new Set();
    const found = records
      .map((record, n) => ({ record, rank: rankByName(record, typed, words) ?? (inText.has(n) ? 99 : undefined) }))
      .filter(({ rank }) => rank !== undefined)
      .sort((a, b) => a.rank - b.rank || (a.rank < 99 && a.record.title.length - b.record.title.length));
    status.textContent = `${found.length || "No"} result${found.length === 1 ? "" : "s"}`;
    list.replaceChildren(...found.slice(0, MOST_RESULTS).map(({ record }) => item(record)));
  }

  function open() {
    dialog.showModal();
    input.select();
    loading ??= load();
    update();
  }

  document$.subscribe(() => dialog.close());
  document.querySelector(".search-open").addEventListener("click", open);
  input.addEventListener("input", update);
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    const isShortcut = event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey));
    if (isShortcut && !dialog.open && !event.target.matches("textarea, input:not([type=radio], [type=checkbox])")) {
      event.preventDefault();
      open();
    }
  });
})();
