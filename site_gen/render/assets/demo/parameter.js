// What a page knows about one parameter. A value is always handled as its label, which is text.

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export class Parameter {
  // `settings` comes from `Control.settings` in render/demo/controls.py.
  constructor(name, settings) {
    this.name = name;
    this.choices = settings.choices;
    this.default = settings.default;
    this.range = settings.range; // A menu has none.
  }

  choice(label) {
    return this.choices.find((choice) => choice.label === label);
  }

  // Returns the label of the value that a text names, or null if the parameter cannot have that value.
  labelFor(text) {
    if (this.choice(text)) return text;
    if (!this.range || !DECIMAL.test(text)) return null;
    const number = Number(text);
    const equal = this.choices.find(({ label }) => Number(label) === number);
    if (equal) return equal.label;
    const { min, max, takesIntegers } = this.range;
    if (number < min || number > max) return null;
    if (takesIntegers) return Number.isInteger(number) ? String(number) : null;
    // Python must read a float, as it does for the values that the build has run.
    return /^-?\d+$/.test(String(number)) ? `${number}.0` : String(number);
  }

  // Returns a value as Python code.
  literalFor(label) {
    return this.choice(label)?.literal ?? label;
  }

  // Returns the label of the value that some Python code stands for, or null if the control cannot show it.
  labelOfLiteral(literal) {
    const choice = this.choices.find((each) => each.literal === literal);
    if (choice) return choice.label;
    return this.range ? this.labelFor(literal) : null;
  }
}
