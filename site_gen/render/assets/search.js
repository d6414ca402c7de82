// Runs the search forms: the one in the dialog, and the one on the search page.
// The rest of search, in the folder of that name, is loaded when someone opens either.
(() => {
  const FINDER = new URL("search/finder.js", document.currentScript.src);
  const IN_DIALOG = 12; // results; the search page has them all
  const AT_ONCE = 40; // results that are drawn before the reader may type again
  const finders = new Map(); // one for each language
  const latest = new WeakMap(); // each form's newest search, for which the earlier ones give way

  const dialog = () => document.querySelector("dialog.search");
  const pageForm = () => document.querySelector("article .search-form");
  const formAround = (target) => target.closest?.(".search-form");

  function finderFor(form) {
    const url = form.action;
    if (!finders.has(url)) {
      const loading = import(FINDER).then(({ Finder }) => Finder.load(url, form.lang));
      loading.catch(() => finders.delete(url));
      finders.set(url, loading);
    }
    return finders.get(url);
  }

  // Answers what the form holds. With `thenGo` it opens the first hit, as soon as that is certain.
  async function search(form, { thenGo = false } = {}) {
    const typed = form.elements.q.value;
    const [status, list, all] = [".search-status", ".search-results", ".search-all"].map((s) => form.querySelector(s));
    const turn = {};
    latest.set(form, turn);
    const isOver = () => latest.get(form) !== turn;
    const say = (what, count) => (status.textContent = status.dataset[what].replace("{count}", count));
    const go = () => list.querySelector("a")?.click();

    async function show(finder, hits) {
      const items = (from, to) => hits.slice(from, to).map((hit) => finder.item(hit, list.dataset));
      say(finder.hasTexts ? (hits.length ? "found" : "none") : "loading", hits.length);
      list.replaceChildren(...items(0, all ? IN_DIALOG : AT_ONCE));
      list.scrollTop = 0;
      if (all) {
        all.hidden = hits.length <= IN_DIALOG;
        all.href = `${form.action}?${new URLSearchParams({ q: typed })}`;
      }
      for (let from = AT_ONCE; !all && finder.hasTexts && from < hits.length; from += AT_ONCE) {
        await new Promise((resume) => setTimeout(resume));
        if (isOver()) return;
        list.append(...items(from, from + AT_ONCE));
      }
    }

    try {
      const loading = finderFor(form);
      if (!typed.trim()) {
        say("empty");
        list.replaceChildren();
        if (all) all.hidden = true;
        return await loading;
      }
      if (!list.firstChild) say("loading");
      const finder = await loading;
      if (isOver()) return;
      if (!finder.hasTexts) {
        const hits = finder.find(typed);
        show(finder, hits);
        if (thenGo && finder.isSettled(typed, hits)) return go();
        await finder.loadTexts();
        if (isOver()) return;
      }
      const focused = list.querySelector(":focus")?.href;
      show(finder, finder.find(typed));
      if (focused) ([...list.querySelectorAll("a")].find((link) => link.href === focused) ?? form.elements.q).focus();
      if (thenGo) go();
    } catch (error) {
      console.error(error);
      if (!isOver()) say("failed");
    }
  }

  // Hides the symbols that the filter does not find, and the sections that are then empty.
  async function filterSymbols(input) {
    const status = document.querySelector(".symbol-filter [role=status]");
    const finder = await finderFor(dialog().querySelector("form"))
      .then((loaded) => loaded.loadSymbols().then(() => loaded))
      .catch(() => null);
    const typed = finder ? input.value.trim() : "";
    const found = new Set(typed ? finder.filterSymbols(typed).map(({ url }) => url.split("#")[1]) : []);
    for (const row of document.querySelectorAll(".symbol")) row.hidden = Boolean(typed) && !found.has(row.id);
    for (const section of document.querySelectorAll(".symbol-section")) {
      section.hidden = !section.querySelector(".symbol:not([hidden])");
    }
    document.querySelector(".symbol-sections")?.toggleAttribute("hidden", Boolean(typed));
    const words = dialog().querySelector(".search-status").dataset;
    const outcome = found.size ? words.found.replace("{count}", found.size) : words.none;
    status.textContent = finder ? typed && outcome : words.failed;
  }

  function open() {
    const form = pageForm() ?? dialog().querySelector("form");
    if (!pageForm()) dialog().showModal();
    form.elements.q.focus();
    form.elements.q.select();
    search(form);
  }

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".symbol-filter input")) filterSymbols(target);
    const form = formAround(target);
    if (!form) return;
    if (form === pageForm()) history.replaceState(history.state, "", `?${new URLSearchParams({ q: target.value })}`);
    search(form);
  });

  document.addEventListener("submit", (event) => {
    const form = formAround(event.target);
    if (!form) return;
    event.preventDefault();
    search(form, { thenGo: form !== pageForm() });
  });

  document.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
    const isLeaving = target.closest("dialog.search a") && !ctrlKey && !metaKey;
    if (target.closest(".search-open")) open();
    else if (target === dialog() || isLeaving) dialog().close();
  });

  // An Enter that still waits for the index must not lead a reader away who has closed the dialog.
  const forget = ({ target }) => target === dialog() && !target.open && latest.delete(target.querySelector("form"));
  document.addEventListener("close", forget, { capture: true });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const form = formAround(target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const isShortcut = key === "/" || (key === "k" && (event.ctrlKey || event.metaKey));
    const isWriting = target.matches("textarea, input:not([type=radio], [type=checkbox], [type=range])");
    if (event.isComposing) return;
    if (form && step) {
      const stops = [...form.querySelectorAll("input, a:not([hidden])")];
      stops[stops.indexOf(target) + step]?.focus();
    } else if (key === "Escape" && dialog().open) dialog().close();
    else if (isShortcut && !dialog().open && !isWriting) open();
    else return;
    event.preventDefault();
  });

  // Material announces each page here, also one that `navigation.instant` has swapped in.
  document$.subscribe(() => {
    const form = pageForm();
    if (!form) return;
    form.elements.q.value = new URLSearchParams(location.search).get("q") ?? "";
    search(form);
  });
})();
