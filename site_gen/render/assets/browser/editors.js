// The editors of all blocks of a demo. They and the controls show the same values.
//
// A parameter's *literal* is its value as Python code. Its *assignment*, which comes from the manifest, has the
// index of its `block`, and the text that stands `before` and `after` the literal in its line.
import { BlockEditor } from "./block-editor.js";
import { downloadVersion } from "./download.js";
import { manifestOf } from "./manifest.js";

export class Editors {
  editorByBlock = new Map(); // The keys are the indexes of the blocks.
  footerByBlock = new Map(); // Each footer has a Run button and a note.

  static async open(demo, bar) {
    return new Editors(demo, bar, await manifestOf(demo));
  }

  // Replaces the code of each editable block with an editor, which starts with the reader's stored edit if any.
  constructor(demo, bar, manifest) {
    this.demo = demo;
    this.bar = bar;
    this.manifest = manifest;
    const storedCodeByBlock = bar.storedEdits.read();
    for (const section of document.querySelectorAll(".demo-block:has(.demo-code)")) {
      const blockIndex = Number(section.dataset.index);
      const block = manifest.blocks[blockIndex];
      if (!block.isEditable) continue;
      const code = storedCodeByBlock[blockIndex] ?? block.code;
      this.addEditor(section, blockIndex, String(code));
    }
  }

  // Puts an editor with this code, and its footer, into the element `section` of a block.
  addEditor(section, blockIndex, code) {
    const { bar, demo } = this;
    const container = section.querySelector(".demo-code");
    function onRun() {
      // Only a button that says what it downloads may start Python.
      if (demo.python) demo.runInBrowser(container);
      else bar.querySelector(".demo-edit").focus();
    }

    const blockTitle = this.manifest.blocks[blockIndex].title || section.dataset.block;
    const label = `${bar.dataset.editorLabel}: ${blockTitle}`;
    const editor = new BlockEditor(container, code, { label, onRun, onChange: () => this.onChange() });
    this.editorByBlock.set(blockIndex, editor);

    const runButton = bar.querySelector(".demo-run").cloneNode(true);
    runButton.addEventListener("click", onRun);
    const note = document.createElement("span");
    note.className = "quiet";
    const footer = document.createElement("p");
    footer.className = "demo-code-footer";
    footer.append(runButton, note);
    container.append(footer);
    this.footerByBlock.set(blockIndex, { runButton, note });
  }

  // Stores the reader's edits, and updates the buttons and notes.
  onChange() {
    const codeByBlock = {};
    for (const [blockIndex, edit] of Object.entries(this.edits()))
      codeByBlock[blockIndex] = edit.withDefaults;
    this.bar.storedEdits.write(codeByBlock);
    this.bar.render();
  }

  // Returns an edit for each block in which more than a control's value has changed, keyed by the block's index.
  // An edit's `code` is what runs, and its `withDefaults` is the editor's text with the script's own values.
  edits() {
    const edits = {};
    for (const [blockIndex, editor] of this.editorByBlock) {
      const withDefaults = this.withDefaultValues(blockIndex, editor.code);
      const isEdited = withDefaults !== this.manifest.blocks[blockIndex].code;
      if (isEdited) edits[blockIndex] = { code: this.codeToRun(blockIndex), withDefaults };
    }
    return edits;
  }

  // Returns a block's code with the default for each parameter whose value there its control can show.
  withDefaultValues(blockIndex, editorCode) {
    let code = editorCode;
    for (const { parameter, assignment } of this.parametersIn(blockIndex)) {
      const literal = findLiteral(code, assignment);
      const fitsControl = literal !== null && parameter.labelOfLiteral(literal) !== null;
      if (fitsControl) code = replaceLiteral(code, assignment, parameter.literalFor(parameter.default));
    }
    return code;
  }

  // Returns a block's code with the controls' values, and with the lines that the page leaves out.
  codeToRun(blockIndex) {
    const block = this.manifest.blocks[blockIndex];
    const editor = this.editorByBlock.get(blockIndex);
    const visibleCode = editor ? editor.code : block.code;
    let code = restoreHiddenLines(visibleCode, block.hidden);

    // `showValues` has written the controls' values into the editors, but cannot reach the other lines.
    for (const { parameter, assignment } of this.parametersIn(blockIndex)) {
      const isInEditor = Boolean(editor) && findLiteral(visibleCode, assignment) !== null;
      const label = this.demo.values[parameter.name];
      if (label && !isInEditor) code = replaceLiteral(code, assignment, parameter.literalFor(label));
    }
    return code;
  }

  // Returns the values that a run will have, since the reader may have typed others into the code than the
  // controls have. Like `controlValues`, the result leaves out defaults, and values that no control can show.
  valuesInCode(controlValues) {
    const values = { ...controlValues };
    const edits = this.edits();
    for (const blockIndex of this.editorByBlock.keys()) {
      for (const { parameter, assignment } of this.parametersIn(blockIndex)) {
        const literal = findLiteral(this.codeToRun(blockIndex), assignment);
        // Unless the reader has edited the block, a line that cannot be found leaves its control in charge.
        if (literal === null && !edits[blockIndex]) continue;
        const label = literal === null ? null : parameter.labelOfLiteral(literal);
        if (label === null || label === parameter.default) delete values[parameter.name];
        else values[parameter.name] = label;
      }
    }
    return values;
  }

