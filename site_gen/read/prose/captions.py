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

from site_gen import addresses

LABEL_PATTERN = r"(?P<label>(?:fig|tbl)-\w+(?:-\w+)*)"  # This matches `fig-loss` or `tbl-test-errors`.
# This matches `{#fig-loss}`, and `{#fig-loss width=50%}`, whose options we report as an error.
FLOAT_LABEL = re.compile(rf"\{{#{LABEL_PATTERN}(?P<options>[^{{}}]*)\}}")
# This matches `@fig-loss`, unless it is part of an e-mail address or a URL.
CROSS_REFERENCE = re.compile(rf"(?<![\w/])@{LABEL_PATTERN}")
# This matches the end of a path such as `gd-files/errors.csv`.
DEMO_TABLE_PATH = re.compile(r"-files/.*\.[ct]sv$", re.I)
MISPLACED_LABEL_MESSAGES = {
    "fig": "a label for a figure has to follow a picture that has a paragraph to itself, as in "
    "![Caption](figures/a.svg){#fig-name}",
    "tbl": "a label for a table has to follow a demo's CSV file, or end the line ': Caption' below a table",
}


class Numbered(NamedTuple):
    """A figure or table that has a label."""

    kind: str  # "fig" or "tbl".
    number: int
    label: str


class _LabelUse(NamedTuple):
    """A label such as `{#fig-loss}`, and the figure or table at which it stands."""

    token: Token
    expected_kind: str  # A label at this place has to start with "fig" or with "tbl".
    target_openings: list[Token]  # The tokens that open the figure or table and its caption.


def captions_plugin(md: MarkdownIt) -> None:
    """Add the rules for captions, CSV tables and numbering to a parser."""
    # A caption has to end the table above it. markdown-it ends a table only at the rules that may also end a
    # block quote, and the option "alt" makes this rule one of them.
    md.block.ruler.before("paragraph", "table_caption", _parse_table_caption, {"alt": ["blockquote"]})
    md.core.ruler.after("inline", "csv_tables", _turn_csv_files_into_tables)
    md.core.ruler.after("csv_tables", "numbered", _number_figures_and_tables)


def is_figure(inline: Token) -> bool:
    """Return whether a paragraph holds pictures and nothing else, apart from a label."""
    children = _visible_children(inline)
    if not children:
        return False
    return all(child.type == "image" and not is_table(child) for child in children)


def is_table(image: Token) -> bool:
    """Return whether an image token names a demo's CSV file."""
    path = str(image.attrs["src"])
    return bool(DEMO_TABLE_PATH.search(path))


def image_address(image: Token) -> str:
    """Return the address of the file that an image token names, such as `terms/gd-files/loss.png`."""
    url = str(image.attrs["src"])
    return addresses.resolve_link(url)


def _visible_children(inline: Token) -> list[Token]:
    """Return the children of an inline token, without labels and white space."""
    children = []
    for child in inline.children or ():
        is_blank_text = child.type == "text" and not child.content.strip()
        if not is_blank_text and child.type not in ("label", "softbreak"):
            children.append(child)
    return children


def _parse_table_caption(state: StateBlock, first_line: int, end_line: int, silent: bool) -> bool:
    """Parse a paragraph such as `: Test errors`, directly after a table, as that table's caption.

    This is a block rule of markdown-it, so it returns whether it applies at `first_line`.
    """
    line_start = state.bMarks[first_line]
    indent = state.tShift[first_line]
    if not state.src.startswith(": ", line_start + indent):
        return False
    if silent:  # markdown-it only asks whether this line ends the block above it.
        return state.parentType == "table"
    follows_table = bool(state.tokens) and state.tokens[-1].type == "table_close"
    if not follows_table:
        return False

    line_after = first_line + 1
    while line_after < end_line and not state.isEmpty(line_after):
        line_after += 1
    _add_caption_to_last_table(state, _caption_token(state, first_line, line_after))
    state.line = line_after
    return True


