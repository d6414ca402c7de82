// One demo on a page: the run that the reader has asked for, and the one run that the page shows.
import { showInAddressBar, updateLinks } from "./links.js";
import { setNotice } from "./notice.js";
import { fetchBuiltRun, Slots } from "./slots.js";
import { fillPlaceholders, formatAssignments } from "./words.js";

// A request names a run: `values` has the parameters that differ from the script, and `edits` the blocks.
// A later request has a higher `number`.
const DEFAULT_REQUEST = { number: 0, values: {}, edits: {}, inBrowser: false };
const MAX_QUOTED_LENGTH = 40; // A message quotes this much of a value that a parameter cannot have.

const isEmpty = (object) => Object.keys(object).length === 0;

export class Demo {
  elements = new Set(); // The panels of controls, and the bar for editing.
  parameters = new Map();
  values = {}; // The controls show these values.
  newestRequest = DEFAULT_REQUEST;
  shownRequest = DEFAULT_REQUEST; // The page shows the run of this request.
  isBusy = false;
  errorMessage = "";
  python = null; // A `Python` of browser/python.js, from the time that the reader has asked for it.
  pythonStatus = {};
  editors = null;
  partsPromiseByUrl = new Map(); // The parts of each run that the build has made, once they are asked for.

  // `urlPrefix` tells this demo's parameters from those of another demo in the page's URL.
  constructor(name, settings, urlPrefix) {
    this.name = name;
    this.page = new URL(settings.page, location);
    this.words = settings.words;
    this.browser = settings.browser; // This is null if the demo cannot run in a browser.
    this.urlPrefix = urlPrefix;
    this.slots = new Slots(name);
  }

  // Whether the page shows a run with other values than the controls have.
  get showsOtherValues() {
    const names = [...this.parameters.keys()];
    return names.some((name) => this.values[name] !== this.shownRequest.values[name]);
  }

  // Whether the controls ask for a run that the page neither shows nor is about to show.
  get needsRun() {
    return !this.isBusy && this.showsOtherValues;
  }

  // Shows the run for a value that the reader has chosen. The element `anchor` keeps its place on the screen.
  choose(parameter, text, anchor) {
    const label = parameter.labelFor(text);
    if (label === null) {
      this.errorMessage = this.invalidValueMessage(parameter, text);
      this.render();
      return;
    }

    // Without Python, the build's runs are all there is, and those change one parameter at a time.
    const values = this.browser ? { ...this.values } : {};
    if (label === parameter.default) delete values[parameter.name];
    else values[parameter.name] = label;
    this.setValues(values);
    this.requestRun({ anchor });
  }

  // Gives every parameter its default value. The reader's edits still apply.
  resetValues(anchor) {
    this.setValues({});
    this.requestRun({ anchor });
  }

  // Shows the default run. The reader's edits stay in the editors.
  showDefaultRun() {
    this.setValues({});
    this.requestRun({ withEdits: false });
  }

  // Shows the run for the values that the page's URL names, and returns whether it names any.
  async followUrl() {
    const { values, errorMessage } = this.readValuesFromUrl();
    // A link within the page also leads here, and has to leave the reader's own run as it is.
    const shownValues = this.inOrderOfControls(this.shownRequest.values);
    const showsTheseValues = formatAssignments(values) === formatAssignments(shownValues);
    if (!showsTheseValues) {
      this.setValues(values);
      await this.requestRun({ isFromUrl: true });
    }

    if (!this.errorMessage) this.errorMessage = errorMessage;
    this.render();
    return !isEmpty(values) || Boolean(errorMessage);
  }

  // Returns the URL's values that differ from the defaults, and a message if one of its values is invalid.
  readValuesFromUrl() {
    const query = new URLSearchParams(location.search);
    const values = {};
    let errorMessage = "";
    for (const parameter of this.parameters.values()) {
      const text = query.get(this.urlPrefix + parameter.name) ?? parameter.default;
      const label = parameter.labelFor(text);
      if (label === null) errorMessage = this.invalidValueMessage(parameter, text);
      else if (label !== parameter.default) values[parameter.name] = label;
    }
    return { values, errorMessage };
  }

