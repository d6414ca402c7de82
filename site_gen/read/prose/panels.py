"""A markdown-it plugin for a figure with panels, which is a block quote that starts with `[!FIGURE]`.

Each block quote inside it is a panel, and a paragraph at its end is the caption.
"""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

FIGURE_MARKER = "[!FIGURE]"
MAX_COLUMNS = 3


def panels_plugin(md: MarkdownIt) -> None:
    """Add the rule for figures with panels to a parser."""
    md.core.ruler.before("inline", "panels", _turn_quotes_into_figures)


def _turn_quotes_into_figures(state: StateCore) -> None:
    """Turn each block quote that starts with `[!FIGURE]` into the tokens "panels", "panel" and "caption"."""
    if FIGURE_MARKER not in state.src:
        return
    tokens = state.tokens
    quote_indexes = [index for index, token in enumerate(tokens) if token.type == "blockquote_open"]
    # The loop runs backwards, since making a figure deletes tokens after its start.
    for quote_index in reversed(quote_indexes):
        starts_with_paragraph = tokens[quote_index + 1].type == "paragraph_open"
        if starts_with_paragraph:
            paragraph_text = tokens[quote_index + 2].content
            if paragraph_text == FIGURE_MARKER:
                _make_figure(tokens, quote_index)


def _make_figure(tokens: list[Token], start: int) -> None:
    """Turn the block quote that opens at the index `start`, and begins with `[!FIGURE]`, into a figure."""
    del tokens[start + 1 : start + 4]  # These are the three tokens of the paragraph `[!FIGURE]`.
    end = _closing_index(tokens, start)
    opening, closing = tokens[start], tokens[end]
    children = [token for token in tokens[start + 1 : end] if token.level == opening.level + 1]

    panel_tokens = [token for token in children if token.tag == "blockquote"]
    panel_count = len(panel_tokens) // 2  # Each panel has an opening and a closing token.
    columns = _columns_for(panel_count)
    opening.meta["columns"] = columns
    _change_type([opening, closing], "panels", tag="figure", classes=f"panels panels-{columns}")
    _change_type(panel_tokens, "panel", tag="div", classes="panel")
    _turn_final_paragraph_into_caption(children)


def _closing_index(tokens: list[Token], opening_index: int) -> int:
    """Return the index of the token that closes the one at `opening_index`."""
    # All tokens between the two are nested deeper, so the next one on the same level is the closing.
    level = tokens[opening_index].level
    index = opening_index + 1
    while tokens[index].level != level:
        index += 1
    return index


def _turn_final_paragraph_into_caption(children: list[Token]) -> None:
    """Make a caption of the paragraph that ends a figure, if any.

    `children` are the opening and closing tokens of the figure's blocks, without what lies between them.
    """
    if children and children[-1].type == "paragraph_close":
        opening, closing = children[-2:]
        _change_type([opening, closing], "caption", tag="figcaption", classes="panels-caption")


def _columns_for(panel_count: int) -> int:
    """Return how many panels stand in a row: from one to three, except that four panels form a square."""
    if panel_count == 4:
        return 2
    if panel_count == 0:
        return 1
    return min(panel_count, MAX_COLUMNS)


def _change_type(tokens: list[Token], kind: str, tag: str, classes: str) -> None:
    """Give opening and closing tokens the types `<kind>_open` and `<kind>_close`, an HTML tag and classes."""
    for token in tokens:
        token.tag = tag
        is_opening = token.nesting > 0
        if is_opening:
            token.type = f"{kind}_open"
            token.attrs = {"class": classes}
        else:
            token.type = f"{kind}_close"
            token.attrs = {}
