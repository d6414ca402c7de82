// What a page knows about one parameter. A value is always handled as its label, which is text.

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i; // For example, "3", "-.5" or "1e-3".
const INTEGER = /^-?\d+$/; // For example, "-3".

export class Parameter {
  // `settings` comes from `Control.settings` in render/demo/controls.py.
  constructor(name, settings) {
    this.name = name;
    this.choices = settings.choices;
    this.default = settings.default;
    this.range = settings.range; // A menu has none.
  }

  // Returns the choice of the menu or slider that has this label, or undefined.
  choiceWithLabel(label) {
    return this.choices.find((choice) => choice.label === label);
  }

  // Returns the label of the value that a text names, or null if the parameter cannot have that value.
  labelFor(text) {
    if (this.choiceWithLabel(text)) return text;
    const isSlider = Boolean(this.range);
    if (!isSlider || !DECIMAL.test(text)) return null;
    return this.labelForNumber(Number(text));
  }

  // Returns the label of a slider's value, or null if the slider cannot have that value.
  labelForNumber(number) {
    const equalChoice = this.choices.find(({ label }) => Number(label) === number);
    if (equalChoice) return equalChoice.label;

    const { min, max, takesIntegers } = this.range;
    if (number < min || number > max) return null;
    const label = String(number);
    if (takesIntegers) return Number.isInteger(number) ? label : null;
    // Python must read a float, as it does for the values that the build has run.
    return INTEGER.test(label) ? `${label}.0` : label;
  }

  // Returns a value as Python code. The label of a number that is none of the choices is such code already.
  literalFor(label) {
    const choice = this.choiceWithLabel(label);
    return choice?.literal ?? label;
  }

  // Returns the label of the value that some Python code stands for, or null if the control cannot show it.
  labelOfLiteral(literal) {
    const matchingChoice = this.choices.find((choice) => choice.literal === literal);
    if (matchingChoice) return matchingChoice.label;
    const isSlider = Boolean(this.range);
    return isSlider ? this.labelFor(literal) : null;
  }
}
