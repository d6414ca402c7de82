// One demo on a page: the run that the reader has asked for, and the one run that the page shows.
import { showInAddressBar, updateLinks } from "./links.js";
import { setNotice } from "./notice.js";
import { builtRun, Slots } from "./slots.js";
import { assignments, filled } from "./words.js";

// A request names a run: `values` has the parameters that differ from the script, and `edits` the blocks.
const DEFAULT_RUN = { number: 0, values: {}, edits: {}, inBrowser: false };

const isEmpty = (object) => Object.keys(object).length === 0;

export class Demo {
  elements = new Set(); // The panels of controls, and the bar for editing.
  parameters = new Map();
  values = {}; // The controls show these values.
  latest = DEFAULT_RUN; // The newest request.
  shown = DEFAULT_RUN;
  isBusy = false;
  message = "";
  python = null; // A `Python` of browser/python.js, from the time that the reader has asked for it.
  pythonStatus = {};
  editors = null;
  builtParts = new Map();

  // `prefix` tells this demo's parameters from those of another demo in the page's URL.
  constructor(name, settings, prefix) {
    this.name = name;
    this.page = new URL(settings.page, location);
    this.words = settings.words;
    this.browser = settings.browser; // This is null if the demo cannot run in a browser.
    this.prefix = prefix;
    this.slots = new Slots(name);
  }

  get showsOtherValues() {
    const differs = (name) => this.values[name] !== this.shown.values[name];
    return [...this.parameters.keys()].some(differs);
  }

  // Whether the controls ask for a run that the page neither shows nor is about to show.
  get isBehind() {
    return !this.isBusy && this.showsOtherValues;
  }

  // Takes a value that the reader has chosen. The element `anchor` keeps its place on the screen.
  choose(parameter, text, anchor) {
    const label = parameter.labelFor(text);
    if (label === null) {
      this.message = this.refusal(parameter, text);
      this.render();
      return;
    }
    // Without Python, the build's runs are all there is, and those change one parameter at a time.
    const values = this.browser ? { ...this.values } : {};
    values[parameter.name] = label;
    if (label === parameter.default) delete values[parameter.name];
    this.setValues(values);
    this.request({ anchor });
  }

  reset(anchor) {
    this.setValues({});
    this.request({ anchor });
  }

  // Shows the default run. The reader's edits stay in her editors.
  goBack() {
    this.setValues({});
    this.request({ withEdits: false });
  }

  // Takes the values that the page's URL names, and returns whether it names any.
  async followUrl() {
    const query = new URLSearchParams(location.search);
    const values = {};
    let refusal = "";
    for (const parameter of this.parameters.values()) {
      const text = query.get(this.prefix + parameter.name) ?? parameter.default;
      const label = parameter.labelFor(text);
      if (label === null) refusal = this.refusal(parameter, text);
      else if (label !== parameter.default) values[parameter.name] = label;
    }
    // A link within the page also leads here, and has to leave the reader's own run as it is.
    if (assignments(values) !== assignments(this.inOrder(this.shown.values))) {
      this.setValues(values);
      await this.request({ isFromUrl: true });
    }
    this.message ||= refusal;
    this.render();
    return !isEmpty(values) || Boolean(refusal);
  }

  // Starts Python, which first runs the demo unchanged.
  async startPython() {
    if (this.python) return;
    this.setPythonStatus({ state: "loading", text: filled(this.browser.words.loading, { size: 0 }) });
    try {
      const { Python } = await import("../browser/python.js");
      // The reader may have pressed Stop, or left the page, while that module was loading.
      if (this.pythonStatus.state !== "loading") return;
      this.python ??= new Python(this);
      this.python.start();
    } catch {
      this.setPythonStatus({ state: "unavailable", text: this.browser.words.noDownload });
    }
  }

  stopPython() {
    if (this.python) this.python.stop();
    else if (this.pythonStatus.state === "loading") {
      this.setPythonStatus({ state: "stopped", text: this.browser.words.stopped });
    }
  }

  async runInBrowser(anchor) {
    await this.startPython();
    this.python?.stopIfSlow();
    await this.request({ anchor, inBrowser: true });
  }

  setPythonStatus(status) {
    this.pythonStatus = status;
    if (status.state === "unavailable") {
      this.python?.endWork();
      this.python = null;
    }
    this.render();
  }

