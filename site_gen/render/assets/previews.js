// Shows an entry's abstract while a link to it has the pointer or the keyboard's focus.
(() => {
  const box = Object.assign(document.createElement("div"), { className: "preview", hidden: true });
  box.setAttribute("role", "tooltip");
  box.setAttribute("aria-label", "Preview");
  document.body.append(box);
  let leaving;

  function show(link) {
    clearTimeout(leaving);
    const about = document.getElementById(link.getAttribute("aria-describedby"));
    if (!about) return;
    box.replaceChildren(...about.cloneNode(true).childNodes);
    box.hidden = false;
    const word = link.getClientRects()[0];
    const fitsBelow = word.bottom + box.offsetHeight + 12 < innerHeight;
    const left = Math.min(word.left, document.documentElement.clientWidth - box.offsetWidth - 12);
    box.style.left = `${scrollX + Math.max(left, 12)}px`;
    box.style.top = `${scrollY + (fitsBelow ? word.bottom + 6 : word.top - box.offsetHeight - 6)}px`;
  }

  function follow({ target }) {
    const link = target.closest("a.term");
    clearTimeout(leaving);
    if (link) show(link);
    // The delay lets the pointer cross from the link into the box.
    else if (!box.contains(target)) leaving = setTimeout(() => (box.hidden = true), 150);
  }

  document$.subscribe(() => (box.hidden = true)); // Material announces each page, also one that it swaps in.
  document.addEventListener("mouseover", follow);
  document.addEventListener("focusin", follow);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && (box.hidden = true));
})();
