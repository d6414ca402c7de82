// Runs the search forms: the one in the dialog, and the one on the search page.
// The rest of search, in the folder of that name, is loaded when someone opens either.
(() => {
  const FINDER = new URL("search/finder.js", document.currentScript.src);
  const IN_DIALOG = 12; // results; the search page has them all
  const AT_ONCE = 40; // results that are drawn before the reader may type again
  const FIELDS_FOR_TEXT =
    "textarea, [contenteditable], input:not([type=radio], [type=checkbox], [type=range])";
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

  // One search for what a form holds. It gives way as soon as the form starts another.
  class Search {
    constructor(form) {
      this.form = form;
      this.typed = form.elements.q.value;
      this.status = form.querySelector(".search-status");
      this.notice = form.querySelector(".search-notice");
      this.list = form.querySelector(".search-results");
      this.linkToAll = form.querySelector(".search-all"); // Only the dialog has this link.
      latest.set(form, this);
    }

    get isOver() {
      return latest.get(this.form) !== this;
    }

    // With `thenGo`, this opens the first hit as soon as that is certain.
    async run(thenGo) {
      const loading = finderFor(this.form);
      if (!this.typed.trim()) {
        this.clear();
        await loading;
        return;
      }
      if (!this.list.firstChild) this.say("loading");
      const finder = await loading;
      if (!this.isOver) await this.answer(finder, thenGo);
    }

    // The names answer at once, and the texts as soon as they have arrived.
    async answer(finder, thenGo) {
      if (!finder.hasTexts) {
        const hits = finder.find(this.typed);
        this.show(finder, hits);
        if (thenGo && finder.isSettled(this.typed, hits)) return this.go();
        await finder.loadTexts();
        if (this.isOver) return;
      }
      this.showKeepingFocus(finder, finder.find(this.typed));
      if (!thenGo) return;
      // The reader sees that her term is missing before she opens another.
      if (this.notice.hidden) this.go();
      else this.list.querySelector("a").focus();
    }

    say(message, count) {
      this.status.textContent = this.status.dataset[message].replace("{count}", count);
    }

    go() {
      this.list.querySelector("a")?.click();
    }

    clear() {
      this.say("empty");
      this.notice.hidden = true;
      this.list.replaceChildren();
      if (this.linkToAll) this.linkToAll.hidden = true;
    }

    showKeepingFocus(finder, hits) {
      const focusedUrl = this.list.querySelector(":focus")?.href;
      this.show(finder, hits);
      if (!focusedUrl) return;
      const sameLink = [...this.list.querySelectorAll("a")].find((link) => link.href === focusedUrl);
      (sameLink ?? this.form.elements.q).focus();
    }

    async show(finder, hits) {
      const { list, linkToAll } = this;
      const items = (from, to) => hits.slice(from, to).map((hit) => finder.item(hit, list.dataset));
      if (!finder.hasTexts) this.say("loading");
      else this.say(hits.length ? "found" : "none", hits.length);
      this.notice.hidden = !finder.hasTexts || !hits.length || Boolean(hits[0].isNamed);
      list.replaceChildren(...items(0, linkToAll ? IN_DIALOG : AT_ONCE));
      list.scrollTop = 0;
      if (linkToAll) {
        linkToAll.hidden = hits.length <= IN_DIALOG;
        linkToAll.href = `${this.form.action}?${new URLSearchParams({ q: this.typed })}`;
        return;
      }
      if (!finder.hasTexts) return;
      for (let from = AT_ONCE; from < hits.length; from += AT_ONCE) {
        await new Promise((resume) => setTimeout(resume));
        if (this.isOver) return;
        list.append(...items(from, from + AT_ONCE));
      }
    }
  }

  async function search(form, { thenGo = false } = {}) {
    const current = new Search(form);
    try {
      await current.run(thenGo);
    } catch (error) {
      console.error(error);
      if (!current.isOver) current.say("failed");
    }
  }

  // Returns the dialog's finder with its symbols loaded, or null if they cannot be loaded.
  async function symbolFinder() {
    try {
      const finder = await finderFor(dialog().querySelector("form"));
      await finder.loadSymbols();
      return finder;
    } catch {
      return null;
    }
  }

  // Hides the other symbols, and the sections that are then empty.
  function showSymbols(isWanted) {
    for (const row of document.querySelectorAll(".symbol")) row.hidden = !isWanted(row);
    for (const section of document.querySelectorAll(".symbol-section")) {
      section.hidden = !section.querySelector(".symbol:not([hidden])");
    }
  }

  async function filterSymbols(input) {
    const status = document.querySelector(".symbol-filter [role=status]");
    const finder = await symbolFinder();
    const typed = finder ? input.value.trim() : "";
    const pages = typed ? finder.filterSymbols(typed) : [];
    const found = new Set(pages.map(({ url }) => url.split("#")[1]));
    showSymbols((row) => !typed || found.has(row.id));
    document.querySelector(".symbol-sections")?.toggleAttribute("hidden", Boolean(typed));
    const words = dialog().querySelector(".search-status").dataset;
    if (!finder) status.textContent = words.failed;
    else if (!typed) status.textContent = "";
    else status.textContent = found.size ? words.found.replace("{count}", found.size) : words.none;
  }

  // A link may lead to a row that the filter hides.
  function clearSymbolFilter() {
    const input = document.querySelector(".symbol-filter input");
    if (!input?.value) return;
    input.value = "";
    showSymbols(() => true);
    filterSymbols(input);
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
    if (form === pageForm())
      history.replaceState(history.state, "", `?${new URLSearchParams({ q: target.value })}`);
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
    if (isLeaving) clearSymbolFilter();
    if (target.closest(".search-open")) open();
    else if (target === dialog() || isLeaving) dialog().close();
  });

  // An Enter that still waits for the index must not lead a reader away who has closed the dialog.
  function forget({ target }) {
    if (target === dialog() && !target.open) latest.delete(target.querySelector("form"));
  }
  document.addEventListener("close", forget, { capture: true });

  document.addEventListener("keydown", (event) => {
    returnToField(event);
    if (!event.isComposing && handleKey(event)) event.preventDefault();
  });

  // Gives the field the focus back when the reader types among the results. The key then acts on the field.
  function returnToField({ key, target, ctrlKey, metaKey }) {
    const form = formAround(target);
    if (!form || ctrlKey || metaKey) return;
    if (/^(.|Backspace|Dead|Process)$/u.test(key)) form.elements.q.focus();
  }

  // Acts on a key that belongs to the search, and returns whether it was one.
  function handleKey({ key, target, ctrlKey, metaKey }) {
    const form = formAround(target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (form && step) {
      const stops = [...form.querySelectorAll("input, a:not([hidden])")];
      stops[stops.indexOf(target) + step]?.focus();
      return true;
    }
    if (dialog().open) {
      if (key === "Escape") dialog().close();
      return key === "Escape";
    }
    const isShortcut = key === "k" && (ctrlKey || metaKey);
    const isWriting = target.matches(FIELDS_FOR_TEXT);
    if (!isShortcut || isWriting) return false;
    open();
    return true;
  }

  // Material announces each page here, also one that `navigation.instant` has swapped in.
  document$.subscribe(() => {
    const form = pageForm();
    if (!form) return;
    form.elements.q.value = new URLSearchParams(location.search).get("q") ?? "";
    search(form);
  });
})();
