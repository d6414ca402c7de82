// A panel of controls, with the status of the run below them.
import { Control } from "./control.js";
import { DemoElement } from "./demo-element.js";

export class Panel extends DemoElement {
  connectedCallback() {
    super.connectedCallback();
    this.controls = Array.from(this.querySelectorAll(".demo-param"), (element) => this.addControl(element));
    this.onClick(".demo-reset", () => this.demo.resetValues(this));
  }

  // Returns the control for a `.demo-param` element, and tells the demo of its parameter.
  addControl(element) {
    const onInput = (text) => this.demo.choose(control.parameter, text, this);
    const control = new Control(element, onInput);
    this.demo.parameters.set(control.parameter.name, control.parameter);
    return control;
  }

  // Shows the values, the error message and the buttons that fit the demo's state.
  render() {
    const { demo } = this;
    const hasPython = Boolean(demo.python);
    for (const control of this.controls) {
      const { name, default: defaultLabel } = control.parameter;
      const label = Object.hasOwn(demo.values, name) ? demo.values[name] : defaultLabel;
      control.show(label, hasPython);
      control.setOverridden(Boolean(demo.editors?.overrides(name)));
    }

    // The verdict of the checks belongs to the run that is shown, so this class hides it below other values.
    this.classList.toggle("is-behind", demo.showsOtherValues);
    this.ariaBusy = demo.isBusy ? "true" : null;
    const hasOnlyDefaults = Object.keys(demo.values).length === 0;
    this.querySelector(".demo-reset").ariaDisabled = hasOnlyDefaults;
    const errorLine = this.querySelector(".demo-params-error");
    errorLine.textContent = demo.errorMessage;
    errorLine.hidden = !demo.errorMessage;

    const firstField = this.controls[0].field; // This takes the focus from a button that vanishes.
    const offersRun = demo.needsRun && demo.pythonStatus.state !== "loading";
    this.showButton(".demo-run", offersRun, firstField);
    const downloadSize = this.querySelector(".demo-size");
    downloadSize?.toggleAttribute("hidden", hasPython);
    this.renderPythonStatus(firstField);
  }
}