def _caption_token(state: StateBlock, first_line: int, line_after: int) -> Token:
    """Return the inline token for the words of a paragraph such as `: Test errors`."""
    paragraph = state.getLines(first_line, line_after, state.blkIndent, keepLastLF=False)
    words = paragraph.strip().removeprefix(":").strip()
    line_range = [first_line, line_after]
    return Token("inline", tag="", nesting=0, level=state.level, content=words, map=line_range, children=[])


def _add_caption_to_last_table(state: StateBlock, caption: Token) -> None:
    """Replace the table at the end of the tokens with a figure that holds the table and its caption."""
    table_start = max(index for index, token in enumerate(state.tokens) if token.type == "table_open")
    table_and_caption = state.tokens[table_start:] + _wrap_in_caption(caption, state.level)
    state.tokens[table_start:] = _wrap_in_figure(table_and_caption, state.level)


def _turn_csv_files_into_tables(state: StateCore) -> None:
    """Turn each paragraph that holds only `![Caption](gd-files/a.csv)` into a table with a caption."""
    tokens = state.tokens
    # The loop runs backwards, since a table has more tokens than the paragraph that it replaces.
    for index in reversed(range(len(tokens) - 1)):
        if tokens[index].type != "paragraph_open":
            continue
        opening, inline = tokens[index], tokens[index + 1]
        image = _only_csv_file(inline)
        if image:
            paragraph_end = index + 3  # A paragraph is its opening, its inline token and its closing.
            tokens[index:paragraph_end] = _csv_table_tokens(inline, image, opening.level)


def _only_csv_file(inline: Token) -> Token | None:
    """Return the image token that names a CSV file, if a paragraph shows nothing else, or else None."""
    children = _visible_children(inline)
    if len(children) != 1:
        return None
    [child] = children
    if child.type == "image" and is_table(child):
        return child
    return None


def _csv_table_tokens(inline: Token, image: Token, level: int) -> list[Token]:
    """Return the tokens that replace a CSV file's paragraph: the caption, and then the file with its labels.

    The words in the brackets of `image` are moved out of it, into the caption.
    """
    caption = inline.copy(children=image.children or [])
    image.children = None
    image.meta["has_own_paragraph"] = True  # A CSV file without this mark is later reported as misplaced.

    labels = [child for child in inline.children or () if child.type == "label"]
    file_and_labels = inline.copy(children=[image, *labels])
    return _wrap_in_figure([*_wrap_in_caption(caption, level), file_and_labels], level)


def _wrap_in_caption(inline: Token, level: int) -> list[Token]:
    """Return an inline token between the tokens for `<figcaption>` and `</figcaption>`.

    `level` is how deep the caption is nested in the document.
    """
    opening = Token("caption_open", "figcaption", nesting=1, level=level, block=True)
    closing = Token("caption_close", "figcaption", nesting=-1, level=level, block=True)
    return [opening, inline, closing]


def _wrap_in_figure(tokens: list[Token], level: int) -> list[Token]:
    """Return a table and its caption between the tokens for `<figure>` and `</figure>`.

    `level` is how deep the figure is nested in the document. The tokens inside it move one level deeper.
    """
    opening = Token(
        "captioned_open", "figure", nesting=1, attrs={"class": "entry-table"}, level=level, block=True
    )
    closing = Token("captioned_close", "figure", nesting=-1, level=level, block=True)
    inner_tokens = [token.copy(level=token.level + 1) for token in tokens]
    return [opening, *inner_tokens, closing]


def _number_figures_and_tables(state: StateCore) -> None:
    """Number the figures and tables that have a label, and tell each `@fig-name` its target."""
    may_have_label_or_cross_reference = "{#" in state.src or "@" in state.src
    if not may_have_label_or_cross_reference:
        return
    numbered_by_label = _assign_numbers(state.tokens)
    for token in _all_tokens(state.tokens):
        if token.type == "cross_reference":
            target_or_none = numbered_by_label.get(token.meta["label"])
            token.meta["numbered"] = target_or_none
            token.meta["all_labels"] = list(numbered_by_label)
        elif token.type == "label":
            _add_error_if_misplaced(token)


