"""A markdown-it plugin for a figure with panels, which is a block quote that starts with `[!FIGURE]`.

Each block quote inside it is a panel, and a paragraph at its end is the caption.
"""

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

MARKER = "[!FIGURE]"


def panels_plugin(md: MarkdownIt) -> None:
    md.core.ruler.before("inline", "panels", _figures)


def _figures(state: StateCore) -> None:
    """Turn each marked block quote into the tokens "panels", "panel" and "caption"."""
    if MARKER not in state.src:
        return
    tokens = state.tokens
    # The loop runs backwards, since making a figure deletes tokens after its start.
    for start in reversed(range(len(tokens) - 2)):
        if tokens[start].type == "blockquote_open" and tokens[start + 2].content == MARKER:
            _make_figure(tokens, start)


def _make_figure(tokens: list[Token], start: int) -> None:
    """Turn the marked block quote that opens at the index `start` into a figure."""
    del tokens[start + 1 : start + 4]  # These are the three tokens of the marker's paragraph.
    level = tokens[start].level
    end = next(i for i in range(start + 1, len(tokens)) if tokens[i].level == level)
    children = [token for token in tokens[start + 1 : end] if token.level == level + 1]
    quotes = [token for token in children if token.tag == "blockquote"]
    panel_count = len(quotes) // 2  # Each panel has an opening and a closing token.
    columns = _columns_for(panel_count)
    tokens[start].meta["columns"] = columns
    _rename([tokens[start], tokens[end]], "panels", "figure", f"panels panels-{columns}")
    _rename(quotes, "panel", "div", "panel")
    if children and children[-1].type == "paragraph_close":
        _rename(children[-2:], "caption", "figcaption", "panels-caption")


def _columns_for(panel_count: int) -> int:
    """Return how many panels stand in a row: from one to three, except that four panels form a square."""
    if panel_count == 4:
        return 2
    return max(1, min(panel_count, 3))


def _rename(tokens: list[Token], kind: str, tag: str, classes: str) -> None:
    """Give opening and closing tokens another type, HTML tag and classes."""
    for token in tokens:
        token.tag = tag
        if token.nesting > 0:
            token.type = f"{kind}_open"
            token.attrs = {"class": classes}
        else:
            token.type = f"{kind}_close"
            token.attrs = {}
