// Shows a card beside a link to an entry, a claim or a quoted value, while that has the pointer or the
// keyboard's focus. A tap shows the card of a claim or a value, and the card has the link.
(() => {
  const box = Object.assign(document.createElement("div"), { className: "preview md-typeset", hidden: true });
  box.setAttribute("role", "tooltip");
  box.setAttribute("aria-label", "Preview");
  let shown, waiting, isTouch;

  const subjectAt = (target) => target.closest("a.term, .value[aria-describedby], .claim");

  // A claim names its card on its link, which follows any other links and values in its words.
  function cardOf(subject) {
    const named = subject?.matches(".claim") ? [...subject.querySelectorAll("[aria-describedby]")].at(-1) : subject;
    return document.getElementById(named?.getAttribute("aria-describedby"));
  }

  function hide() {
    clearTimeout(waiting);
    shown?.classList.remove("previewed");
    shown = null;
    box.hidden = true;
  }

  function show(subject, pointerX) {
    hide();
    const card = cardOf(subject);
    if (!card || box.contains(subject)) return;
    (shown = subject).classList.add("previewed");
    box.replaceChildren(...card.cloneNode(true).childNodes);
    // The subject is the keyboard's way to the same address.
    for (const link of box.querySelectorAll("a")) link.tabIndex = -1;
    (subject.closest("main") ?? document.body).append(box); // Screen readers find nothing outside a landmark.
    box.hidden = false;
    // The card covers no line of its subject.
    const { top, bottom, left } = subject.getBoundingClientRect();
    const fitsBelow = bottom + box.offsetHeight + 12 < innerHeight || top < box.offsetHeight + 12;
    const wanted = subject.matches(".claim") && pointerX ? Math.max(left, pointerX - box.offsetWidth / 2) : left;
    const fitting = Math.min(wanted, document.documentElement.clientWidth - box.offsetWidth - 12);
    box.style.left = `${scrollX + Math.max(fitting, 12)}px`;
    box.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - box.offsetHeight - 6)}px`;
  }

  document.addEventListener("pointerover", ({ target, pointerType, clientX }) => {
    if (pointerType === "touch") return;
    clearTimeout(waiting);
    const subject = subjectAt(target);
    if (subject === shown || box.contains(target)) return;
    // The delay lets the pointer cross other words on its way into the card.
    if (shown) waiting = setTimeout(show, 250, subject, clientX);
    else show(subject, clientX);
  });

  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible") && !box.contains(target)) show(subjectAt(target));
  });

  document.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));

  // This listener captures, so that it comes before that of Material's instant navigation.
  document.addEventListener("click", (event) => {
    const subject = subjectAt(event.target), link = event.target.closest("a");
    if (box.contains(event.target)) return;
    if (!isTouch) return subject?.matches("math .value") && follow(subject);
    if (!cardOf(subject) || (link && !link.matches("[aria-describedby]:not(.term)"))) return hide();
    event.preventDefault();
    event.stopPropagation();
    if (subject === shown) hide();
    else show(subject, event.clientX);
  }, true);

  document.addEventListener("keydown", ({ key, target }) => {
    isTouch = false;
    if (key === "Escape") hide();
    if (key === "Enter" && target.matches("math .value")) follow(target);
  });

  // MathML has no links, so a number in a formula borrows that of its card.
  const follow = (value) => cardOf(value)?.querySelector("a").click();

  document$.subscribe(hide); // Material announces each page, also one that it swaps in.
})();
