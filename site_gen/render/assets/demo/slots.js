// Puts a run on the page. A run comes as HTML from templates/run.html, whether the build or the browser made it.
// A slot is an element whose content depends on the run, and a part is one run's content for it. Both have the
// same name in `data-swap`.
import { fetchOrThrow } from "../fetched.js";

// A slot takes these attributes from its part, and keeps all others.
const ATTRIBUTES_FROM_PART = ["class", "aria-label", "data-state"];

export class Slots {
  constructor(demoName) {
    const demoSelector = `[data-demo="${CSS.escape(demoName)}"]`;
    this.defaultPartBySlot = copyEachElement(`${demoSelector}[data-swap]`);
    // These elements hold the parameters' values in the code that the page shows.
    this.defaultByLiteralElement = copyEachElement(`${demoSelector}[data-literal]`);
  }

  // Returns the parts in a run's HTML that this page has slots for, in a map by their names.
  // It waits for their pictures, so that those show at once.
  async partsIn(fragment) {
    const slotNames = new Set(Array.from(this.defaultPartBySlot.keys(), (slot) => slot.dataset.swap));
    const partByName = new Map();
    for (const part of fragment.querySelectorAll("[data-swap]")) {
      const name = part.dataset.swap;
      // A picture loads only once it belongs to the page's document.
      if (slotNames.has(name)) partByName.set(name, document.importNode(part, true));
    }

    const pictures = [];
    for (const part of partByName.values()) pictures.push(...part.querySelectorAll("img[src]"));
    await Promise.all(pictures.map(loadPicture));
    return partByName;
  }

  // Fills each slot with its part, or with the default run's if `partByName` is null.
  fill(partByName) {
    for (const [slot, defaultPart] of this.defaultPartBySlot) {
      const part = partByName ? partByName.get(slot.dataset.swap) : defaultPart;
      if (part) copyPartInto(slot, part);
      else slot.replaceChildren();

      if (slot.matches(".value")) slot.classList.toggle("changed", !haveSameText(slot, defaultPart));
      if (slot.matches("[data-swap^=claim-]")) updateClaimAround(slot);
      const showsError = slot.querySelector(".demo-error");
      if (showsError) slot.closest("details")?.toggleAttribute("open", true);
    }
  }

  // Writes the values into the code. `literalByName` has the Python code of each value that is not the default.
  showLiterals(literalByName) {
    for (const [element, defaultElement] of this.defaultByLiteralElement) {
      const literal = literalByName.get(element.dataset.literal);
      if (literal) element.replaceChildren(literal);
      else element.replaceChildren(...defaultElement.cloneNode(true).childNodes);
      element.classList.toggle("changed", Boolean(literal));
    }
  }

  setBusy(isBusy) {
    for (const slot of this.defaultPartBySlot.keys()) slot.ariaBusy = isBusy ? "true" : null;
  }
}

// Returns a map from each element of the page that matches a selector to a copy of that element as it is now.
function copyEachElement(selector) {
  const copyByElement = new Map();
  for (const element of document.querySelectorAll(selector))
    copyByElement.set(element, element.cloneNode(true));
  return copyByElement;
}

// Gives a slot the content of a part, and those of its attributes that depend on the run.
function copyPartInto(slot, part) {
  // The page gets a copy, so a picture that failed once is requested again.
  const copy = part.cloneNode(true);
  slot.replaceChildren(...copy.childNodes);
  for (const name of ATTRIBUTES_FROM_PART) {
    if (part.hasAttribute(name)) slot.setAttribute(name, part.getAttribute(name));
  }
}

// Returns the HTML of a run that the build has made, as a fragment.
export async function fetchBuiltRun(url) {
  const response = await fetchOrThrow(url);
  const template = document.createElement("template");
  template.innerHTML = await response.text();

  // The run's relative links start from its own URL, which need not be in the folder of this page.
  for (const attribute of ["href", "src"]) {
    for (const element of template.content.querySelectorAll(`[${attribute}^="."]`)) {
      const absoluteUrl = new URL(element.getAttribute(attribute), response.url);
      element.setAttribute(attribute, absoluteUrl);
    }
  }
  return template.content;
}

// Waits until a picture is ready to be shown, and throws an error only if its file cannot be fetched.
async function loadPicture(picture) {
  picture.loading = "eager";
  try {
    await picture.decode();
  } catch {
    // A picture that arrives but cannot be decoded is the demo's doing, and must not hold back its run.
    await fetchOrThrow(picture.src);
  }
}

// Returns whether two elements have the same text, apart from fonts and spaces.
// In a formula, the typesetter may have written a number in bold letters, or with other spaces.
function haveSameText(first, second) {
  const plainText = (element) => element.textContent.normalize("NFKC").replace(/\s/g, "");
  return plainText(first) === plainText(second);
}

// Gives a claim the state of the check mark inside it, whose class says whether the check has passed.
function updateClaimAround(checkMark) {
  const claim = checkMark.closest(".claim");
  if (claim) claim.dataset.state = checkMark.className;
}
