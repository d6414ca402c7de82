"""A markdown-it plugin that reads the notes of MkDocs, MyST and Quarto as boxes, and MyST's other markup."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin

from site_gen.read.demos.formats.hidden import CODE_DIRECTIVES
from site_gen.tex.delimiters import DISPLAY_MATH

LABEL = re.compile(r"\((?P<name>[^\s()]+)\)=\s*")
MYST = re.compile(r"\{(?P<name>[a-z][\w:-]*)\}\s*(?P<argument>.*)", re.I)
MYST_OPTIONS = re.compile(r"---\n(?:.*\n)*?---\n|(?::[\w-]+:.*\n)*")
CALLOUT = re.compile(r"\bcallout(?:-(?P<kind>\w+))?")
MOST_DEPTH = 10
# These kinds have a default title. In MyST their argument is the start of their text.
NOTES = {"note", "tip", "hint", "important", "warning", "attention", "caution", "danger", "error", "seealso"}
FOLDED = {"dropdown", "toggle", "solution", "answer"}
# These directives serve the indexes and navigation of the book that a notebook came from.
UNSHOWN = {"index", "toctree", "tableofcontents", "contents", "bibliography"}
LAYOUT = {"div", "container", "grid", "grid-item", "tab-set", "only"}


def directives_plugin(md: MarkdownIt) -> None:
    md.use(admon_plugin).use(colon_fence_plugin)
    md.block.ruler.before("table", "label", _label, {"alt": ["paragraph"]})
    md.core.ruler.after("block", "directives", _directives)


def _label(state: StateBlock, line: int, _: int, silent: bool) -> bool:
    """Parse a line such as `(name)=` as an invisible anchor."""
    label = LABEL.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if not label or state.is_code_block(line):
        return False
    if not silent:
        state.push("label_open", "span", 1).attrs = {"id": label["name"]}
        state.push("label_close", "span", -1)
        state.line = line + 1
    return True


def _directives(state: StateCore) -> None:
    state.tokens[:] = _converted(state.tokens, state, 0)


def _converted(tokens: list[Token], state: StateCore, depth: int) -> Iterator[Token]:
    """Yield block tokens, with each admonition, directive and fenced div replaced by what it stands for."""

    def parsed(text: str) -> list[Token]:
        inner: list[Token] = []
        state.md.block.parse(text, state.md, state.env, inner)
        return list(_converted(inner, state, depth + 1))

    for index, token in enumerate(tokens):
        if token.type == "admonition_open":
            kind = token.meta["tag"]
            has_default_title = kind in NOTES and token.content == kind.title()
            title = "" if has_default_title else token.content
            yield _box_open(kind, title.strip('"'), is_folded=token.markup == "???")
        elif token.type == "admonition_close":
            yield Token("box_close", "", -1, block=True)
        elif token.type.startswith("admonition_title") or tokens[index - 1].type == "admonition_title_open":
            continue  # The box's opening token has the title already.
        elif token.type not in ("fence", "colon_fence") or depth > MOST_DEPTH:
            yield token
        elif myst := MYST.fullmatch(token.info.strip()):
            opening, text = _myst(myst["name"].lower(), myst["argument"], token.content)
            yield from _enclosed(opening, parsed(text))
        elif token.type == "colon_fence":
            opening, text = _quarto(token.info, token.content)
            yield from _enclosed(opening, parsed(text))
        else:
            yield token


def _myst(name: str, argument: str, content: str) -> tuple[Token | None, str]:
    """Return the box that a MyST directive opens, if any, and its content as plain Markdown."""
    text = MYST_OPTIONS.sub("", content, count=1)
    options = dict(re.findall(r"(?m)^:?([\w-]+):[ ]*(.*)", content.removesuffix(text)))
    classes = options.get("class", "").split()
    is_folded = name in FOLDED or "dropdown" in classes
    if name in UNSHOWN:
        return None, ""
    if name in LAYOUT:
        return None, text
    if name in CODE_DIRECTIVES:
        language = "python" if "python" in name + argument else ""
        return None, f"{'~' * 20}{language}\n{text}{'~' * 20}\n"
    if name == "math":
        return None, _display_math(" ".join([argument, *text.splitlines()]).strip(), options.get("label"))
    if name in ("figure", "image"):
        return None, f"![{options.get('alt', '')}](<{argument}>)\n\n{text}"
    if name in NOTES:
        return _box_open(name, "", is_folded), f"{argument}\n{text}"
    if name == "exercise":
        return _box_open("exercise", argument, is_folded), text
    if name == "solution":  # The argument of a solution is the label of its exercise.
        return _box_open("answer", "", is_folded), text
    kind = next((class_name for class_name in classes if class_name in NOTES), "note")
    title = argument
    # The name is the title of a theorem or a proof, and says nothing of a margin note or a dropdown.
    if name.startswith("prf:"):
        title = f"{name.removeprefix('prf:').title()}: {argument}"
    return _box_open(kind, title.removesuffix(": "), is_folded), text


def _display_math(tex: str, label: str | None) -> str:
    """Return the Markdown for a `{math}` directive, which has a number if it has a label."""
    if label and not DISPLAY_MATH.fullmatch(tex):
        tex = rf"\begin{{equation}}\begin{{aligned}}{tex}\end{{aligned}}\label{{{label}}}\end{{equation}}"
    return f"$$\n{tex}\n$$\n"


def _quarto(attributes: str, text: str) -> tuple[Token | None, str]:
    """Return the box that one of Quarto's fenced divs opens, if it is a callout, and its content."""
    if callout := CALLOUT.search(attributes):
        kind = callout["kind"] or "note"
    elif attributes.strip() in NOTES:
        kind = attributes.strip()
    else:
        return None, text
    title = ""
    if attribute := re.search(r'\btitle="([^"]*)"', attributes):
        title = attribute[1]
    elif heading := re.match(r"\s*#+ +(.*)", text):
        title = heading[1]
        text = text[heading.end() :]
    is_folded = bool(re.search(r'collapse="?true', attributes))
    return _box_open(kind, title, is_folded), text


def _box_open(kind: str, title: str, is_folded: bool) -> Token:
    return Token("box_open", "", 1, meta={"kind": kind, "title": title, "is_folded": is_folded}, block=True)


def _enclosed(opening: Token | None, tokens: list[Token]) -> list[Token]:
    """Return the tokens inside the box that `opening` starts, or as they are if there is no box."""
    if not opening:
        return tokens
    return [opening, *tokens, Token("box_close", "", -1, block=True)]
