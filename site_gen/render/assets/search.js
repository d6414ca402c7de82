// Runs the search forms: the one in the dialog, and the one on the search page.
// The rest of search, in the folder of that name, is loaded when someone opens either.
(() => {
  const FINDER_URL = new URL("search/finder.js", document.currentScript.src);
  const RESULTS_IN_DIALOG = 12; // The search page has them all.
  const RESULTS_PER_BATCH = 40; // This many are drawn before the reader may type again.
  const TEXT_FIELDS = "textarea, [contenteditable], input:not([type=radio], [type=checkbox], [type=range])";
  // The name of a key that edits text: a character such as "a", Backspace, or a step of an input method.
  const TYPING_KEY = /^(.|Backspace|Dead|Process)$/u;
  const STEP_BY_ARROW_KEY = { ArrowDown: 1, ArrowUp: -1 };

  const finderBySearchPage = new Map(); // Each language has its own search page, and a promise of a finder.
  const newestSearchByForm = new WeakMap();

  const getDialog = () => document.querySelector("dialog.search");
  const getPageForm = () => document.querySelector("article .search-form"); // Only the search page has it.
  const formAround = (target) => target.closest?.(".search-form");

  // Returns a promise of the `Finder` for a form's language. It is loaded once, or again after a failure.
  function finderFor(form) {
    const searchPage = form.action;
    if (!finderBySearchPage.has(searchPage)) {
      const finderPromise = import(FINDER_URL).then(({ Finder }) => Finder.load(searchPage, form.lang));
      finderPromise.catch(() => finderBySearchPage.delete(searchPage));
      finderBySearchPage.set(searchPage, finderPromise);
    }
    return finderBySearchPage.get(searchPage);
  }

  // Returns a promise that resolves after the browser has had a turn to handle the reader's input.
  const yieldToBrowser = () => new Promise((resolve) => setTimeout(resolve));

  // One search for the text in a form. It stops as soon as the form starts another.
  class Search {
    constructor(form) {
      this.form = form;
      this.queryText = form.elements.q.value;
      this.status = form.querySelector(".search-status");
      this.noSuchNameNotice = form.querySelector(".search-notice");
      this.resultList = form.querySelector(".search-results");
      this.linkToAll = form.querySelector(".search-all"); // Only the dialog has this link.
      newestSearchByForm.set(form, this);
    }

    get isSuperseded() {
      return newestSearchByForm.get(this.form) !== this;
    }

    // Loads the finder and shows the results. With `opensFirstHit`, it then opens the first of them.
    async run(opensFirstHit) {
      const finderPromise = finderFor(this.form);
      if (!this.queryText.trim()) {
        this.clear();
        await finderPromise; // The reader then learns of a failure before typing.
        return;
      }
      const showsEarlierResults = this.resultList.hasChildNodes();
      if (!showsEarlierResults) this.showStatus("loading");
      const finder = await finderPromise;
      if (!this.isSuperseded) await this.findAndShow(finder, opensFirstHit);
    }

    // Shows the hits among the pages' names at once, and all hits as soon as the pages' texts have arrived.
    async findAndShow(finder, opensFirstHit) {
      if (!finder.hasTexts) {
        const hitsByName = finder.find(this.queryText);
        this.showHits(finder, hitsByName);
        if (opensFirstHit && finder.isFirstHitCertain(this.queryText, hitsByName)) {
          this.openFirstHit();
          return;
        }
        await finder.loadTexts();
        if (this.isSuperseded) return;
      }

      this.showHitsKeepingFocus(finder, finder.find(this.queryText));
      if (!opensFirstHit) return;
      // If no entry has the name, the reader has to see that notice before opening another page.
      if (this.noSuchNameNotice.hidden) this.openFirstHit();
      else this.resultList.querySelector("a").focus();
    }

    // Shows one of the messages that the status line has as data attributes, such as `data-loading`.
    showStatus(messageName, count) {
      const message = this.status.dataset[messageName];
      this.status.textContent = message.replace("{count}", count);
    }

    openFirstHit() {
      this.resultList.querySelector("a")?.click();
    }

    clear() {
      this.showStatus("empty");
      this.noSuchNameNotice.hidden = true;
      this.resultList.replaceChildren();
      if (this.linkToAll) this.linkToAll.hidden = true;
    }

    // Shows new hits. If a result had the focus, the same result gets it again, or else the text field.
    showHitsKeepingFocus(finder, hits) {
      const focusedUrl = this.resultList.querySelector(":focus")?.href;
      this.showHits(finder, hits);
      if (!focusedUrl) return;
      const links = [...this.resultList.querySelectorAll("a")];
      const sameLink = links.find((link) => link.href === focusedUrl);
      if (sameLink) sameLink.focus();
      else this.form.elements.q.focus();
    }

    // Replaces the results. The dialog shows the first few, and the search page goes on to add the rest.
    async showHits(finder, hits) {
      this.showSummary(finder, hits);
      const isInDialog = Boolean(this.linkToAll);
      const firstHits = hits.slice(0, isInDialog ? RESULTS_IN_DIALOG : RESULTS_PER_BATCH);
      this.resultList.replaceChildren(...this.listItems(finder, firstHits));
      this.resultList.scrollTop = 0;

      if (isInDialog) {
        const urlQuery = new URLSearchParams({ q: this.queryText });
        this.linkToAll.href = `${this.form.action}?${urlQuery}`;
        this.linkToAll.hidden = hits.length <= RESULTS_IN_DIALOG;
      } else if (finder.hasTexts) {
        await this.appendLaterBatches(finder, hits);
      }
    }

    // Shows the number of hits, and a notice if no page has the name that the reader has asked for.
    showSummary(finder, hits) {
      const hasHits = hits.length > 0;
      if (!finder.hasTexts) this.showStatus("loading");
      else if (hasHits) this.showStatus("found", hits.length);
      else this.showStatus("none", 0);
      const hasOnlyMentions = finder.hasTexts && hasHits && !hits[0].isNamed;
      this.noSuchNameNotice.hidden = !hasOnlyMentions;
    }

    // Adds the hits after the first batch, and lets the reader type between the batches.
    async appendLaterBatches(finder, hits) {
      for (let start = RESULTS_PER_BATCH; start < hits.length; start += RESULTS_PER_BATCH) {
        await yieldToBrowser();
        if (this.isSuperseded) return;
        const batch = hits.slice(start, start + RESULTS_PER_BATCH);
        this.resultList.append(...this.listItems(finder, batch));
      }
    }

    listItems(finder, hits) {
      const labelByKind = this.resultList.dataset;
      return hits.map((hit) => finder.listItem(hit, labelByKind));
    }
  }

  // Searches for the text in a form, and tells the reader if that fails.
  async function runSearch(form, { opensFirstHit = false } = {}) {
    const search = new Search(form);
    try {
      await search.run(opensFirstHit);
    } catch (error) {
      console.error(error);
      if (!search.isSuperseded) search.showStatus("failed");
    }
  }

  // Returns the dialog's finder with its symbols loaded, or null if they cannot be loaded.
  async function loadSymbolFinder() {
    try {
      const finder = await finderFor(getDialog().querySelector("form"));
      await finder.loadSymbols();
      return finder;
    } catch {
      return null;
    }
  }

  // Shows only the rows of the list of symbols that `shouldShow` accepts, and the sections that have such rows.
  function showSymbolRows(shouldShow) {
    for (const row of document.querySelectorAll(".symbol")) row.hidden = !shouldShow(row);
    for (const section of document.querySelectorAll(".symbol-section")) {
      const hasVisibleRow = section.querySelector(".symbol:not([hidden])");
      section.hidden = !hasVisibleRow;
    }
  }

  // Narrows the list of symbols to those that match the text in its filter field, and shows their number.
  async function filterSymbols(field) {
    const status = document.querySelector(".symbol-filter [role=status]");
    const finder = await loadSymbolFinder();
    const messages = getDialog().querySelector(".search-status").dataset;
    const linksToSections = document.querySelector(".symbol-sections");
    const queryText = field.value.trim();
    if (!finder || !queryText) {
      showSymbolRows(() => true);
      linksToSections?.toggleAttribute("hidden", false);
      status.textContent = finder ? "" : messages.failed;
      return;
    }

    const rowIds = new Set();
    for (const symbol of finder.filterSymbols(queryText)) {
      const [_page, fragment] = symbol.url.split("#");
      rowIds.add(fragment);
    }
    showSymbolRows((row) => rowIds.has(row.id));
    linksToSections?.toggleAttribute("hidden", true);
    status.textContent = rowIds.size > 0 ? messages.found.replace("{count}", rowIds.size) : messages.none;
  }

  // Empties the filter of the list of symbols, since a link may lead to a row that it hides.
  function clearSymbolFilter() {
    const field = document.querySelector(".symbol-filter input");
    if (!field?.value) return;
    field.value = "";
    showSymbolRows(() => true); // The row has to show at once, and `filterSymbols` first waits for the finder.
    filterSymbols(field);
  }

  // Puts the focus into the form of the search page, or on any other page into that of the dialog.
  function openSearch() {
    let form = getPageForm();
    if (!form) {
      form = getDialog().querySelector("form");
      getDialog().showModal();
    }
    form.elements.q.focus();
    form.elements.q.select();
    runSearch(form);
  }

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".symbol-filter input")) filterSymbols(target);
    const form = formAround(target);
    if (!form) return;
    if (form === getPageForm()) {
      const urlQuery = new URLSearchParams({ q: target.value });
      history.replaceState(history.state, "", `?${urlQuery}`);
    }
    runSearch(form);
  });

  document.addEventListener("submit", (event) => {
    const form = formAround(event.target);
    if (!form) return;
    event.preventDefault();
    const isInDialog = form !== getPageForm();
    runSearch(form, { opensFirstHit: isInDialog });
  });

  document.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
    const opensNewTab = ctrlKey || metaKey;
    const followsLinkInDialog = target.closest("dialog.search a") && !opensNewTab;
    const isOnBackdrop = target === getDialog();
    if (followsLinkInDialog) clearSymbolFilter();
    if (target.closest(".search-open")) openSearch();
    else if (isOnBackdrop || followsLinkInDialog) getDialog().close();
  });

  // Stops the dialog's search when it closes. Otherwise an Enter that still waits for the index would open a hit.
  function cancelSearchOnClose({ target }) {
    if (target === getDialog() && !target.open) newestSearchByForm.delete(target.querySelector("form"));
  }
  // The event does not bubble, so the document sees it only by capturing.
  document.addEventListener("close", cancelSearchOnClose, { capture: true });

  document.addEventListener("keydown", (event) => {
    focusFieldOnTyping(event);
    if (event.isComposing) return; // An input method is using the key.
    const wasHandled = handleKey(event);
    if (wasHandled) event.preventDefault();
  });

  // Gives the field the focus back when the reader types among the results. The key then acts on the field.
  function focusFieldOnTyping({ key, target, ctrlKey, metaKey }) {
    const form = formAround(target);
    if (!form || ctrlKey || metaKey) return;
    if (TYPING_KEY.test(key)) form.elements.q.focus();
  }

  // Acts on an arrow key, Escape or Ctrl-K, and returns whether the key belonged to the search.
  function handleKey({ key, target, ctrlKey, metaKey }) {
    const form = formAround(target);
    const step = STEP_BY_ARROW_KEY[key];
    if (form && step) {
      const fieldAndLinks = [...form.querySelectorAll("input, a:not([hidden])")];
      const nextIndex = fieldAndLinks.indexOf(target) + step;
      fieldAndLinks[nextIndex]?.focus();
      return true;
    }

    if (getDialog().open) {
      if (key !== "Escape") return false;
      getDialog().close();
      return true;
    }

    const isShortcut = key === "k" && (ctrlKey || metaKey);
    const isInTextField = target.matches(TEXT_FIELDS);
    if (!isShortcut || isInTextField) return false;
    openSearch();
    return true;
  }

  // Material announces each page here, also one that `navigation.instant` has swapped in.
  document$.subscribe(() => {
    const form = getPageForm();
    if (!form) return;
    const urlQuery = new URLSearchParams(location.search);
    form.elements.q.value = urlQuery.get("q") ?? "";
    runSearch(form);
  });
})();
