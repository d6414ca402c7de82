// Python in the browser, for one demo. It makes one run at a time, and keeps only the newest request waiting.
import { Unavailable } from "../demo/unavailable.js";
import { fillPlaceholders } from "../demo/words.js";
import { Cleaner } from "./cleaner.js";
import { manifestOf } from "./manifest.js";
import { PythonWorker, Stopped } from "./python-worker.js";

const SLOW_MILLISECONDS = 3000; // The button Run ends a run that has taken longer, since it may be endless.
const BYTES_PER_MB = 1e6;
// The worker's answers may be forged, so a message quotes only this much of them.
const MAX_PACKAGE_NAME_LENGTH = 100;
const MAX_ERROR_LENGTH = 300;
const LEADING_SLASH = /^\/(?!\/)/; // The slash of "/pyodide/", but not that of "//host/pyodide/".

export class Python {
  worker = null;
  nextRun = null; // The request that waits for its turn, with the function that takes its HTML.
  isWorking = false;
  isLoading = false;
  runStartTime = null; // This is null unless one of the reader's runs is under way.
  comparison = null; // This says how the unchanged demo compares with the build's run.
  cleanerByRequest = new Map(); // Each cleaner holds the files of its run.

  constructor(demo) {
    this.demo = demo;
    this.words = demo.browser.words;
  }

  // Returns a promise of a run's cleaned HTML, or of undefined if the run is stopped or a newer one replaces it.
  run(request) {
    this.nextRun?.resolve(undefined);
    const changesPromise = manifestOf(this.demo).then((manifest) => this.changesFor(request, manifest));
    changesPromise.catch(() => {}); // `work` reports a manifest that cannot be loaded.
    return new Promise((resolve) => {
      this.nextRun = { request, changesPromise, resolve };
      this.start();
    });
  }

  start() {
    if (!this.isWorking) this.work();
  }

  // Ends the worker, and tells the reader so.
  stop() {
    if (!this.isWorking && !this.worker) return;
    this.terminate();
    this.showStatus("stopped", this.words.stopped);
  }

  stopIfSlow() {
    if (!this.runStartTime) return;
    const elapsedMilliseconds = performance.now() - this.runStartTime;
    if (elapsedMilliseconds > SLOW_MILLISECONDS) this.stop();
  }

  // Frees the files of all runs before the one that the page now shows.
  releaseFilesBefore(shownRequest) {
    for (const [request, cleaner] of this.cleanerByRequest) {
      if (request.number >= shownRequest.number) continue;
      cleaner.releaseFiles();
      this.cleanerByRequest.delete(request);
    }
  }

  // Loads Python and checks the unchanged demo, if that is still to do, and then runs requests until none waits.
  async work() {
    this.isWorking = true;
    const isNewWorker = !this.worker;
    if (isNewWorker)
      this.worker = new PythonWorker(this.pyodideFolder(), (bytes) => this.showProgress(bytes));
    const { worker } = this; // Stop and Run may replace `this.worker` while this function waits.
    try {
      if (isNewWorker) await this.load(worker);
      this.comparison ??= await this.compareWithBuild(worker);
      while (this.nextRun) await this.runNext(worker);
      this.isWorking = false;
      this.showStatus("done", this.comparisonText());
    } catch (error) {
      const wasStopped = worker !== this.worker || error instanceof Stopped;
      if (!wasStopped) this.handleFailure(error);
    }
  }

  // Has the worker load Pyodide, our own Python code, and the demo with its inputs and packages.
  async load(worker) {
    if (typeof WebAssembly !== "object") throw new Unavailable(this.words.noSupport);
    this.isLoading = true;
    this.showProgress(0);

    const manifest = await manifestOf(this.demo);
    const fetchJson = (url) => manifest.fetchFile(url).then((response) => response.json());
    const fetchBytes = (url) => manifest.fetchFile(url).then((response) => response.arrayBuffer());
    const [settings, code, ...inputs] = await Promise.all([
      fetchJson(manifest.settings),
      fetchBytes(manifest.python),
      ...manifest.inputs.map(fetchBytes),
    ]);
    this.allowedHtml = settings.allowed;

    const missingPackage = await worker.call("load", {
      pickled: manifest.pickled,
      language: settings.language,
      code,
      inputs,
    });
    if (missingPackage) throw this.missingPackageError(missingPackage);
    this.isLoading = false;
  }

