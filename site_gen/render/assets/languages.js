// The language switcher's links keep the page's query, which holds a search or a control's value.
// The switcher closes on Escape and on a click outside it.
(() => {
  const findOpenSwitcher = () => document.querySelector(".site-languages[open]");

  // A link is brought up to date whenever a reader reaches for it, since the query changes without a page load.
  for (const type of ["pointerdown", "focusin", "click"]) {
    document.addEventListener(type, ({ target }) => {
      const link = target.closest?.(".site-languages a");
      if (link) link.search = location.search;
    });
  }

  document.addEventListener("click", ({ target }) => {
    const isOutsideSwitcher = !target.closest(".site-languages");
    if (isOutsideSwitcher) findOpenSwitcher()?.removeAttribute("open");
  });

  document.addEventListener("keydown", ({ key }) => {
    const switcher = findOpenSwitcher();
    if (key !== "Escape" || !switcher) return;
    switcher.open = false;
    switcher.querySelector("summary").focus();
  });
})();
