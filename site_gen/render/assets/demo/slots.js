// Puts a run on the page. A run comes as HTML from templates/run.html, whether the build or the browser made it.
import { fetched } from "../fetched.js";

// A slot takes these attributes from its part, and keeps all others.
const TAKEN_ATTRIBUTES = ["class", "aria-label", "data-state"];

const all = (selector, root) => [...root.querySelectorAll(selector)];

export class Slots {
  constructor(demo) {
    const ofDemo = `[data-demo="${CSS.escape(demo)}"]`;
    const withCopy = (element) => [element, element.cloneNode(true)];
    // Each slot is kept with a copy of what the default run has in it.
    this.originals = new Map(all(`${ofDemo}[data-swap]`, document).map(withCopy));
    this.literals = new Map(all(`${ofDemo}[data-literal]`, document).map(withCopy));
  }

  // Returns this page's parts of some HTML by their names, once their pictures are ready to be shown at once.
  async partsIn(fragment) {
    const names = new Set(Array.from(this.originals.keys(), (slot) => slot.dataset.swap));
    const parts = new Map();
    for (const part of all("[data-swap]", fragment)) {
      if (names.has(part.dataset.swap)) parts.set(part.dataset.swap, document.importNode(part, true));
    }
    const pictures = [...parts.values()].flatMap((part) => all("img[src]", part));
    await Promise.all(pictures.map(loadPicture));
    return parts;
  }

  // Fills each slot with its part, or without `parts` with the default run's.
  fill(parts) {
    for (const [slot, original] of this.originals) {
      const part = parts ? parts.get(slot.dataset.swap) : original;
      // The page gets copies, so a picture that failed once is requested again.
      slot.replaceChildren(...(part?.cloneNode(true).childNodes ?? []));
      for (const name of TAKEN_ATTRIBUTES.filter((each) => part?.hasAttribute(each))) {
        slot.setAttribute(name, part.getAttribute(name));
      }
      if (slot.matches(".value")) slot.classList.toggle("changed", !readsAlike(slot, original));
      if (slot.matches("[data-swap^=claim-]")) markClaim(slot);
      if (slot.querySelector(".demo-error")) slot.closest("details")?.toggleAttribute("open", true);
    }
  }

  // Writes the values into the code. `literals` has the Python code of each changed value, keyed by name.
  showLiterals(literals) {
    for (const [element, original] of this.literals) {
      const literal = literals.get(element.dataset.literal);
      element.replaceChildren(...(literal ? [literal] : original.cloneNode(true).childNodes));
      element.classList.toggle("changed", Boolean(literal));
    }
  }

  setBusy(isBusy) {
    for (const slot of this.originals.keys()) slot.ariaBusy = isBusy || null;
  }
}

// Returns the HTML of a run that the build has made, with its links leading where they did from its URL.
export async function builtRun(url) {
  const response = await fetched(url);
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  for (const name of ["href", "src"]) {
    for (const element of all(`[${name}^="."]`, template.content)) {
      element.setAttribute(name, new URL(element.getAttribute(name), response.url));
    }
  }
  return template.content;
}

// A picture that arrives but cannot be decoded is the demo's doing, and must not hold back its run.
async function loadPicture(picture) {
  picture.loading = "eager";
  await picture.decode().catch(() => fetched(picture.src));
}

// In a formula, the typesetter may have written a number in bold letters, or with other spaces.
function readsAlike(slot, original) {
  const plain = (element) => element.textContent.normalize("NFKC").replace(/\s/g, "");
  return plain(slot) === plain(original);
}

function markClaim(mark) {
  const claim = mark.closest(".claim");
  if (claim) claim.dataset.state = mark.className;
}