  // Returns whether the reader's code has no line for a parameter any more, or a value beyond its control.
  overrides(parameterName) {
    const assignment = this.manifest.parameters[parameterName];
    if (!assignment) return false;
    const isBlockEdited = Boolean(this.edits()[assignment.block]);
    if (!isBlockEdited) return false;

    const literal = findLiteral(this.codeToRun(assignment.block), assignment);
    if (literal === null) return true;
    const parameter = this.demo.parameters.get(parameterName);
    return parameter.labelOfLiteral(literal) === null;
  }

  // Writes each value that a control has changed into the code. A parameter that is left out has its default.
  showValues(oldValues, newValues) {
    for (const [blockIndex, editor] of this.editorByBlock) {
      for (const { parameter, assignment } of this.parametersIn(blockIndex)) {
        if (newValues[parameter.name] === oldValues[parameter.name]) continue;
        const label = newValues[parameter.name] ?? parameter.default;
        editor.code = replaceLiteral(editor.code, assignment, parameter.literalFor(label));
      }
    }
  }

  // Yields each parameter that a block assigns and that has a control, with its assignment.
  *parametersIn(blockIndex) {
    for (const [name, assignment] of Object.entries(this.manifest.parameters)) {
      const parameter = this.demo.parameters.get(name);
      if (parameter && assignment.block === blockIndex) yield { parameter, assignment };
    }
  }

  // Puts the author's code back into every editor.
  restore() {
    for (const [blockIndex, editor] of this.editorByBlock)
      editor.code = this.manifest.blocks[blockIndex].code;
  }

  // Has the browser save the demo with the reader's code and values.
  download() {
    const blockCodes = this.manifest.blocks.map((_block, blockIndex) => this.codeToRun(blockIndex));
    return downloadVersion(this.demo.name, this.manifest, blockCodes);
  }

  // Returns the indexes of the blocks whose code or values are not those of the run that the page shows.
  blocksNotRun() {
    const edits = this.edits();
    const values = this.valuesInCode(this.demo.values);
    const { edits: shownEdits, values: shownValues } = this.demo.shownRequest;

    const blockIndexes = [];
    for (const blockIndex of this.editorByBlock.keys()) {
      const hasOtherCode = edits[blockIndex]?.withDefaults !== shownEdits[blockIndex]?.withDefaults;
      const parameterNames = Array.from(this.parametersIn(blockIndex), ({ parameter }) => parameter.name);
      const hasOtherValue = parameterNames.some((name) => values[name] !== shownValues[name]);
      if (hasOtherCode || hasOtherValue) blockIndexes.push(blockIndex);
    }
    return blockIndexes;
  }

  // Shows each block's Run button if Python can run, and a note if the page does not show what its code gives.
  render(canRun) {
    const blocksNotRun = this.demo.isBusy ? [] : this.blocksNotRun();
    for (const [blockIndex, { runButton, note }] of this.footerByBlock) {
      runButton.hidden = !canRun;
      note.textContent = blocksNotRun.includes(blockIndex) ? this.bar.dataset.notRun : "";
    }
  }
}

// Returns code in which each line that stands in for hidden code is replaced by that code.
function restoreHiddenLines(code, hiddenCodeByLine) {
  const restoreLine = (line) => (Object.hasOwn(hiddenCodeByLine, line) ? hiddenCodeByLine[line] : line);
  return code.split("\n").map(restoreLine).join("\n");
}

// Returns the index of the one line that assigns a parameter, or -1 if there is not exactly one.
function findAssignmentLine(lines, { before, after }) {
  const assignsParameter = (line) => line.startsWith(before) && line.trimEnd().endsWith(after);
  const firstIndex = lines.findIndex(assignsParameter);
  const lastIndex = lines.findLastIndex(assignsParameter);
  return firstIndex === lastIndex ? firstIndex : -1;
}

// Returns the literal that code assigns to a parameter, such as "0.1", or null if it has no one line for that.
function findLiteral(code, assignment) {
  const lines = code.split("\n");
  const lineIndex = findAssignmentLine(lines, assignment);
  if (lineIndex === -1) return null;
  const line = lines[lineIndex].trimEnd();
  return line.slice(assignment.before.length, line.length - assignment.after.length);
}

// Returns code that assigns another literal to a parameter. Code that has no one line for it stays as it is.
function replaceLiteral(code, assignment, literal) {
  const lines = code.split("\n");
  const lineIndex = findAssignmentLine(lines, assignment);
  if (lineIndex === -1 || findLiteral(code, assignment) === literal) return code;
  lines[lineIndex] = assignment.before + literal + assignment.after;
  return lines.join("\n");
}
