// Shows a card beside a link to an entry, a claim or a quoted value, while that has the pointer or the
// keyboard's focus. A tap shows the card of a claim or a value, and the card has the link.
// The element that a card is about is called its subject.
(() => {
  const MARGIN = 12; // The card keeps this many pixels from the window's edges.
  const GAP = MARGIN / 2; // The card keeps this many pixels from its subject.
  const SWITCH_DELAY_MILLISECONDS = 250;

  const tooltip = document.createElement("div");
  tooltip.className = "preview md-typeset";
  tooltip.hidden = true;
  tooltip.setAttribute("role", "tooltip");
  tooltip.setAttribute("aria-label", "Preview");

  let currentSubject = null; // The card of this element is showing.
  let switchTimer = null;
  let isTouch = false;

  const subjectAt = (target) => target.closest("a.term, .value[aria-describedby], .claim");

  // Returns the hidden element that holds a subject's card, or null if there is no subject or no card.
  function cardOf(subject) {
    let describedElement = subject;
    if (subject?.matches(".claim")) {
      // A claim names its card on its link, which follows any other links and values in its words.
      const linksAndValues = [...subject.querySelectorAll("[aria-describedby]")];
      describedElement = linksAndValues.at(-1);
    }
    const cardId = describedElement?.getAttribute("aria-describedby");
    return document.getElementById(cardId);
  }

  function hideCard() {
    clearTimeout(switchTimer);
    currentSubject?.classList.remove("previewed");
    currentSubject = null;
    tooltip.hidden = true;
  }

  // Hides the current card, and shows that of `subject` if it has one. The keyboard gives no `pointerX`.
  function showCard(subject, pointerX) {
    hideCard();
    const card = cardOf(subject);
    if (!card || tooltip.contains(subject)) return;
    currentSubject = subject;
    subject.classList.add("previewed");

    const copyOfCard = card.cloneNode(true);
    tooltip.replaceChildren(...copyOfCard.childNodes);
    // Tab skips the card's links, since the subject already leads to the same address.
    for (const link of tooltip.querySelectorAll("a")) link.tabIndex = -1;

    // Screen readers find nothing outside a landmark.
    const landmark = subject.closest("main") ?? document.body;
    landmark.append(tooltip);
    tooltip.hidden = false;
    placeBeside(subject, pointerX);
  }

  // Moves the card below or above its subject, so that it covers none of the subject's lines.
  function placeBeside(subject, pointerX) {
    const { top, bottom, left } = subject.getBoundingClientRect();
    const { offsetWidth: cardWidth, offsetHeight: cardHeight } = tooltip;

    const fitsBelow = bottom + cardHeight + MARGIN < innerHeight;
    const fitsAbove = top >= cardHeight + MARGIN;
    const goesAbove = fitsAbove && !fitsBelow;
    const y = goesAbove ? top - cardHeight - GAP : bottom + GAP;

    // A claim can be many lines long, so its card is centred on the pointer.
    const followsPointer = subject.matches(".claim") && pointerX;
    const preferredX = followsPointer ? Math.max(left, pointerX - cardWidth / 2) : left;
    const greatestX = document.documentElement.clientWidth - cardWidth - MARGIN;
    const x = Math.max(MARGIN, Math.min(preferredX, greatestX));

    tooltip.style.left = `${scrollX + x}px`;
    tooltip.style.top = `${scrollY + y}px`;
  }

  // MathML has no links, so a number in a formula opens the link in its card.
  function openLinkOf(valueInFormula) {
    cardOf(valueInFormula)?.querySelector("a").click();
  }

  function onClick(event) {
    if (tooltip.contains(event.target)) return;
    const subject = subjectAt(event.target);
    if (isTouch) onTap(event, subject);
    else if (subject?.matches("math .value")) openLinkOf(subject);
  }

  // Shows or hides the card of a claim or a value. A tap on any other link follows that link.
  function onTap(event, subject) {
    const link = event.target.closest("a");
    const isOnOtherLink = link && !link.matches("[aria-describedby]:not(.term)");
    if (!cardOf(subject) || isOnOtherLink) {
      hideCard();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (subject === currentSubject) hideCard();
    else showCard(subject, event.clientX);
  }

  document.addEventListener("pointerover", ({ target, pointerType, clientX }) => {
    if (pointerType === "touch") return;
    clearTimeout(switchTimer);
    const subject = subjectAt(target);
    if (subject === currentSubject || tooltip.contains(target)) return;
    if (currentSubject) {
      // The delay lets the pointer cross other words on its way into the card.
      switchTimer = setTimeout(() => showCard(subject, clientX), SWITCH_DELAY_MILLISECONDS);
    } else {
      showCard(subject, clientX);
    }
  });

  document.addEventListener("focusin", ({ target }) => {
    const isByKeyboard = target.matches(":focus-visible");
    if (isByKeyboard && !tooltip.contains(target)) showCard(subjectAt(target));
  });

  document.addEventListener("pointerdown", ({ pointerType }) => {
    isTouch = pointerType === "touch";
  });

  // This listener captures, so that it comes before that of Material's instant navigation.
  document.addEventListener("click", onClick, { capture: true });

  document.addEventListener("keydown", ({ key, target }) => {
    isTouch = false;
    if (key === "Escape") hideCard();
    if (key === "Enter" && target.matches("math .value")) openLinkOf(target);
  });

  document$.subscribe(hideCard); // Material announces each page, also one that it swaps in.
})();