  // Asks for the run that the controls and the editors describe, and shows it unless a newer one comes first.
  async request({ anchor, inBrowser = false, withEdits = true, isFromUrl = false }) {
    const usesEditors = this.editors && this.python && withEdits && !isFromUrl;
    if (usesEditors) this.values = this.editors.valuesInCode(this.values);
    const edits = usesEditors ? this.editors.edits() : {};
    const values = this.inOrder(this.values);
    const needsPython = inBrowser || !isEmpty(edits) || !this.isBuilt(values);
    const request = { number: this.latest.number + 1, values, edits, inBrowser: needsPython };
    this.latest = request;
    this.message = "";
    this.isBusy = true;
    this.render();

    try {
      const parts = await (needsPython ? this.browserParts(request) : this.partsOfBuilt(request));
      const isWanted = request === this.latest || (needsPython && request.number > this.shown.number);
      if (parts !== undefined && isWanted && this.elements.size) this.show(request, parts, anchor, isFromUrl);
    } finally {
      if (request === this.latest) this.isBusy = false;
      this.render();
    }
  }

  isBuilt(values) {
    return isEmpty(values) || Boolean(this.builtUrl(values));
  }

  builtUrl(values) {
    const [first, ...others] = Object.entries(values);
    return others.length ? undefined : this.parameters.get(first[0]).choice(first[1])?.url;
  }

  // Returns the parts of a built run, null for the default run, or undefined if they cannot be loaded.
  async partsOfBuilt(request) {
    if (isEmpty(request.values)) return null;
    const url = this.builtUrl(request.values);
    if (!this.builtParts.has(url)) {
      this.builtParts.set(
        url,
        builtRun(url).then((fragment) => this.slots.partsIn(fragment)),
      );
    }
    try {
      return await this.builtParts.get(url);
    } catch {
      this.builtParts.delete(url); // The next attempt may succeed.
      if (request === this.latest) this.giveUp(this.words.notLoaded);
    }
  }

  // Returns the parts of a run in the browser, or undefined if that run does not take place.
  async browserParts(request) {
    if (this.python) {
      const fragment = await this.python.run(request);
      return fragment && this.slots.partsIn(fragment);
    }
    const message = filled(this.words.notBuilt, { values: assignments(request.values) });
    if (this.browser) this.message = isEmpty(request.values) ? "" : message;
    else this.giveUp(message);
  }

  // Puts the controls back to the run that is shown, and says why.
  giveUp(message) {
    this.setValues(this.shown.values);
    this.message = message;
  }

  show(request, parts, anchor, isFromUrl) {
    const top = anchor?.getBoundingClientRect().top;
    this.shown = request;
    this.slots.fill(parts);
    this.slots.showLiterals(this.literals(request.values));
    if (!isFromUrl) showInAddressBar(this.parameters.keys(), request.values, this.prefix);
    setNotice(this, this.noticeText(), this.words.goBack, () => this.goBack());
    this.python?.releaseFilesBefore(request);
    // The control in use stays under the pointer, although the output above it may grow or shrink.
    if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
  }

  noticeText() {
    const { values, edits, inBrowser } = this.shown;
    const sentences = [];
    if (!isEmpty(edits)) sentences.push(this.words.showsEdits);
    if (!isEmpty(values)) {
      sentences.push(filled(this.words.shows, { values: assignments(values) }));
    }
    if (!isEmpty(values) && isEmpty(edits)) {
      const defaults = Object.keys(values).map((name) => [name, this.parameters.get(name).default]);
      sentences.push(filled(this.words.writtenFor, { values: assignments(Object.fromEntries(defaults)) }));
    }
    if (inBrowser && !sentences.length) return this.words.showsBrowser;
    return sentences.join(" ");
  }

  refusal(parameter, text) {
    const { name, range } = parameter;
    if (!range) return filled(this.words.notBuilt, { values: assignments({ [name]: text.slice(0, 40) }) });
    const isInRange = text.trim() && Number(text) >= range.min && Number(text) <= range.max;
    const lacksOnlyWholeness = isInRange && range.takesIntegers;
    return filled(lacksOnlyWholeness ? this.words.notInteger : this.words.outOfRange, { name, ...range });
  }

  // Returns the Python code of each of these values, keyed by its parameter's name.
  literals(values) {
    const literalOf = ([name, label]) => [name, this.parameters.get(name).literalFor(label)];
    return new Map(Object.entries(values).map(literalOf));
  }

  // Returns values in the order of the page's controls.
  inOrder(values) {
    const names = [...this.parameters.keys()].filter((name) => Object.hasOwn(values, name));
    return Object.fromEntries(names.map((name) => [name, values[name]]));
  }

  setValues(values) {
    this.editors?.showValues(this.values, values);
    this.values = values;
  }

  render() {
    if (!this.elements.size) return;
    this.slots.setBusy(this.isBusy && this.pythonStatus.state !== "loading");
    updateLinks(this.page, this.shown.values);
    for (const element of this.elements) element.render();
  }

  // Ends what the demo is doing, when Material's instant navigation has taken its page away.
  close() {
    this.stopPython();
    setNotice(this, "");
  }
}
