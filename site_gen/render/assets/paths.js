// Remembers which learning path the reader follows, so that an entry on several paths shows that one at its top.
(() => {
  const FOLLOWED = "site-gen.path";

  function follow(element) {
    if (element) sessionStorage.setItem(FOLLOWED, element.dataset.path);
  }

  document.addEventListener("click", ({ target }) => follow(target.closest("[data-path]")));

  // Material announces each page here, also one that `navigation.instant` has swapped in.
  document$.subscribe(() => {
    follow(document.querySelector(".route[data-path]"));
    const bars = [...document.querySelectorAll(".path-bar")];
    const followed = bars.find((bar) => bar.dataset.path === sessionStorage.getItem(FOLLOWED));
    if (!followed) return;
    for (const bar of bars) bar.hidden = bar !== followed;
    // The foot of the page keeps every path, with the followed one first.
    const [first, ...others] = document.querySelectorAll(".stop");
    first?.before(...others.filter((stop) => stop.dataset.path === followed.dataset.path));
  });
})();
