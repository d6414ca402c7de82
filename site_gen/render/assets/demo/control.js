// The slider or menu of one parameter, and the field for a slider's exact value.
import { Parameter } from "./parameter.js";

const DIRECTION_BY_ARROW_KEY = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
const SLIDE_PIXELS = 8; // A finger that has moved this far sideways is sliding, and not scrolling.
const MAX_DECIMALS = 100; // `toFixed` takes no more.
const SIGNIFICANT_DIGITS = 12; // Rounding to these turns a sum such as 0.30000000000000004 into 0.3.

const clamp = (number, min, max) => Math.min(Math.max(number, min), max);
const orderOfMagnitude = (number) => Math.floor(Math.log10(number)); // 250 gives 2, and 0.05 gives -2.

export class Control {
  // The slider's positions are the indexes of the built values, until Python can run any value.
  isContinuous = false;
  touch = null; // While a finger is on the slider, this says where it landed and whether it is sliding.

  // `onInput` gets the text of each value that the reader chooses.
  constructor(element, onInput) {
    this.element = element;
    this.onInput = onInput;
    this.parameter = new Parameter(element.dataset.param, JSON.parse(element.dataset.settings));
    this.label = this.parameter.default;
    this.field = element.querySelector("input[type=range], select");
    this.exactField = element.querySelector("input[type=number]");
    this.readout = element.querySelector("span.demo-param-value");

    this.field.addEventListener("input", () => {
      const mayBeScrolling = this.touch && !this.touch.isSliding;
      if (!mayBeScrolling) this.reportValue();
    });
    this.exactField?.addEventListener("change", () => onInput(this.exactField.value));
    if (this.isSlider) {
      this.field.addEventListener("keydown", (event) => this.stepByKey(event));
      this.listenToTouch();
    }
  }

  get isSlider() {
    return Boolean(this.parameter.range);
  }

  // Shows a value. Text that the reader is still typing stays, unless the value has changed.
  show(label, isContinuous) {
    const hasChanged = label !== this.label;
    this.label = label;
    if (this.isSlider) {
      if (isContinuous !== this.isContinuous) this.setScale(isContinuous);
      this.field.ariaValueText = label;
    }
    this.field.value = this.isContinuous ? label : this.nearestChoiceIndex(label);
    if (this.readout) this.readout.textContent = label;

    if (!this.exactField) return;
    const isReaderTyping = this.exactField.matches(":focus");
    if (hasChanged || !isReaderTyping) this.exactField.value = label;
  }

  // Turns the control off while the reader's code gives the parameter a value that the control cannot show.
  setOverridden(isOverridden) {
    this.element.classList.toggle("is-overridden", isOverridden);
    this.field.disabled = isOverridden;
  }

  // Has the slider's positions stand for the values themselves, or else for the indexes of the built values.
  setScale(isContinuous) {
    const { range, choices } = this.parameter;
    this.isContinuous = isContinuous;
    if (isContinuous) {
      this.field.min = range.min;
      this.field.max = range.max;
      this.field.step = range.takesIntegers ? 1 : "any";
    } else {
      this.field.min = 0;
      this.field.max = choices.length - 1;
      this.field.step = 1;
    }
  }

  // Returns the index of a menu's choice with this label, or that of a slider's choice that is nearest to it.
  nearestChoiceIndex(label) {
    const { choices } = this.parameter;
    if (!this.isSlider) return choices.findIndex((choice) => choice.label === label);
    const distances = choices.map((choice) => Math.abs(Number(choice.label) - Number(label)));
    return distances.indexOf(Math.min(...distances));
  }

  // Passes the value at which the slider or menu stands to `onInput`.
  reportValue() {
    const position = this.field.value;
    if (this.isContinuous) this.onInput(this.roundedLabel(Number(position)));
    else this.onInput(this.parameter.choices[position].label);
  }

  // Returns a slider's position as text, with no more decimals than a hand can mean or the step needs.
  roundedLabel(position) {
    const { min, max, step } = this.parameter.range;
    const decimalsForRange = 2 - orderOfMagnitude(max - min); // These give 100 to 1,000 values in the range.
    const decimalsForStep = -orderOfMagnitude(step);
    const decimals = clamp(Math.max(decimalsForRange, decimalsForStep), 0, MAX_DECIMALS);
    const roundedPosition = Number(position.toFixed(decimals));
    return String(clamp(roundedPosition, min, max));
  }

  // Moves a continuous slider by the author's step, if the key is an arrow key.
  stepByKey(event) {
    let direction = DIRECTION_BY_ARROW_KEY[event.key];
    if (!this.isContinuous || !direction) return;
    event.preventDefault();
    const isHorizontalKey = event.key === "ArrowLeft" || event.key === "ArrowRight";
    const isRightToLeft = this.field.matches(":dir(rtl)");
    if (isHorizontalKey && isRightToLeft) direction = -direction;

    const { min, max, step } = this.parameter.range;
    const newValue = Number(this.label) + direction * step;
    const roundedValue = Number(newValue.toPrecision(SIGNIFICANT_DIGITS));
    this.onInput(String(clamp(roundedValue, min, max)));
  }

  // Keeps a finger that scrolls the page from changing the value. A browser moves a slider as soon as a finger
  // lands on it, so that move counts only once the finger lifts or slides sideways.
  listenToTouch() {
    const { field } = this;
    const undoBrowsersMove = () => this.show(this.label, this.isContinuous);

    field.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
      this.touch = pointerType === "touch" ? { startX: clientX, startY: clientY, isSliding: false } : null;
    });
    field.addEventListener("pointermove", ({ clientX, clientY }) => {
      const { touch } = this;
      if (!touch || touch.isSliding) return;
      const horizontalDistance = Math.abs(clientX - touch.startX);
      const verticalDistance = Math.abs(clientY - touch.startY);
      touch.isSliding = horizontalDistance > SLIDE_PIXELS && horizontalDistance > verticalDistance;
      if (touch.isSliding) this.reportValue();
    });
    field.addEventListener("pointerup", () => {
      if (!this.touch) return;
      this.touch = null;
      this.reportValue();
    });

    // When the browser starts to scroll, it cancels the pointer, and sends no `pointerup`.
    field.addEventListener("pointercancel", undoBrowsersMove);
    for (const type of ["touchend", "touchcancel"]) {
      field.addEventListener(type, () => {
        if (this.touch) undoBrowsersMove();
        this.touch = null;
      });
    }
  }
}
