// A panel of controls, with the status of the run below them.
import { Control } from "./control.js";
import { DemoElement } from "./demo-element.js";

export class Panel extends DemoElement {
  connectedCallback() {
    super.connectedCallback();
    this.controls = Array.from(this.querySelectorAll(".demo-param"), (element) => {
      const control = new Control(element, (text) => this.demo.choose(control.parameter, text, this));
      this.demo.parameters.set(control.parameter.name, control.parameter);
      return control;
    });
    this.onClick(".demo-reset", () => this.demo.reset(this));
  }

  render() {
    const { demo } = this;
    for (const control of this.controls) {
      const { name, default: defaultLabel } = control.parameter;
      const label = Object.hasOwn(demo.values, name) ? demo.values[name] : defaultLabel;
      control.show(label, Boolean(demo.python));
      control.setOverridden(Boolean(demo.editors?.overrides(name)));
    }
    // The verdict belongs to the run that is shown, so it must not stand below other values.
    this.classList.toggle("is-behind", demo.showsOtherValues);
    this.ariaBusy = demo.isBusy || null;
    this.querySelector(".demo-reset").ariaDisabled = Object.keys(demo.values).length === 0;
    const error = this.querySelector(".demo-params-error");
    error.textContent = demo.message;
    error.hidden = !demo.message;

    const firstField = this.controls[0].field;
    this.showButton(".demo-run", demo.isBehind && demo.pythonStatus.state !== "loading", firstField);
    this.querySelector(".demo-size")?.toggleAttribute("hidden", Boolean(demo.python));
    this.renderPythonStatus(firstField);
  }
}
