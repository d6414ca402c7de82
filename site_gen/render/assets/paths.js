// Remembers which learning path the reader follows, so that an entry on several paths shows that one at its top.
(() => {
  const STORAGE_KEY = "site-gen.path";

  // Stores the learning path that an element belongs to. Without an element, the stored path stays.
  function rememberPathOf(element) {
    if (element) sessionStorage.setItem(STORAGE_KEY, element.dataset.path);
  }

  // Shows only the bar of the path that the reader follows, if this entry is on that path.
  function showCurrentPath() {
    const bars = [...document.querySelectorAll(".path-bar")];
    const currentBar = bars.find((bar) => bar.dataset.path === sessionStorage.getItem(STORAGE_KEY));
    if (!currentBar) return;
    for (const bar of bars) bar.hidden = bar !== currentBar;

    // The foot of the page has a `.stop` for every path, and the current one moves to the front.
    const [firstStop, ...laterStops] = document.querySelectorAll(".stop");
    const stopsOfCurrentPath = laterStops.filter((stop) => stop.dataset.path === currentBar.dataset.path);
    firstStop?.before(...stopsOfCurrentPath);
  }

  document.addEventListener("click", ({ target }) => rememberPathOf(target.closest("[data-path]")));

  // Material announces each page here, also one that `navigation.instant` has swapped in.
  document$.subscribe(() => {
    rememberPathOf(document.querySelector(".route[data-path]")); // Only a path's own page has this element.
    showCurrentPath();
  });
})();
