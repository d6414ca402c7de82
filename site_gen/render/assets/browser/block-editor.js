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

const RUN_KEYS = ["Ctrl-Enter", "Mod-Enter", "Shift-Enter"];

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
  // Replaces the content of `container` with an editor. Tab leaves the editor, so a keyboard is never trapped.
  constructor(container, code, { label, onChange, onRun }) {
    function run() {
      onRun();
      return true; // This tells CodeMirror that the key has been handled.
    }
    const runBindings = RUN_KEYS.map((key) => ({ key, run }));

    container.closest("details")?.toggleAttribute("open", true);
    container.classList.add("is-editable");
    container.replaceChildren();
    this.view = new EditorView({
      doc: code,
      parent: container,
      extensions: [
        keymap.of([...runBindings, ...defaultKeymap, ...historyKeymap]),
        history(),
        lineNumbers(),
        bracketMatching(),
        pythonLanguage,
        indentUnit.of("    "),
        indentOnInput(),
        syntaxHighlighting(HIGHLIGHTING),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged }) => {
          if (docChanged) onChange();
        }),
      ],
    });
  }

  get code() {
    return this.view.state.doc.toString();
  }

  // Only the part that differs is replaced, so that the cursor keeps its place.
  set code(newCode) {
    const oldCode = this.code;
    if (newCode === oldCode) return;
    const start = commonPrefixLength(oldCode, newCode);
    const suffixLength = commonSuffixLength(oldCode.slice(start), newCode.slice(start));
    const oldEnd = oldCode.length - suffixLength;
    const newEnd = newCode.length - suffixLength;
    this.view.dispatch({ changes: { from: start, to: oldEnd, insert: newCode.slice(start, newEnd) } });
  }
}

// Returns how many characters at the starts of two texts are the same.
function commonPrefixLength(first, second) {
  const maxLength = Math.min(first.length, second.length);
  let length = 0;
  while (length < maxLength && first[length] === second[length]) length++;
  return length;
}

// Returns how many characters at the ends of two texts are the same.
function commonSuffixLength(first, second) {
  const maxLength = Math.min(first.length, second.length);
  let length = 0;
  while (length < maxLength && first.at(-1 - length) === second.at(-1 - length)) length++;
  return length;
}
