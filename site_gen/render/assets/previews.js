// Shows a card beside a link to an entry, a claim or a quoted value, while that has the pointer or the
// keyboard's focus. A tap shows the card of a claim or a value, and the card has the link.
(() => {
  const box = Object.assign(document.createElement("div"), { className: "preview md-typeset", hidden: true });
  box.setAttribute("role", "tooltip");
  box.setAttribute("aria-label", "Preview");
  const MARGIN = 12; // The card keeps this many pixels from the window's edges.
  let shown = null; // The card of this element is showing.
  let waiting = null;
  let isTouch = false;

  const subjectAt = (target) => target.closest("a.term, .value[aria-describedby], .claim");

  // A claim names its card on its link, which follows any other links and values in its words.
  function cardOf(subject) {
    const named = subject?.matches(".claim")
      ? [...subject.querySelectorAll("[aria-describedby]")].at(-1)
      : subject;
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
    shown = subject;
    subject.classList.add("previewed");
    box.replaceChildren(...card.cloneNode(true).childNodes);
    // The subject is the keyboard's way to the same address.
    for (const link of box.querySelectorAll("a")) link.tabIndex = -1;
    // Screen readers find nothing outside a landmark.
    const landmark = subject.closest("main") ?? document.body;
    landmark.append(box);
    box.hidden = false;
    placeBeside(subject, pointerX);
  }

  // Moves the card below or above its subject, so that it covers none of the subject's lines.
  function placeBeside(subject, pointerX) {
    const { top, bottom, left } = subject.getBoundingClientRect();
    const fitsBelow = bottom + box.offsetHeight + MARGIN < innerHeight;
    const fitsAbove = top >= box.offsetHeight + MARGIN;
    const y = fitsBelow || !fitsAbove ? bottom + MARGIN / 2 : top - box.offsetHeight - MARGIN / 2;
    // A claim can be many lines long, so its card follows the pointer.
    const followsPointer = subject.matches(".claim") && pointerX;
    const wantedX = followsPointer ? Math.max(left, pointerX - box.offsetWidth / 2) : left;
    const x = Math.min(wantedX, document.documentElement.clientWidth - box.offsetWidth - MARGIN);
    box.style.left = `${scrollX + Math.max(x, MARGIN)}px`;
    box.style.top = `${scrollY + y}px`;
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

  document.addEventListener("pointerdown", ({ pointerType }) => {
    isTouch = pointerType === "touch";
  });

  function onClick(event) {
    if (box.contains(event.target)) return;
    const subject = subjectAt(event.target);
    if (isTouch) onTap(event, subject);
    else if (subject?.matches("math .value")) follow(subject);
  }

  function onTap(event, subject) {
    const link = event.target.closest("a");
    const isOnOtherLink = link && !link.matches("[aria-describedby]:not(.term)");
    if (!cardOf(subject) || isOnOtherLink) {
      hide();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (subject === shown) hide();
    else show(subject, event.clientX);
  }

  // This listener captures, so that it comes before that of Material's instant navigation.
  document.addEventListener("click", onClick, { capture: true });

  document.addEventListener("keydown", ({ key, target }) => {
    isTouch = false;
    if (key === "Escape") hide();
    if (key === "Enter" && target.matches("math .value")) follow(target);
  });

  // MathML has no links, so a number in a formula borrows that of its card.
  const follow = (value) => cardOf(value)?.querySelector("a").click();

  document$.subscribe(hide); // Material announces each page, also one that it swaps in.
})();
