// Cleans the HTML that the worker sends. The code that ran there may be anyone's, and may have forged all of it.
import DOMPurify from "../libraries/dompurify.js";

// Our own templates need these, beside what render/results/allowed_html.py allows in any HTML.
const TEMPLATE_TAGS = ["math", "mfrac", "mi", "mn", "mo", "mrow", "msup", "mtext"];
const TEMPLATE_ATTRIBUTES =
  `aria-hidden aria-label data-state data-swap data-unclean data-value dir displaystyle download
  loading lspace preload role rspace stretchy tabindex`.split(/\s+/);
const TEMPLATE_CLASSES =
  `changed check check-failed claim-check demo-anchor demo-capped demo-checks demo-display demo-error
  demo-figure demo-file demo-missing demo-output demo-params-failed demo-params-note demo-picture demo-skipped
  demo-slot demo-table demo-total demo-unavailable demo-value demo-values demo-varies embed-checks embed-output enlarge
  failed fold missing notice passed quiet unreached value`.split(/\s+/);
// The class of a terminal's colour or style, such as "ansi-bold" or "ansi-on-red".
const TERMINAL_CLASS =
  /^ansi-(bold|faint|italic|underline|struck|(on-)?(black|red|green|yellow|blue|magenta|cyan|white))$/;
const TABLE_CLASSES = ["data", "demo-scroll"];
const TEMPLATE_ID = /^(check|value)-/; // For example, "value-rate".

const RUN_FILES_PREFIX = "../run/files/"; // The worker's URLs for the files that the demo wrote start like this.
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

// In the methods below, `isFromTemplate` says that the HTML is meant to be from our templates, and not something
// that the demo displayed.
export class Cleaner {
  pageUrlByWorkerUrl = new Map();

  // `allowed` has the lists of render/results/allowed_html.py. `files` has the content of the run's files in
  // base64, keyed by the URLs that the worker has used. `demoPage` is the URL of the demo's own page.
  constructor(allowed, files, demoPage) {
    this.allowed = allowed;
    this.base64ByWorkerUrl = new Map(Object.entries(files));
    this.demoPage = demoPage;
  }

  // Returns the parts of a run as a fragment that runs no script, and loads nothing but the run's own files.
  partsOfRun(html) {
    const fragment = this.clean(html, { isFromTemplate: true });
    // The HTML that the demo displayed comes as the text of an attribute, and is cleaned more strictly.
    for (const placeholder of fragment.querySelectorAll("[data-unclean]")) {
      const display = this.clean(placeholder.dataset.unclean, { isFromTemplate: false });
      placeholder.replaceWith(display);
    }
    return fragment;
  }

  // Frees the memory of the run's files. Their URLs then lead nowhere.
  releaseFiles() {
    for (const url of this.pageUrlByWorkerUrl.values()) URL.revokeObjectURL(url);
  }

  // Returns HTML as a fragment that has only allowed elements, attributes and values.
  clean(html, { isFromTemplate }) {
    const { tags, attributes: attributesByTag } = this.allowed;
    const attributesOfAnyTag = Object.values(attributesByTag).flat();
    const fragment = DOMPurify.sanitize(String(html), {
      ALLOWED_TAGS: isFromTemplate ? [...tags, ...TEMPLATE_TAGS] : tags,
      ALLOWED_ATTR: [...attributesOfAnyTag, ...TEMPLATE_ATTRIBUTES, "class"],
      // This option drops attributes that hold markup, as our `data-unclean` does. Such text is never read as
      // HTML again without being cleaned.
      SAFE_FOR_XML: !isFromTemplate,
      RETURN_DOM_FRAGMENT: true,
    });

    // DOMPurify has one list of attributes for all tags, so each attribute is checked again for its own tag.
    for (const element of fragment.querySelectorAll("*")) {
      for (const { name, value } of [...element.attributes]) {
        const safeValue = this.safeAttributeValue(element.localName, name, value, isFromTemplate);
        if (safeValue === null) element.removeAttribute(name);
        else element.setAttribute(name, safeValue);
      }
    }
    return fragment;
  }

