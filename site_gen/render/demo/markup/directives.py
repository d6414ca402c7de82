"""A markdown-it plugin that reads the notes of MkDocs, MyST and Quarto as boxes, and MyST's other markup."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin

from site_gen.read.demos.formats.hidden import CODE_DIRECTIVES
from site_gen.tex.delimiters import DISPLAY_MATH

# This matches a line such as `(my-section)=`.
MYST_LABEL = re.compile(r"\((?P<name>[^\s()]+)\)=\s*")
# This matches what follows the opening fence of a directive, such as `{admonition} My title`.
MYST_DIRECTIVE = re.compile(r"\{(?P<name>[a-z][\w:-]*)\}\s*(?P<argument>.*)", re.I)
# This matches all options at the start of a directive: YAML between two `---`, or lines like `:class: tip`.
MYST_OPTIONS = re.compile(r"---\n(?:.*\n)*?---\n|(?::[\w-]+:.*\n)*")
# This matches one option, such as `:class: tip` or `class: tip`.
MYST_OPTION = re.compile(r"(?m)^:?(?P<name>[\w-]+):[ ]*(?P<value>.*)")
# These three match the parts of Quarto's `::: {.callout-tip title="Hint" collapse="true"}`.
CALLOUT_CLASS = re.compile(r"\bcallout(?:-(?P<kind>\w+))?")
TITLE_ATTRIBUTE = re.compile(r'\btitle="(?P<title>[^"]*)"')
COLLAPSE_ATTRIBUTE = re.compile(r'collapse="?true')
# This matches a heading at the start of a text, such as `## Hint`.
LEADING_HEADING = re.compile(r"\s*#+ +(?P<title>.*)")
# A code fence ends only at one that is at least as long, so the code inside this one may have shorter ones.
LONG_FENCE = "~" * 20
# markdown-it marks a token that opens or closes an element by these values of its `nesting`.
OPENING: Final = 1
CLOSING: Final = -1
MAX_DIRECTIVE_DEPTH = 10  # Directives that are nested more deeply stay as code.
# These kinds have a default title. In MyST their argument is the start of their text.
NOTE_KINDS = {"note", "tip", "hint", "important", "seealso"}
NOTE_KINDS |= {"warning", "attention", "caution", "danger", "error"}
FOLDED_DIRECTIVES = {"dropdown", "toggle", "solution", "answer"}
# These directives serve the indexes and navigation of the book that a notebook came from.
IGNORED_DIRECTIVES = {"index", "toctree", "tableofcontents", "contents", "bibliography"}
LAYOUT_DIRECTIVES = {"div", "container", "grid", "grid-item", "tab-set", "only"}


class DirectiveContent(NamedTuple):
    """What stands in place of a directive or a fenced div."""

    box_opening: Token | None  # This is None if the content stands in no box.
    markdown: str


def directives_plugin(md: MarkdownIt) -> None:
    """Teach a parser MkDocs's `!!!` boxes, `:::` fences, and MyST's labels and directives."""
    md.use(admon_plugin).use(colon_fence_plugin)
    # "table" is the first of markdown-it's own block rules, so a label takes precedence over them all.
    # With `alt`, a label may follow a paragraph without a blank line between them.
    md.block.ruler.before("table", "label", _parse_label, {"alt": ["paragraph"]})
    md.core.ruler.after("block", "directives", _replace_directives)


def _parse_label(state: StateBlock, line: int, _end_line: int, silent: bool) -> bool:
    """Parse a line such as `(name)=` as an invisible anchor, and return whether the line is one.

    markdown-it sets `silent` when it only wants to know, and the state must not change.
    """
    start_after_indent = state.bMarks[line] + state.tShift[line]
    end_of_line = state.eMarks[line]
    label = MYST_LABEL.fullmatch(state.src, start_after_indent, end_of_line)
    if not label or state.is_code_block(line):
        return False
    if not silent:
        opening_token = state.push("label_open", "span", OPENING)
        opening_token.attrs = {"id": label["name"]}
        state.push("label_close", "span", CLOSING)
        state.line = line + 1
    return True


def _replace_directives(state: StateCore) -> None:
    """Replace each admonition, directive and fenced div among a document's tokens by what it stands for."""
    state.tokens[:] = _with_directives_replaced(state.tokens, state, depth=0)