  // Starts Python, which first runs the demo unchanged.
  async startPython() {
    if (this.python) return;
    const loadingText = fillPlaceholders(this.browser.words.loading, { size: 0 });
    this.setPythonStatus({ state: "loading", text: loadingText });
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

  // Stops Python, or keeps it from starting if its module is still loading.
  stopPython() {
    if (this.python) {
      this.python.stop();
    } else if (this.pythonStatus.state === "loading") {
      this.setPythonStatus({ state: "stopped", text: this.browser.words.stopped });
    }
  }

  // Runs the demo in the browser, even if the build has made the same run. `anchor` stays where it is on screen.
  async runInBrowser(anchor) {
    await this.startPython();
    this.python?.stopIfSlow();
    await this.requestRun({ anchor, inBrowser: true });
  }

  // Shows Python's state, and drops a Python that has turned out to be unavailable.
  setPythonStatus(status) {
    this.pythonStatus = status;
    if (status.state === "unavailable") {
      this.python?.terminate();
      this.python = null;
    }
    this.render();
  }

  // Asks for the run that the controls and the editors describe, and shows it unless a newer one comes first.
  // The element `anchor` keeps its place on the screen.
  async requestRun({ anchor, inBrowser = false, withEdits = true, isFromUrl = false }) {
    const request = this.newRequest({ inBrowser, withEdits: withEdits && !isFromUrl });
    this.newestRequest = request;
    this.errorMessage = "";
    this.isBusy = true;
    this.render();

    try {
      const partsPromise = request.inBrowser ? this.partsFromBrowser(request) : this.partsFromBuild(request);
      const parts = await partsPromise;
      const hasResult = parts !== undefined;
      if (hasResult && this.shouldShow(request)) this.showRun(request, parts, { anchor, isFromUrl });
    } finally {
      if (request === this.newestRequest) this.isBusy = false;
      this.render();
    }
  }

  // Returns the next request. With `withEdits`, the controls first take the values that stand in the editors.
  newRequest({ inBrowser, withEdits }) {
    let edits = {};
    if (withEdits && this.editors && this.python) {
      this.values = this.editors.valuesInCode(this.values);
      edits = this.editors.edits();
    }
    const values = this.inOrderOfControls(this.values);
    const needsPython = inBrowser || !isEmpty(edits) || !this.hasBuiltRun(values);
    return { number: this.newestRequest.number + 1, values, edits, inBrowser: needsPython };
  }

  // Returns whether the page should show a request's run, now that it has arrived.
  shouldShow(request) {
    const isOnPage = this.elements.size > 0;
    if (!isOnPage) return false;
    if (request === this.newestRequest) return true;
    // A run in the browser takes a while, so one that is newer than the page's is shown in the meantime.
    return request.inBrowser && request.number > this.shownRequest.number;
  }

  // Returns whether the build has run the demo with these values. No values stand for the default run.
  hasBuiltRun(values) {
    return isEmpty(values) || Boolean(this.urlOfBuiltRun(values));
  }

  // Returns the URL of the build's run with these values, of which there is at least one, or else undefined.
  urlOfBuiltRun(values) {
    const names = Object.keys(values);
    if (names.length > 1) return undefined; // The build changes one parameter at a time.
    const [name] = names;
    const choice = this.parameters.get(name).choiceWithLabel(values[name]);
    return choice?.url;
  }

  // Returns the parts of a built run, null for the default run, or undefined if they cannot be loaded.
  async partsFromBuild(request) {
    if (isEmpty(request.values)) return null;
    const url = this.urlOfBuiltRun(request.values);
    if (!this.partsPromiseByUrl.has(url)) {
      const partsPromise = fetchBuiltRun(url).then((fragment) => this.slots.partsIn(fragment));
      this.partsPromiseByUrl.set(url, partsPromise);
    }

    try {
      return await this.partsPromiseByUrl.get(url);
    } catch {
      this.partsPromiseByUrl.delete(url); // The next attempt may succeed.
      if (request === this.newestRequest) this.revertControls(this.words.notLoaded);
      return undefined;
    }
  }

  // Returns the parts of a run in the browser, or undefined if that run does not take place.
  async partsFromBrowser(request) {
    if (this.python) {
      const fragment = await this.python.run(request);
      if (!fragment) return undefined;
      return this.slots.partsIn(fragment);
    }

    const message = fillPlaceholders(this.words.notBuilt, { values: formatAssignments(request.values) });
    const canStartPython = Boolean(this.browser);
    if (canStartPython) {
      // The controls keep their values, so that the reader can press Run.
      this.errorMessage = isEmpty(request.values) ? "" : message;
    } else {
      this.revertControls(message);
    }
    return undefined;
  }

  // Puts the controls back to the run that is shown, and says why.
  revertControls(errorMessage) {
    this.setValues(this.shownRequest.values);
    this.errorMessage = errorMessage;
  }

  // Puts a run on the page, and its values into the page's URL unless they came from there.
  showRun(request, parts, { anchor, isFromUrl }) {
    const anchorTopBefore = anchor?.getBoundingClientRect().top;

    this.shownRequest = request;
    this.slots.fill(parts);
    this.slots.showLiterals(this.literalsOf(request.values));
    if (!isFromUrl) showInAddressBar(this.parameters.keys(), request.values, this.urlPrefix);
    setNotice(this, this.noticeText(), this.words.goBack, () => this.showDefaultRun());
    this.python?.releaseFilesBefore(request);

    // The control in use stays under the pointer, although the output above it may grow or shrink.
    if (anchor) {
      const anchorTopAfter = anchor.getBoundingClientRect().top;
      scrollBy(0, anchorTopAfter - anchorTopBefore);
    }
  }

  // Returns the sentences that say which run the page shows, or "" for the build's default run.
  noticeText() {
    const { values, edits, inBrowser } = this.shownRequest;
    const hasEdits = !isEmpty(edits);
    if (isEmpty(values)) {
      if (hasEdits) return this.words.showsEdits;
      return inBrowser ? this.words.showsBrowser : "";
    }

    const aboutValues = fillPlaceholders(this.words.shows, { values: formatAssignments(values) });
    if (hasEdits) return `${this.words.showsEdits} ${aboutValues}`;

    const defaultPairs = Object.keys(values).map((name) => [name, this.parameters.get(name).default]);
    const defaults = Object.fromEntries(defaultPairs);
    const aboutDefaults = fillPlaceholders(this.words.writtenFor, { values: formatAssignments(defaults) });
    return `${aboutValues} ${aboutDefaults}`;
  }

  // Returns the message that says why a parameter cannot have the value that a text names.
  invalidValueMessage(parameter, text) {
    const { name, range } = parameter;
    const isMenu = !range;
    if (isMenu) {
      const assignment = formatAssignments({ [name]: text.slice(0, MAX_QUOTED_LENGTH) });
      return fillPlaceholders(this.words.notBuilt, { values: assignment });
    }

    const isBlank = text.trim() === ""; // `Number` would read such a text as 0.
    const isInRange = !isBlank && Number(text) >= range.min && Number(text) <= range.max;
    const phrase = isInRange && range.takesIntegers ? this.words.notInteger : this.words.outOfRange;
    return fillPlaceholders(phrase, { name, ...range });
  }

  // Returns a map with the Python code of each of these values, keyed by its parameter's name.
  literalsOf(values) {
    const literals = new Map();
    for (const [name, label] of Object.entries(values)) {
      literals.set(name, this.parameters.get(name).literalFor(label));
    }
    return literals;
  }

  // Returns a copy of some values, with its keys in the order of the page's controls.
  inOrderOfControls(values) {
    const names = [...this.parameters.keys()].filter((name) => Object.hasOwn(values, name));
    return Object.fromEntries(names.map((name) => [name, values[name]]));
  }

  // Gives the controls new values, and writes those into the editors too.
  setValues(values) {
    this.editors?.showValues(this.values, values);
    this.values = values;
  }

  // Brings the demo's controls, buttons and links up to date.
  render() {
    const isOnPage = this.elements.size > 0;
    if (!isOnPage) return;
    const isLoadingPython = this.pythonStatus.state === "loading";
    this.slots.setBusy(this.isBusy && !isLoadingPython);
    updateLinks(this.page, this.shownRequest.values);
    for (const element of this.elements) element.render();
  }

  // Ends what the demo is doing, when Material's instant navigation has taken its page away.
  close() {
    this.stopPython();
    setNotice(this, "");
  }
}