  // Runs the unchanged demo, and returns how its result compares with the build's.
  async compareWithBuild(worker) {
    this.showStatus("running", this.words.checking);
    const comparison = JSON.parse(await worker.call("compare"));
    if (comparison.missingPackage) throw this.missingPackageError(comparison.missingPackage);
    return comparison;
  }

  // Runs the request that waits, and resolves its promise with the run's cleaned HTML.
  async runNext(worker) {
    const { request, changesPromise, resolve } = this.nextRun;
    this.nextRun = null;
    this.runStartTime = performance.now();
    this.showStatus("running", this.words.running);
    try {
      const changes = await changesPromise;
      const report = await worker.call("run", { changes, unchangedFiles: this.comparison.files });
      const { html, files } = JSON.parse(report);
      const cleaner = new Cleaner(this.allowedHtml, files, this.demo.page);
      this.cleanerByRequest.set(request, cleaner);
      resolve(cleaner.partsOfRun(html));
    } finally {
      if (worker === this.worker) this.runStartTime = null;
      resolve(undefined); // This counts only after an error, since a promise keeps its first result.
    }
  }

  // Returns how a request changes the script: `lines` has the line of each parameter that has another value,
  // keyed by its number, and `edits` has the code of each edited block, keyed by its index.
  changesFor(request, manifest) {
    const lines = {};
    for (const [name, literal] of this.demo.literalsOf(request.values)) {
      const { line: lineNumber, before, after } = manifest.parameters[name];
      lines[lineNumber] = before + literal + after;
    }
    const edits = {};
    for (const [blockIndex, edit] of Object.entries(request.edits)) edits[blockIndex] = edit.code;
    return { lines, edits };
  }

  // Ends the worker after an error, and tells the reader the likely cause.
  handleFailure(error) {
    console.error(error);
    const hasRunBefore = this.comparison && !this.isLoading;
    const { hasFailedDownload, hasBeenCalled } = this.worker;
    this.terminate();

    if (error instanceof Unavailable) {
      this.showStatus("unavailable", error.message);
    } else if (hasRunBefore) {
      this.showStatus("stopped", hasFailedDownload ? this.words.noDownload : this.words.crashed);
    } else if (hasFailedDownload || !hasBeenCalled) {
      // Before the worker's first call, nothing happens but the download of our own files.
      this.showStatus("unavailable", this.words.noDownload);
    } else {
      this.showStatus("unavailable", this.words.noSupport);
    }
  }

  // Ends the worker and drops the request that waits, without telling the reader.
  terminate() {
    this.worker?.terminate();
    this.worker = null;
    this.nextRun?.resolve(undefined);
    this.nextRun = null;
    this.isWorking = false;
    this.runStartTime = null;
  }

  missingPackageError(name) {
    const shortName = String(name).slice(0, MAX_PACKAGE_NAME_LENGTH);
    return new Unavailable(fillPlaceholders(this.words.noPackage, { package: shortName }));
  }

  // Returns the sentence that says whether the unchanged demo gives the same in this browser as in the build.
  comparisonText() {
    const { agrees, error } = this.comparison;
    if (error) {
      const shortError = String(error).slice(0, MAX_ERROR_LENGTH);
      return fillPlaceholders(this.words.fails, { error: shortError });
    }
    return agrees === true ? this.words.agrees : this.words.differs;
  }

  // Shows how many megabytes have been downloaded, if that number has changed.
  showProgress(bytes) {
    const megabytes = Math.round(bytes / BYTES_PER_MB);
    const text = fillPlaceholders(this.words.loading, { size: megabytes });
    if (text === this.demo.pythonStatus.text) return;
    // A run downloads too, if the reader's code imports a further package.
    const state = this.isLoading ? "loading" : "running";
    this.showStatus(state, text);
  }

  // Shows a text to the reader. `state` is "loading", "running", "done", "stopped" or "unavailable".
  showStatus(state, text) {
    let agrees; // This stays undefined until the unchanged demo has been compared with the build's run.
    if (this.comparison) agrees = this.comparison.agrees === true;
    this.demo.setPythonStatus({ state, text, agrees });
  }

  // Returns the absolute URL of Pyodide's folder. A setting without a host starts from the site's root.
  pyodideFolder() {
    const { pyodide: folderSetting, root } = this.demo.browser;
    const siteRoot = new URL(root || ".", location);
    const withoutLeadingSlash = folderSetting.replace(LEADING_SLASH, "");
    return new URL(withoutLeadingSlash, siteRoot).href;
  }
}