def _with_directives_replaced(tokens: list[Token], state: StateCore, depth: int) -> Iterator[Token]:
    """Yield block tokens, with each admonition, directive and fenced div replaced by what it stands for.

    `depth` is the number of directives that enclose these tokens.
    """
    for index, token in enumerate(tokens):
        is_title_text = index > 0 and tokens[index - 1].type == "admonition_title_open"
        if token.type == "admonition_open":
            yield _box_open_for_admonition(token)
        elif token.type == "admonition_close":
            yield _box_close()
        elif token.type.startswith("admonition_title") or is_title_text:
            continue  # The box's opening token has the title already.
        elif depth > MAX_DIRECTIVE_DEPTH:  # A directive this deep stays a block of code.
            yield token
        elif content := _read_directive_or_fenced_div(token):
            yield from _parse_content(content, state, depth + 1)
        else:
            yield token


def _box_open_for_admonition(admonition: Token) -> Token:
    """Return the token that opens the box for MkDocs's `!!! note "Title"`, or for a folded `??? note`."""
    kind = admonition.meta["tag"]
    title = admonition.content
    # If the author gave no title, the plugin has filled in an English one, such as "Note" for `note`.
    has_english_default_title = kind in NOTE_KINDS and title == kind.title()
    if has_english_default_title:
        title = ""  # A box without a title gets the default one in the page's language.
    unquoted_title = title.strip('"')
    return _box_open(kind, unquoted_title, is_folded=admonition.markup == "???")


def _read_directive_or_fenced_div(token: Token) -> DirectiveContent | None:
    """Return what stands in place of a MyST directive or a Quarto div, or None for any other token."""
    if token.type not in ("fence", "colon_fence"):
        return None
    if directive := MYST_DIRECTIVE.fullmatch(token.info.strip()):
        return _read_myst_directive(directive["name"].lower(), directive["argument"], token.content)
    if token.type == "colon_fence":
        return _read_quarto_div(token.info, token.content)
    return None


def _parse_content(content: DirectiveContent, state: StateCore, depth: int) -> list[Token]:
    """Return the block tokens of a directive's content, between those of its box if it has one."""
    parsed_tokens: list[Token] = []
    state.md.block.parse(content.markdown, state.md, state.env, parsed_tokens)
    tokens = list(_with_directives_replaced(parsed_tokens, state, depth))
    if content.box_opening is None:
        return tokens
    return [content.box_opening, *tokens, _box_close()]


def _read_myst_directive(name: str, argument: str, content: str) -> DirectiveContent:
    """Return the box that a MyST directive opens, if any, and its content as plain Markdown.

    In `{figure} cat.png`, the name is `figure` and the argument is `cat.png`.
    """
    options, text = _split_off_options(content)
    markdown = _myst_as_plain_markdown(name, argument, options, text)
    if markdown is not None:
        return DirectiveContent(box_opening=None, markdown=markdown)

    classes = options.get("class", "").split()
    is_folded = name in FOLDED_DIRECTIVES or "dropdown" in classes
    if name in NOTE_KINDS:  # The argument of such a note is the start of its text.
        return DirectiveContent(_box_open(name, title="", is_folded=is_folded), f"{argument}\n{text}")
    kind, title = _kind_and_title_of_box(name, argument, classes)
    return DirectiveContent(_box_open(kind, title, is_folded), text)


