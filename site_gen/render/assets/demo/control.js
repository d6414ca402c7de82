// The slider or menu of one parameter, and the field for a slider's exact value.
import { Parameter } from "./parameter.js";

const ARROWS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
const SLIDE_PIXELS = 8; // A finger that has moved this far sideways is sliding, and not scrolling.

export class Control {
  // The slider's positions are the indexes of the built values, until Python can run any value.
  isContinuous = false;
  touch = null;

  // `onInput` gets the text of each value that the reader chooses.
  constructor(element, onInput) {
    this.parameter = new Parameter(element.dataset.param, JSON.parse(element.dataset.settings));
    this.label = this.parameter.default;
    this.onInput = onInput;
    this.field = element.querySelector("input[type=range], select");
    this.exactField = element.querySelector("input[type=number]");
    this.readout = element.querySelector("span.demo-param-value");
    this.element = element;
    this.field.addEventListener("input", () => {
      if (!this.touch || this.touch.isSliding) this.report();
    });
    this.exactField?.addEventListener("change", () => onInput(this.exactField.value));
    if (this.parameter.range) {
      this.field.addEventListener("keydown", (event) => this.stepByKey(event));
      this.listenToTouch();
    }
  }

  // Shows a value. Text that the reader is still typing stays, unless the value has changed.
  show(label, isContinuous) {
    const isNew = label !== this.label;
    this.label = label;
    if (isContinuous !== this.isContinuous && this.parameter.range) this.setScale(isContinuous);
    this.field.value = this.isContinuous ? label : this.nearestIndex(label);
    if (this.parameter.range) this.field.ariaValueText = label;
    if (this.readout) this.readout.textContent = label;
    if (this.exactField && (isNew || !this.exactField.matches(":focus"))) this.exactField.value = label;
  }

  // Turns the control off while the reader's code gives the parameter a value that the control cannot show.
  setOverridden(isOverridden) {
    this.element.classList.toggle("is-overridden", isOverridden);
    this.field.disabled = isOverridden;
  }

  setScale(isContinuous) {
    const { range, choices } = this.parameter;
    this.isContinuous = isContinuous;
    this.field.min = isContinuous ? range.min : 0;
    this.field.max = isContinuous ? range.max : choices.length - 1;
    this.field.step = isContinuous && !range.takesIntegers ? "any" : 1;
  }

  nearestIndex(label) {
    const { range, choices } = this.parameter;
    if (!range) return choices.findIndex((choice) => choice.label === label);
    const distances = choices.map((choice) => Math.abs(choice.label - label));
    return distances.indexOf(Math.min(...distances));
  }

  report() {
    const position = this.field.value;
    this.onInput(this.isContinuous ? this.rounded(Number(position)) : this.parameter.choices[position].label);
  }

  // Returns a slider's position with no more digits than a hand can mean: 100 to 1,000 over the whole range.
  rounded(number) {
    const { min, max, step } = this.parameter.range;
    const forRange = 2 - Math.floor(Math.log10(max - min));
    const forStep = -Math.floor(Math.log10(step));
    const decimals = Math.min(Math.max(forRange, forStep, 0), 100);
    return String(Math.min(Math.max(Number(number.toFixed(decimals)), min), max));
  }

  // The arrow keys move a continuous slider by the author's step.
  stepByKey(event) {
    if (!this.isContinuous || !ARROWS[event.key]) return;
    event.preventDefault();
    const isMirrored = this.field.matches(":dir(rtl)") && /Left|Right/.test(event.key);
    const direction = isMirrored ? -ARROWS[event.key] : ARROWS[event.key];
    const { min, max, step } = this.parameter.range;
    const moved = Number((Number(this.label) + direction * step).toPrecision(12));
    this.onInput(String(Math.min(Math.max(moved, min), max)));
  }

  // A browser moves a slider as soon as a finger lands on it. That counts only once the finger lifts or moves
  // sideways, since it may be about to scroll the page.
  listenToTouch() {
    const { field } = this;
    const putBack = () => this.show(this.label, this.isContinuous);
    field.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
      this.touch = pointerType === "touch" ? { clientX, clientY } : null;
    });
    field.addEventListener("pointermove", ({ clientX, clientY }) => {
      const { touch } = this;
      if (!touch || touch.isSliding) return;
      const sideways = Math.abs(clientX - touch.clientX);
      touch.isSliding = sideways > Math.max(SLIDE_PIXELS, Math.abs(clientY - touch.clientY));
      if (touch.isSliding) this.report();
    });
    field.addEventListener("pointerup", () => {
      if (!this.touch) return;
      this.touch = null;
      this.report();
    });
    field.addEventListener("pointercancel", putBack);
    for (const type of ["touchend", "touchcancel"]) {
      field.addEventListener(type, () => {
        if (this.touch) putBack();
        this.touch = null;
      });
    }
  }
}
