// The bar on a demo's page with which the reader edits the code, runs it, and gets the original back.
import { DemoElement } from "./demo-element.js";
import { StoredEdits } from "./stored-edits.js";
import { Unavailable } from "./unavailable.js";

export class EditingBar extends DemoElement {
  connectedCallback() {
    super.connectedCallback();
    this.storedEdits = new StoredEdits(this.demo.browser.digest);
    this.onClick(".demo-edit", () => this.editAndRun());
    this.onClick(".demo-restore", () => this.restore());
    this.onClick(".demo-save", () => this.demo.editors.download());
    // The reader sees her earlier edits at once. They do not run until she asks for that.
    const hasStoredEdits = Object.keys(this.storedEdits.read()).length > 0;
    if (hasStoredEdits) this.openEditors();
  }

  // Starts Python and opens the editors. If those hold earlier edits or other values, it runs them too.
  async editAndRun() {
    const { demo } = this;
    await Promise.all([demo.startPython(), this.openEditors()]);
    const isPythonStarting = demo.python && demo.pythonStatus.state !== "stopped";
    if (isPythonStarting && this.hasCodeToRun) await demo.runInBrowser(this);
  }

  // Whether the editors hold other code or values than those of the run that the page shows.
  get hasCodeToRun() {
    const { editors } = this.demo;
    return Boolean(editors) && editors.blocksNotRun().length > 0;
  }

  // Replaces the page's code with editors, or tells the reader why they cannot be loaded.
  async openEditors() {
    const { demo } = this;
    try {
      const { Editors } = await import("../browser/editors.js");
      this.editorsPromise ??= Editors.open(demo, this); // A second click must not open them again.
      demo.editors = await this.editorsPromise;
      demo.editors.showValues({}, demo.values); // The editors start with the defaults, which `{}` stands for.
    } catch (error) {
      this.editorsPromise = null; // The next attempt may succeed.
      const text = error instanceof Unavailable ? error.message : demo.browser.words.noDownload;
      demo.setPythonStatus({ state: "unavailable", text });
    }
    demo.render();
  }

  // Brings back the author's code and the default run.
  restore() {
    this.demo.showDefaultRun();
    this.demo.editors.restore();
  }

  // Shows the buttons and the status that fit the demo's state.
  render() {
    const { editors, python, pythonStatus } = this.demo;
    const hasEditors = Boolean(editors);
    const hasPython = Boolean(python);
    const canRun = hasEditors && hasPython;
    this.classList.toggle("is-active", hasEditors || Boolean(pythonStatus.state));
    this.classList.toggle("is-behind", this.hasCodeToRun);

    // The buttons Edit and Run take each other's place, and each other's focus.
    const editButton = this.querySelector(".demo-edit");
    const runButton = this.querySelector(".demo-run");
    this.showButton(".demo-run", canRun, editButton);
    this.showButton(".demo-edit", !canRun, runButton);
    const downloadSize = this.querySelector(".demo-size");
    downloadSize.hidden = hasPython || pythonStatus.state === "loading";
    this.showButton(".demo-restore", hasEditors);
    this.showButton(".demo-save", hasEditors);

    this.renderPythonStatus(runButton);
    editors?.render(canRun);
  }
}