def _add_error_if_misplaced(label: Token) -> None:
    """Put an error message into the `info` of a label that has got neither a number nor another error."""
    has_number = "numbered" in label.meta
    has_error = bool(label.info)
    if not has_number and not has_error:
        kind, _, _ = label.meta["label"].partition("-")  # The label `fig-loss` has the kind "fig".
        label.info = MISPLACED_LABEL_MESSAGES[kind]


def _assign_numbers(tokens: Sequence[Token]) -> dict[str, Numbered]:
    """Store a number in the tokens of each labelled figure and table, and return the numbers by label.

    A label that is repeated or has options gets an error message in its `info` instead.
    """
    count_by_kind = Counter[str]()
    numbered_by_label: dict[str, Numbered] = {}
    for label_token, expected_kind, target_openings in _find_labels(tokens):
        label = label_token.meta["label"]
        # The label's target is a figure or table. `target_openings` are its start tag and its caption's.
        target_has_earlier_label = any("numbered" in token.meta for token in target_openings)
        is_of_wrong_kind = not label.startswith(expected_kind)  # An example is `tbl-a` after a picture.
        if target_has_earlier_label or is_of_wrong_kind:
            continue  # The caller reports this label as misplaced.

        if label in numbered_by_label:
            label_token.info = f"another figure or table has the label {label}; rename one"
        elif label_token.meta["options"]:
            label_token.info = f"these braces take only a label, so write {{#{label}}}"
        else:
            count_by_kind[expected_kind] += 1
            numbered = Numbered(expected_kind, count_by_kind[expected_kind], label)
            numbered_by_label[label] = numbered
            for token in (label_token, *target_openings):
                token.meta["numbered"] = numbered
    return numbered_by_label


def _find_labels(tokens: Sequence[Token]) -> Iterator[_LabelUse]:
    """Yield each label that stands after a picture, after a CSV file or in a caption."""
    ancestor_indexes: list[int] = []  # These are the indexes of the opening tokens around the current token.
    for index, token in enumerate(tokens):
        if token.nesting > 0:
            ancestor_indexes.append(index)
        elif token.nesting < 0:
            ancestor_indexes.pop()

        for child in token.children or ():
            if child.type == "label":
                label_use = _label_use(child, token, tokens, ancestor_indexes)
                if label_use:
                    yield label_use


def _label_use(
    label: Token, inline: Token, tokens: Sequence[Token], ancestor_indexes: list[int]
) -> _LabelUse | None:
    """Return a label with the figure or table at which it stands, or None if it stands at neither.

    `inline` holds the label. `ancestor_indexes` tell which of the `tokens` enclose it, outermost first.
    The result's `target_openings` are the tokens that open the figure or table and its caption, if any.
    """
    parent_index = ancestor_indexes[-1]
    parent = tokens[parent_index]
    follows_picture = parent.type == "paragraph_open" and is_figure(inline)
    if follows_picture:
        # Such a picture has no caption token, so only its paragraph gets the number.
        return _LabelUse(label, "fig", target_openings=[parent])

    # `![Caption](a.csv){#tbl-a}` has become "captioned_open", the caption, and then the file with its label.
    # No other label has that token as its parent.
    follows_csv_file = parent.type == "captioned_open"
    if follows_csv_file:
        caption_opening = tokens[parent_index + 1]
        return _LabelUse(label, "tbl", target_openings=[parent, caption_opening])

    is_inside_caption = parent.type == "caption_open"
    if is_inside_caption:
        figure_or_table = tokens[ancestor_indexes[-2]]
        kind = "fig" if figure_or_table.type == "panels_open" else "tbl"
        return _LabelUse(label, kind, target_openings=[figure_or_table, parent])
    return None


def _all_tokens(tokens: Sequence[Token]) -> Iterator[Token]:
    """Yield each token and then its descendants."""
    for token in tokens:
        yield token
        yield from _all_tokens(token.children or ())
