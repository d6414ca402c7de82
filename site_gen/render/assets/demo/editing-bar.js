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
    if (Object.keys(this.storedEdits.read()).length) this.openEditors();
  }

  // Starts Python and opens the editors. If those hold earlier edits or other values, it runs them too.
  async editAndRun() {
    const { demo } = this;
    await Promise.all([demo.startPython(), this.openEditors()]);
    const isStarting = demo.python && demo.pythonStatus.state !== "stopped";
    if (isStarting && demo.editors?.blocksNotRun().length) await demo.runInBrowser(this);
  }

  async openEditors() {
    const { demo } = this;
    try {
      const { Editors } = await import("../browser/editors.js");
      this.opening ??= Editors.open(demo, this);
      demo.editors = await this.opening;
      demo.editors.showValues({}, demo.values);
    } catch (error) {
      this.opening = null;
      const text = error instanceof Unavailable ? error.message : demo.browser.words.noDownload;
      demo.setPythonStatus({ state: "unavailable", text });
    }
    demo.render();
  }

  restore() {
    this.demo.goBack();
    this.demo.editors.restore();
  }

  render() {
    const { editors, python, pythonStatus } = this.demo;
    const isLoading = pythonStatus.state === "loading";
    const canRun = Boolean(editors && python);
    const runButton = this.querySelector(".demo-run");
    this.classList.toggle("is-active", Boolean(editors || pythonStatus.state));
    this.classList.toggle("is-behind", Boolean(editors?.blocksNotRun().length));
    this.showButton(".demo-run", canRun, this.querySelector(".demo-edit"));
    this.showButton(".demo-edit", !canRun, runButton);
    this.querySelector(".demo-size").hidden = isLoading || Boolean(python);
    this.showButton(".demo-restore", Boolean(editors));
    this.showButton(".demo-save", Boolean(editors));
    this.renderPythonStatus(runButton);
    editors?.render(canRun);
  }
}
