"""A markdown-it plugin for the captions of tables, and for numbered figures and tables, in Quarto's spelling.

A table with a caption is the tokens from `captioned_open` to `captioned_close`. A figure or table that has a
label gets a `Numbered` under "numbered" in the `meta` of its opening token and of its caption's. Each
`cross_reference` token gets the same, and a label that labels nothing gets an error message as its `info`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

NAME = r"(?P<label>(?:fig|tbl)-\w+(?:-\w+)*)"
FLOAT_LABEL = re.compile(rf"\{{#{NAME}(?P<options>[^{{}}]*)\}}")
CROSS_REFERENCE = re.compile(rf"(?<![\w/])@{NAME}")
TABLE_FILE = re.compile(r"-files/.*\.[ct]sv$", re.I)
MISPLACED = {
    "fig": "a label for a figure has to follow a picture that has a paragraph to itself, as in "
    "![Caption](figures/a.svg){#fig-name}",
    "tbl": "a label for a table has to follow a demo's CSV file, or end the line ': Caption' below a table",
}


class Numbered(NamedTuple):
    """A figure or table that has a label."""

    kind: str  # "fig" or "tbl".
    number: int
    label: str


def captions_plugin(md: MarkdownIt) -> None:
    # A table ends where a rule of the group "blockquote" matches.
    md.block.ruler.before("paragraph", "table_caption", _table_caption, {"alt": ["blockquote"]})
    md.core.ruler.after("inline", "csv_tables", _csv_tables)
    md.core.ruler.after("csv_tables", "numbered", _number)


def is_figure(inline: Token) -> bool:
    """Return whether a paragraph holds pictures and nothing else, apart from a label."""
    content = _content_of(inline)
    return bool(content) and all(token.type == "image" and not is_table(token) for token in content)


def is_table(image: Token) -> bool:
    """Return whether an image token names a demo's CSV file."""
    return bool(TABLE_FILE.search(str(image.attrs["src"])))


def _content_of(inline: Token) -> list[Token]:
    """Return the children of an inline token, without labels and white space."""
    children = (child for child in inline.children or () if child.type not in ("label", "softbreak"))
    return [child for child in children if child.type != "text" or child.content.strip()]


def _table_caption(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Parse a paragraph that starts with a colon, directly after a table, as that table's caption."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith(": ", start):
        return False
    if silent:  # markdown-it only asks whether this line ends the block above it.
        return state.parentType == "table"
    if not state.tokens or state.tokens[-1].type != "table_close":
        return False
    after = first + 1
    while after < end and not state.isEmpty(after):
        after += 1
    words = state.getLines(first, after, state.blkIndent, False).strip().removeprefix(":").strip()
    table_start = max(index for index, token in enumerate(state.tokens) if token.type == "table_open")
    inline = Token("inline", "", 0, content=words, map=[first, after], children=[])
    state.tokens[table_start:] = _captioned([*state.tokens[table_start:], *_caption(inline)], state.level)
    state.line = after
    return True


def _csv_tables(state: StateCore) -> None:
    """Turn each paragraph that holds only a demo's CSV file into a table with a caption."""
    tokens = state.tokens
    for index in reversed(range(1, len(tokens))):
        inline = tokens[index]
        content = _content_of(inline) if tokens[index - 1].type == "paragraph_open" else []
        if len(content) != 1 or content[0].type != "image" or not is_table(content[0]):
            continue
        [image] = content
        labels = [child for child in inline.children or () if child.type == "label"]
        words = inline.copy(children=image.children or [])
        image.children = None
        image.meta["has_own_paragraph"] = True
        file = inline.copy(children=[image, *labels])
        tokens[index - 1 : index + 2] = _captioned([*_caption(words), file], tokens[index - 1].level)


def _caption(inline: Token) -> list[Token]:
    opening = Token("caption_open", "figcaption", 1, block=True)
    return [opening, inline, Token("caption_close", "figcaption", -1, block=True)]


def _captioned(tokens: list[Token], level: int) -> list[Token]:
    opening = Token("captioned_open", "figure", 1, attrs={"class": "entry-table"}, level=level, block=True)
    inner = [token.copy(level=max(token.level, level) + 1) for token in tokens]
    return [opening, *inner, Token("captioned_close", "figure", -1, level=level, block=True)]


def _number(state: StateCore) -> None:
    """Number the figures and tables that have a label, and tell each reference its target."""
    if "{#" not in state.src and "@" not in state.src:
        return
    counts = Counter[str]()
    by_label: dict[str, Numbered] = {}
    for label, kind, holders in _labels(state.tokens):
        name = label.meta["label"]
        has_number = any("numbered" in holder.meta for holder in holders)
        if has_number or not name.startswith(kind):
            continue  # The loop below reports this label as misplaced.
        if name in by_label:
            label.info = f"another figure or table has the label {name}; rename one"
        elif label.meta["options"]:
            label.info = f"these braces take only a label, so write {{#{name}}}"
        else:
            counts[kind] += 1
            numbered = Numbered(kind, counts[kind], name)
            by_label[name] = numbered
            for holder in (label, *holders):
                holder.meta["numbered"] = numbered
    for token in _all_tokens(state.tokens):
        if token.type == "cross_reference":
            token.meta |= {"numbered": by_label.get(token.meta["label"]), "known": list(by_label)}
        elif token.type == "label" and "numbered" not in token.meta:
            kind, _, _ = token.meta["label"].partition("-")
            token.info = token.info or MISPLACED[kind]


def _labels(tokens: Sequence[Token]) -> Iterator[tuple[Token, str, list[Token]]]:
    """Yield each label of a figure or table, with the kind that fits there and the tokens that show it."""
    open_indexes: list[int] = []
    for index, token in enumerate(tokens):
        if token.nesting > 0:
            open_indexes.append(index)
        elif token.nesting < 0:
            open_indexes.pop()
        for label in (child for child in token.children or () if child.type == "label"):
            parent = tokens[open_indexes[-1]]
            if parent.type == "paragraph_open" and is_figure(token):
                yield label, "fig", [parent]
            elif parent.type == "captioned_open":  # The label follows a CSV file, whose caption comes first.
                yield label, "tbl", [parent, tokens[open_indexes[-1] + 1]]
            elif parent.type == "caption_open":
                whole = tokens[open_indexes[-2]]
                kind = "fig" if whole.type == "panels_open" else "tbl"
                yield label, kind, [whole, parent]


def _all_tokens(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _all_tokens(token.children or ())
