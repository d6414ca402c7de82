// Python in the browser, for one demo. It makes one run at a time, and keeps only the newest request waiting.
import { Unavailable } from "../demo/unavailable.js";
import { filled } from "../demo/words.js";
import { Cleaner } from "./cleaner.js";
import { manifestOf } from "./manifest.js";
import { PythonWorker, Stopped } from "./python-worker.js";

const SLOW_MILLISECONDS = 3000; // The button Run ends a run that has taken longer, since it may be endless.

export class Python {
  worker = null;
  waiting = null; // The request that runs next, with the function that takes its HTML.
  isWorking = false;
  runningSince = null;
  comparison = null; // This says how the unchanged demo compares with the build's run.
  cleaners = new Map(); // The cleaner of each request, which holds that run's files.

  constructor(demo) {
    this.demo = demo;
    this.words = demo.browser.words;
  }

  // Returns the cleaned HTML of a run, or undefined if the run is stopped or a newer one takes its place.
  run(request) {
    this.waiting?.resolve();
    const changes = manifestOf(this.demo).then((manifest) => this.changesFor(request, manifest));
    changes.catch(() => {}); // `work` reports a manifest that cannot be loaded.
    return new Promise((resolve) => {
      this.waiting = { request, changes, resolve };
      this.start();
    });
  }

  start() {
    if (!this.isWorking) this.work();
  }

  stop() {
    if (!this.isWorking && !this.worker) return;
    this.endWork();
    this.say("stopped", this.words.stopped);
  }

  stopIfSlow() {
    if (this.runningSince && performance.now() - this.runningSince > SLOW_MILLISECONDS) this.stop();
  }

  // Frees the files of all runs before the one that the page now shows.
  releaseFilesBefore(shown) {
    for (const [request, cleaner] of this.cleaners) {
      if (request.number >= shown.number) continue;
      cleaner.releaseFiles();
      this.cleaners.delete(request);
    }
  }

  async work() {
    this.isWorking = true;
    const isNew = !this.worker;
    this.worker ??= new PythonWorker(this.pyodideFolder(), (bytes) => this.showProgress(bytes));
    const { worker } = this;
    try {
      if (isNew) await this.load(worker);
      this.comparison ??= await this.compare(worker);
      while (this.waiting) await this.runNext(worker);
      this.isWorking = false;
      this.say("done", this.verdict());
    } catch (error) {
      if (worker === this.worker && !(error instanceof Stopped)) this.fail(error);
    }
  }

  async load(worker) {
    if (typeof WebAssembly !== "object") throw new Unavailable(this.words.noSupport);
    this.isLoading = true;
    this.showProgress(0);
    const manifest = await manifestOf(this.demo);
    const bytesOf = async (file) => (await manifest.load(file)).arrayBuffer();
    const [settings, code, ...inputs] = await Promise.all([
      manifest.load(manifest.settings).then((response) => response.json()),
      bytesOf(manifest.python),
      ...manifest.inputs.map(bytesOf),
    ]);
    this.allowed = settings.allowed;
    const missing = await worker.call("load", {
      pickled: manifest.pickled,
      language: settings.language,
      code,
      inputs,
    });
    if (missing) throw this.missingPackage(missing);
    this.isLoading = false;
  }

  async compare(worker) {
    this.say("running", this.words.checking);
    const comparison = JSON.parse(await worker.call("compare"));
    if (comparison.missingPackage) throw this.missingPackage(comparison.missingPackage);
    return comparison;
  }

  async runNext(worker) {
    const { request, changes, resolve } = this.waiting;
    this.waiting = null;
    this.runningSince = performance.now();
    this.say("running", this.words.running);
    try {
      const report = await worker.call("run", {
        changes: await changes,
        unchangedFiles: this.comparison.files,
      });
      const { html, files } = JSON.parse(report);
      const cleaner = new Cleaner(this.allowed, files, this.demo.page);
      this.cleaners.set(request, cleaner);
      resolve(cleaner.partsOfRun(html));
    } finally {
      if (worker === this.worker) this.runningSince = null;
      resolve();
    }
  }

  // Returns the code of the edited blocks, and the line of each parameter that has another value.
  changesFor(request, manifest) {
    const literals = this.demo.literals(request.values);
    const lines = {};
    for (const [name, literal] of literals) {
      const { line, before, after } = manifest.parameters[name];
      lines[line] = before + literal + after;
    }
    const edits = {};
    for (const [index, { code }] of Object.entries(request.edits)) edits[index] = code;
    return { lines, edits };
  }

  fail(error) {
    console.error(error);
    const hasRun = this.comparison && !this.isLoading;
    const { hasFailedDownload, hasBeenCalled } = this.worker;
    this.endWork();
    if (error instanceof Unavailable) this.say("unavailable", error.message);
    else if (hasRun) this.say("stopped", hasFailedDownload ? this.words.noDownload : this.words.crashed);
    else if (hasFailedDownload || !hasBeenCalled) this.say("unavailable", this.words.noDownload);
    else this.say("unavailable", this.words.noSupport);
  }

  endWork() {
    this.worker?.terminate();
    this.worker = null;
    this.waiting?.resolve();
    this.waiting = null;
    this.isWorking = false;
    this.runningSince = null;
  }

  missingPackage(name) {
    return new Unavailable(filled(this.words.noPackage, { package: String(name).slice(0, 100) }));
  }

  verdict() {
    const { agrees, error } = this.comparison;
    if (error) return filled(this.words.fails, { error: String(error).slice(0, 300) });
    return agrees === true ? this.words.agrees : this.words.differs;
  }

  showProgress(bytes) {
    const text = filled(this.words.loading, { size: Math.round(bytes / 1e6) });
    if (text !== this.demo.pythonStatus.text) this.say(this.isLoading ? "loading" : "running", text);
  }

  say(state, text) {
    const agrees = this.comparison ? this.comparison.agrees === true : undefined;
    this.demo.setPythonStatus({ state, text, agrees });
  }

  // A URL without a host starts from the site's root.
  pyodideFolder() {
    const { pyodide, root } = this.demo.browser;
    return new URL(pyodide.replace(/^\/(?!\/)/, ""), new URL(root || ".", location)).href;
  }
}
