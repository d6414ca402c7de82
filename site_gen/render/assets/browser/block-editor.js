// The editor of one block, in the place of its code.
import {
  bracketMatching,
  defaultKeymap,
  EditorView,
  HighlightStyle,
  history,
  historyKeymap,
  indentOnInput,
  indentUnit,
  keymap,
  lineNumbers,
  pythonLanguage,
  syntaxHighlighting,
  tags,
} from "../libraries/codemirror.js";

// The colours are Material's, so they are those of the page's other code in both schemes.
const colour = (name) => `var(--md-code-hl-${name}-color)`;
const HIGHLIGHTING = HighlightStyle.define([
  { tag: tags.keyword, color: colour("keyword") },
  { tag: tags.string, color: colour("string") },
  { tag: tags.number, color: colour("number") },
  { tag: [tags.bool, tags.null], color: colour("constant") },
  { tag: tags.function(tags.definition(tags.variableName)), color: colour("function") },
  { tag: tags.comment, color: colour("comment") },
  { tag: [tags.operator, tags.punctuation], color: colour("operator") },
]);

export class BlockEditor {
  // `holder` is the element that has the block's code. Tab leaves the editor, so a keyboard is never trapped.
  constructor(holder, code, { label, onChange, onRun }) {
    function run() {
      onRun();
      return true;
    }
    const runKeys = ["Ctrl-Enter", "Mod-Enter", "Shift-Enter"].map((key) => ({ key, run }));
    holder.closest("details")?.toggleAttribute("open", true);
    holder.classList.add("is-editable");
    holder.replaceChildren();
    this.view = new EditorView({
      doc: code,
      parent: holder,
      extensions: [
        keymap.of([...runKeys, ...defaultKeymap, ...historyKeymap]),
        history(),
        lineNumbers(),
        bracketMatching(),
        pythonLanguage,
        indentUnit.of("    "),
        indentOnInput(),
        syntaxHighlighting(HIGHLIGHTING),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
      ],
    });
  }

  get code() {
    return this.view.state.doc.toString();
  }

  // Only the part that differs is replaced, so that the cursor keeps its place.
  set code(wanted) {
    const { code } = this;
    if (wanted === code) return;
    let start = 0;
    while (start < code.length && code[start] === wanted[start]) start++;
    let sameEnd = 0;
    const longestEnd = Math.min(code.length, wanted.length) - start;
    while (sameEnd < longestEnd && code.at(-1 - sameEnd) === wanted.at(-1 - sameEnd)) sameEnd++;
    const insert = wanted.slice(start, wanted.length - sameEnd);
    this.view.dispatch({ changes: { from: start, to: code.length - sameEnd, insert } });
  }
}
