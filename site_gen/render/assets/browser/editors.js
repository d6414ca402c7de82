// The editors of all blocks of a demo. They and the controls show the same values.
import { BlockEditor } from "./block-editor.js";
import { downloadVersion } from "./download.js";
import { manifestOf } from "./manifest.js";

export class Editors {
  editors = new Map(); // The keys are the indexes of the blocks.

  static async open(demo, bar) {
    return new Editors(demo, bar, await manifestOf(demo));
  }

  constructor(demo, bar, manifest) {
    this.demo = demo;
    this.bar = bar;
    this.manifest = manifest;
    const stored = bar.storedEdits.read();
    for (const section of document.querySelectorAll(".demo-block:has(.demo-code)")) {
      const index = Number(section.dataset.index);
      const block = manifest.blocks[index];
      if (block.isEditable) this.addEditor(section, index, String(stored[index] ?? block.code));
    }
  }

  addEditor(section, index, code) {
    const { bar, demo } = this;
    const holder = section.querySelector(".demo-code");
    const label = `${bar.dataset.editorLabel}: ${this.manifest.blocks[index].title || section.dataset.block}`;
    // Only a button that says what it downloads may start Python.
    const onRun = () => (demo.python ? demo.runInBrowser(holder) : bar.querySelector(".demo-edit").focus());
    const editor = new BlockEditor(holder, code, { label, onRun, onChange: () => this.onChange() });
    const button = bar.querySelector(".demo-run").cloneNode(true);
    button.addEventListener("click", onRun);
    const note = document.createElement("span");
    note.className = "quiet";
    const footer = document.createElement("p");
    footer.className = "demo-code-footer";
    footer.append(button, note);
    holder.append(footer);
    this.editors.set(index, Object.assign(editor, { button, note }));
  }

  onChange() {
    const stored = {};
    for (const [index, { withDefaults }] of Object.entries(this.edits())) stored[index] = withDefaults;
    this.bar.storedEdits.write(stored);
    this.bar.render();
  }

  // Returns each block in which more than a control's value has changed, keyed by its index. `code` is what
  // runs, and `withDefaults` is the editor's text with the script's own values.
  edits() {
    const edits = {};
    for (const [index, editor] of this.editors) {
      const withDefaults = this.withDefaults(index, editor.code);
      const isEdited = withDefaults !== this.manifest.blocks[index].code;
      if (isEdited) edits[index] = { code: this.wholeCode(index), withDefaults };
    }
    return edits;
  }

  withDefaults(index, code) {
    let result = code;
    for (const [parameter, place] of this.parametersIn(index)) {
      const literal = literalIn(result, place);
      const isOnControl = literal !== null && parameter.labelOfLiteral(literal) !== null;
      if (isOnControl) result = withLiteral(result, place, parameter.literalFor(parameter.default));
    }
    return result;
  }

  // Returns a block's code with the controls' values, and with the lines that the page leaves out.
  wholeCode(index) {
    const { code, hidden } = this.manifest.blocks[index];
    const lines = (this.editors.get(index)?.code ?? code).split("\n");
    let whole = lines.map((line) => (Object.hasOwn(hidden, line) ? hidden[line] : line)).join("\n");
    for (const [parameter, place] of this.parametersIn(index)) {
      const isHidden = literalIn(lines.join("\n"), place) === null || !this.editors.has(index);
      const label = this.demo.values[parameter.name];
      if (isHidden && label) whole = withLiteral(whole, place, parameter.literalFor(label));
    }
    return whole;
  }

  // Returns the values that a run will have, since the reader may have typed others than `chosen` into the code.
  valuesInCode(chosen) {
    const values = { ...chosen };
    const edits = this.edits();
    for (const index of this.editors.keys()) {
      for (const [parameter, place] of this.parametersIn(index)) {
        const literal = literalIn(this.wholeCode(index), place);
        if (literal === null && !edits[index]) continue;
        const label = literal === null ? null : parameter.labelOfLiteral(literal);
        if (label === null || label === parameter.default) delete values[parameter.name];
        else values[parameter.name] = label;
      }
    }
    return values;
  }

  // Returns whether the reader's code has no line for a parameter any more, or a value beyond its control.
  overrides(name) {
    const place = this.manifest.parameters[name];
    if (!place || !this.edits()[place.block]) return false;
    const literal = literalIn(this.wholeCode(place.block), place);
    return literal === null || this.demo.parameters.get(name).labelOfLiteral(literal) === null;
  }

  // Writes each value that a control has changed into the code.
  showValues(oldValues, values) {
    for (const [index, editor] of this.editors) {
      for (const [parameter, place] of this.parametersIn(index)) {
        if (values[parameter.name] === oldValues[parameter.name]) continue;
        const literal = parameter.literalFor(values[parameter.name] ?? parameter.default);
        editor.code = withLiteral(editor.code, place, literal);
      }
    }
  }

  // Yields each parameter of a block, with the text that stands before and after its value.
  *parametersIn(index) {
    for (const [name, place] of Object.entries(this.manifest.parameters)) {
      const parameter = this.demo.parameters.get(name);
      if (parameter && place.block === index) yield [parameter, place];
    }
  }

  restore() {
    for (const [index, editor] of this.editors) editor.code = this.manifest.blocks[index].code;
  }

  download() {
    const codes = this.manifest.blocks.map((_, index) => this.wholeCode(index));
    return downloadVersion(this.demo.name, this.manifest, codes);
  }

  // Returns the indexes of the blocks whose code or values are not those of the run that the page shows.
  blocksNotRun() {
    const edits = this.edits();
    const values = this.valuesInCode(this.demo.values);
    const { shown } = this.demo;
    return [...this.editors.keys()].filter((index) => {
      const hasOtherCode = edits[index]?.withDefaults !== shown.edits[index]?.withDefaults;
      const hasOtherValue = [...this.parametersIn(index)].some(
        ([{ name }]) => values[name] !== shown.values[name],
      );
      return hasOtherCode || hasOtherValue;
    });
  }

  // Says below each block whether the page shows what its code gives.
  render(canRun) {
    const notRun = this.demo.isBusy ? [] : this.blocksNotRun();
    for (const [index, { button, note }] of this.editors) {
      button.hidden = !canRun;
      note.textContent = notRun.includes(index) ? this.bar.dataset.notRun : "";
    }
  }
}

// Returns the index of the one line that assigns a parameter, or -1 if there is not exactly one.
function lineOf(lines, { before, after }) {
  const assigns = (line) => line.startsWith(before) && line.trimEnd().endsWith(after);
  const index = lines.findIndex(assigns);
  return index === lines.findLastIndex(assigns) ? index : -1;
}

function literalIn(code, place) {
  const lines = code.split("\n");
  const line = lines[lineOf(lines, place)]?.trimEnd();
  return line ? line.slice(place.before.length, line.length - place.after.length) : null;
}

function withLiteral(code, place, literal) {
  const lines = code.split("\n");
  const index = lineOf(lines, place);
  if (index >= 0 && literalIn(code, place) !== literal) lines[index] = place.before + literal + place.after;
  return lines.join("\n");
}
