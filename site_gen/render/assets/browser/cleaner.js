// Cleans the HTML that the worker sends. The code that ran there may be anyone's, and may have forged all of it.
import DOMPurify from "../libraries/dompurify.js";

// Our own templates need these, beside what render/results/allowed_html.py allows in any HTML.
const OWN_TAGS = ["math", "mfrac", "mi", "mn", "mo", "mrow", "msup", "mtext"];
const OWN_ATTRIBUTES =
  `aria-hidden aria-label data-state data-swap data-unclean data-value dir displaystyle download
  loading lspace preload role rspace stretchy tabindex`.split(/\s+/);
const OWN_CLASSES =
  `changed check check-failed claim-check demo-anchor demo-capped demo-checks demo-display demo-error
  demo-figure demo-file demo-missing demo-output demo-params-failed demo-params-note demo-picture demo-skipped
  demo-slot demo-table demo-total demo-unavailable demo-value demo-values demo-varies embed-checks embed-output enlarge
  failed fold missing notice passed quiet unreached value`.split(/\s+/);
const TERMINAL_CLASS =
  /^ansi-(bold|faint|italic|underline|struck|(on-)?(black|red|green|yellow|blue|magenta|cyan|white))$/;
const TABLE_CLASSES = ["data", "demo-scroll"];
const OWN_ID = /^(check|value)-/;

const FILES_OF_RUN = "../run/files/"; // The worker's URLs for the files that the demo wrote start like this.
const MEDIA_TYPES = {
  gif: "image/gif",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  png: "image/png",
  webp: "image/webp",
  flac: "audio/flac",
  mp3: "audio/mpeg",
  ogg: "audio/ogg",
  wav: "audio/wav",
};

export class Cleaner {
  fileUrls = new Map();

  // `files` has the content of the run's files in base64, keyed by the URLs that the worker has used.
  constructor(allowed, files, demoPage) {
    this.allowed = allowed;
    this.files = new Map(Object.entries(files));
    this.demoPage = demoPage;
  }

  // Returns the parts of a run as a fragment that runs no script, and loads nothing but the run's own files.
  partsOfRun(html) {
    const fragment = this.cleaned(html, true);
    for (const holder of fragment.querySelectorAll("[data-unclean]")) {
      holder.replaceWith(this.cleaned(holder.dataset.unclean, false));
    }
    return fragment;
  }

  releaseFiles() {
    for (const url of this.fileUrls.values()) URL.revokeObjectURL(url);
  }

  // `isOurs` says that the HTML is meant to be from our templates, and not something that the demo displayed.
  cleaned(html, isOurs) {
    const { tags, attributes } = this.allowed;
    const fragment = DOMPurify.sanitize(String(html), {
      ALLOWED_TAGS: isOurs ? [...tags, ...OWN_TAGS] : tags,
      ALLOWED_ATTR: [...Object.values(attributes).flat(), ...OWN_ATTRIBUTES, "class"],
      // These attributes are text, which is never read as HTML again without being cleaned.
      SAFE_FOR_XML: !isOurs,
      RETURN_DOM_FRAGMENT: true,
    });
    for (const element of fragment.querySelectorAll("*")) {
      for (const { name, value } of [...element.attributes]) {
        const kept = this.attribute(element.localName, name, value, isOurs);
        if (kept === null) element.removeAttribute(name);
        else element.setAttribute(name, kept);
      }
    }
    return fragment;
  }

  // Returns the value that an attribute may have, or null if it has to go.
  attribute(tag, name, value, isOurs) {
    const { attributes } = this.allowed;
    if (name === "class") return this.classes(tag, value, isOurs);
    if (name === "tabindex") return value === "-1" ? value : "0";
    if (name === "id" || name === "name") return isOurs && OWN_ID.test(value) ? value : null;
    if (isOurs && OWN_ATTRIBUTES.includes(name)) return value;
    const isListed = attributes["*"].includes(name) || attributes[tag]?.includes(name);
    return isListed ? this.listedAttribute(tag, name, value) : null;
  }

  listedAttribute(tag, name, value) {
    if (name === "style") return this.style(tag, value);
    if (name === "src") return this.source(value);
    return name === "href" ? this.link(value) : value;
  }

  classes(tag, value, isOurs) {
    const allowed = [...TABLE_CLASSES, ...(isOurs ? OWN_CLASSES : (this.allowed.classes[tag] ?? []))];
    const kept = value
      .split(/\s+/)
      .filter((name) => allowed.includes(name) || (isOurs && TERMINAL_CLASS.test(name)));
    return kept.join(" ");
  }

  style(tag, value) {
    const properties = tag === "img" ? this.allowed.pictureStyles : this.allowed.styles;
    const unsafe = new RegExp(this.allowed.unsafeStyle);
    const isAllowed = (rule) => properties.includes(rule.split(":")[0].trim().toLowerCase());
    const kept = value.split(";").filter((rule) => isAllowed(rule) && !unsafe.test(rule));
    return kept.join(";");
  }

  source(value) {
    return new RegExp(`^${this.allowed.inlineMedia}`).test(value) ? value : this.fileUrl(value);
  }

  link(value) {
    const [scheme] = value.toLowerCase().split(":");
    if (this.allowed.schemes.includes(scheme) && value.includes(":")) return value;
    const [path, anchor] = value.split("#");
    const leadsToDemo = path === `../terms/${this.demoPage.pathname.split("/").at(-1)}`;
    return leadsToDemo ? new URL(`#${anchor ?? ""}`, this.demoPage).href : this.fileUrl(value);
  }

  // Returns the URL at which the page has one of the run's files, or null if the run has no such file.
  fileUrl(typed) {
    const key = this.files.has(typed) ? typed : FILES_OF_RUN + typed;
    if (!this.files.has(key)) return null;
    if (!this.fileUrls.has(key)) this.fileUrls.set(key, urlOfFile(key, String(this.files.get(key))));
    return this.fileUrls.get(key);
  }
}

// A blob has the site's own origin, so it gets no type with which a browser would run a script in it. An SVG can
// hold scripts, so it becomes a data: URL, whose origin is opaque.
function urlOfFile(name, base64) {
  const suffix = name.split(".").at(-1).toLowerCase();
  if (suffix === "svg") return `data:image/svg+xml;base64,${base64}`;
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const type = Object.hasOwn(MEDIA_TYPES, suffix) ? MEDIA_TYPES[suffix] : "application/octet-stream";
  return URL.createObjectURL(new Blob([bytes], { type }));
}
