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
    tokens = state.tokens
    for start in reversed(range(len(tokens) - 2 if MARKER in state.src else 0)):
        if tokens[start].type == "blockquote_open" and tokens[start + 2].content == MARKER:
            del tokens[start + 1 : start + 4]
            level = tokens[start].level
            end = next(i for i in range(start + 1, len(tokens)) if tokens[i].level == level)
            children = [token for token in tokens[start + 1 : end] if token.level == level + 1]
            quotes = [token for token in children if token.tag == "blockquote"]
            columns = 2 if len(quotes) // 2 == 4 else max(1, min(len(quotes) // 2, 3))
            tokens[start].meta["columns"] = columns
            _rename([tokens[start], tokens[end]], "panels", "figure", f"panels panels-{columns}")
            _rename(quotes, "panel", "div", "panel")
            if children and children[-1].type == "paragraph_close":
                _rename(children[-2:], "caption", "figcaption", "panels-caption")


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