  // Returns the value that an attribute may have, or null if it has to go.
  safeAttributeValue(tag, name, value, isFromTemplate) {
    if (name === "class") return this.safeClasses(tag, value, isFromTemplate);
    // A positive `tabindex` would change the order in which Tab moves through the page.
    if (name === "tabindex") return value === "-1" ? value : "0";
    if (name === "id" || name === "name") {
      const isOurId = isFromTemplate && TEMPLATE_ID.test(value);
      return isOurId ? value : null;
    }
    if (isFromTemplate && TEMPLATE_ATTRIBUTES.includes(name)) return value;
    return this.safeValueInAnyHtml(tag, name, value);
  }

  // Returns the value that an attribute may have by the lists in `allowed`, or null if they lack it.
  safeValueInAnyHtml(tag, name, value) {
    const attributesByTag = this.allowed.attributes;
    const isAllowed = attributesByTag["*"].includes(name) || attributesByTag[tag]?.includes(name);
    if (!isAllowed) return null;
    if (name === "style") return this.safeStyle(tag, value);
    if (name === "src") return this.safeSource(value);
    if (name === "href") return this.safeLink(value);
    return value;
  }

  // Returns the value of a `class` attribute with only the allowed classes.
  safeClasses(tag, value, isFromTemplate) {
    const isAllowed = (className) => {
      if (TABLE_CLASSES.includes(className)) return true;
      if (isFromTemplate) return TEMPLATE_CLASSES.includes(className) || TERMINAL_CLASS.test(className);
      const classesOfTag = this.allowed.classes[tag] ?? [];
      return classesOfTag.includes(className);
    };
    const classNames = value.split(/\s+/);
    return classNames.filter(isAllowed).join(" ");
  }

  // Returns the value of a `style` attribute with only the allowed declarations.
  safeStyle(tag, value) {
    const allowedProperties = tag === "img" ? this.allowed.pictureStyles : this.allowed.styles;
    const unsafePattern = new RegExp(this.allowed.unsafeStyle);
    const safeDeclarations = value.split(";").filter((declaration) => {
      const [property] = declaration.split(":");
      const isAllowedProperty = allowedProperties.includes(property.trim().toLowerCase());
      return isAllowedProperty && !unsafePattern.test(declaration);
    });
    return safeDeclarations.join(";");
  }

  // Returns the URL for a `src` that is inline media or one of the run's files, and null for any other.
  safeSource(url) {
    const inlineMediaPattern = new RegExp(`^${this.allowed.inlineMedia}`);
    if (inlineMediaPattern.test(url)) return url;
    return this.pageUrlOfFile(url);
  }

  // Returns the URL for an `href` that has an allowed scheme, or leads to the demo's page or to one of the run's
  // files. It returns null for any other.
  safeLink(url) {
    const [scheme] = url.toLowerCase().split(":");
    const hasAllowedScheme = url.includes(":") && this.allowed.schemes.includes(scheme);
    if (hasAllowedScheme) return url;

    const [path, anchor = ""] = url.split("#");
    const demoFileName = this.demoPage.pathname.split("/").at(-1);
    const leadsToDemoPage = path === `../terms/${demoFileName}`;
    if (leadsToDemoPage) return new URL(`#${anchor}`, this.demoPage).href;
    return this.pageUrlOfFile(url);
  }

  // Returns the URL at which the page has one of the run's files, or null if the run has no such file.
  // `reference` is the worker's URL for the file, or just the path under which the demo wrote it.
  pageUrlOfFile(reference) {
    const workerUrl = this.base64ByWorkerUrl.has(reference) ? reference : RUN_FILES_PREFIX + reference;
    if (!this.base64ByWorkerUrl.has(workerUrl)) return null;
    if (!this.pageUrlByWorkerUrl.has(workerUrl)) {
      const base64 = String(this.base64ByWorkerUrl.get(workerUrl));
      this.pageUrlByWorkerUrl.set(workerUrl, createFileUrl(workerUrl, base64));
    }
    return this.pageUrlByWorkerUrl.get(workerUrl);
  }
}

// Returns a blob: or data: URL for a file's content, with the media type that the suffix of `fileName` implies.
function createFileUrl(fileName, base64) {
  const suffix = fileName.split(".").at(-1).toLowerCase();
  // An SVG can hold scripts, so it becomes a data: URL, whose origin is opaque.
  if (suffix === "svg") return `data:image/svg+xml;base64,${base64}`;

  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  // A blob has the site's own origin, so it gets no type with which a browser would run a script in it.
  const type = Object.hasOwn(MEDIA_TYPES, suffix) ? MEDIA_TYPES[suffix] : "application/octet-stream";
  return URL.createObjectURL(new Blob([bytes], { type }));
}