def _split_off_options(content: str) -> tuple[dict[str, str], str]:
    """Return the options at the start of a directive's content, such as `:class: tip`, and the text below."""
    leading_options = MYST_OPTIONS.match(content)
    options_text = leading_options.group() if leading_options else ""
    options = {option["name"]: option["value"] for option in MYST_OPTION.finditer(options_text)}
    return options, content.removeprefix(options_text)


def _myst_as_plain_markdown(name: str, argument: str, options: dict[str, str], text: str) -> str | None:
    """Return the Markdown for a MyST directive that needs no box, or None for one that needs a box."""
    if name in IGNORED_DIRECTIVES:
        return ""
    if name in LAYOUT_DIRECTIVES:
        return text
    if name in CODE_DIRECTIVES:
        is_python = "python" in name or "python" in argument  # As in `{python}` or `{code-cell} ipython3`.
        language = "python" if is_python else ""
        return f"{LONG_FENCE}{language}\n{text}{LONG_FENCE}\n"
    if name == "math":
        tex = " ".join([argument, *text.splitlines()]).strip()
        return _display_math(tex, options.get("label"))
    if name in ("figure", "image"):
        alt = options.get("alt", "")
        return f"![{alt}](<{argument}>)\n\n{text}"
    return None


def _kind_and_title_of_box(name: str, argument: str, classes: list[str]) -> tuple[str, str]:
    """Return the kind and title of the box for a MyST directive that is not one of `NOTE_KINDS`."""
    if name == "exercise":
        return "exercise", argument
    if name == "solution":  # The argument of a solution is the label of its exercise.
        return "answer", ""

    kinds_in_classes = [class_name for class_name in classes if class_name in NOTE_KINDS]
    kind = kinds_in_classes[0] if kinds_in_classes else "note"
    if name.startswith("prf:"):  # `{prf:theorem} Bayes` of sphinx-proof gets the title "Theorem: Bayes".
        label = name.removeprefix("prf:").title()
        title = f"{label}: {argument}" if argument else label
        return kind, title
    return kind, argument


def _display_math(tex: str, label: str | None) -> str:
    r"""Return the Markdown for a `{math}` directive. With a label, the formula becomes a numbered equation.

    A whole display such as `\begin{align}…\end{align}` cannot stand in an equation, so its label is ignored.
    """
    if label and not DISPLAY_MATH.fullmatch(tex):
        # The TeX may have several rows, with `&` and `\\`, which `equation` allows only inside `aligned`.
        aligned_tex = r"\begin{aligned}" + tex + r"\end{aligned}"
        label_command = r"\label{" + label + "}"
        tex = r"\begin{equation}" + aligned_tex + label_command + r"\end{equation}"
    return f"$$\n{tex}\n$$\n"


def _read_quarto_div(attributes: str, text: str) -> DirectiveContent:
    """Return the box that one of Quarto's fenced divs opens, if it is a callout, and its content.

    `attributes` is what follows the opening fence, such as `{.callout-tip title="Hint"}`.
    """
    if callout := CALLOUT_CLASS.search(attributes):
        kind = callout["kind"] or "note"
    elif attributes.strip() in NOTE_KINDS:
        kind = attributes.strip()
    else:
        return DirectiveContent(box_opening=None, markdown=text)

    title = ""
    if attribute := TITLE_ATTRIBUTE.search(attributes):
        title = attribute["title"]
    elif heading := LEADING_HEADING.match(text):
        title = heading["title"]
        text = text[heading.end() :]
    is_folded = bool(COLLAPSE_ATTRIBUTE.search(attributes))
    return DirectiveContent(_box_open(kind, title, is_folded), text)


def _box_open(kind: str, title: str, is_folded: bool) -> Token:
    """Return the token that opens a box. With an empty title, the box gets the default one of its kind."""
    meta = {"kind": kind, "title": title, "is_folded": is_folded}
    return Token("box_open", tag="", nesting=OPENING, meta=meta, block=True)


def _box_close() -> Token:
    return Token("box_close", tag="", nesting=CLOSING, block=True)
