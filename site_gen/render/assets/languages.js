// The language switcher's links keep the page's query, which holds a search or a control's value.
// The switcher closes on Escape and on a click outside it.
(() => {
  const opened = () => document.querySelector(".site-languages[open]");

  // A link is brought up to date whenever a reader reaches for it, since the query changes without a page load.
  for (const type of ["pointerdown", "focusin", "click"]) {
    document.addEventListener(type, ({ target }) => {
      const link = target.closest?.(".site-languages a");
      if (link) link.search = location.search;
    });
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.closest(".site-languages")) opened()?.removeAttribute("open");
  });

  document.addEventListener("keydown", ({ key }) => {
    const switcher = opened();
    if (key !== "Escape" || !switcher) return;
    switcher.open = false;
    switcher.querySelector("summary").focus();
  });
})();
