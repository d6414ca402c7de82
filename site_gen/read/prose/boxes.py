"""A markdown-it plugin for boxes such as notes and exercises, which are written as GitHub's alerts.

A box is the tokens from `box_open` to `box_close`. A block rule can add a spelling by making those two, with
`kind`, `title` and `is_folded` in the `meta` of the first. This plugin gives both their tags, and adds the
title's tokens. To translate the default titles, put a function of the kind into `env["box_title"]`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

BOX_KINDS: tuple[str, ...] = ("note", "tip", "important", "warning", "caution", "exercise", "answer")
# The title of such a box follows the name of its kind, as in "Theorem: Pythagoras".
STATEMENT_KINDS = ("theorem", "lemma", "definition", "example", "proof")
BOX_KINDS += STATEMENT_KINDS
# This matches a line such as `[!NOTE] Title`, but not the link `[!NOTE](address)`.
ALERT_LINE = re.compile(rf"\[!(?P<kind>{'|'.join(BOX_KINDS)})\](?![(\[])(?P<title>.*)\n?", re.I)
# Material styles these kinds under other names.
MATERIAL_CLASSES = {"important": "info", "caution": "danger", "exercise": "question"}
MATERIAL_CLASSES |= {"theorem": "abstract", "lemma": "abstract", "definition": "info", "proof": "quote"}


def boxes_plugin(md: MarkdownIt) -> None:
    """Add the rules that parse and render boxes to a parser."""
    md.core.ruler.before("inline", "alerts", _turn_alerts_into_boxes)
    md.core.ruler.before("inline", "box_titles", _add_tags_and_titles)
    md.add_render_rule("box_title_open", _render_title_start)


def _turn_alerts_into_boxes(state: StateCore) -> None:
    """Turn each block quote that starts with a line such as `[!NOTE] Title` into a box."""
    may_have_alert = "[!" in state.src
    if not may_have_alert:
        return
    is_box_stack: list[bool] = []  # For each block quote that is still open, this tells whether it is a box.
    # `_open_box` may delete tokens, but only those after `index`, so the loop skips no others.
    for index, token in enumerate(state.tokens):
        if token.type == "blockquote_open":
            alert = _match_alert(state.tokens, index)
            is_box_stack.append(alert is not None)
            if alert:
                _open_box(state.tokens, index, alert)
        elif token.type == "blockquote_close":
            closes_box = is_box_stack.pop()
            if closes_box:
                token.type = "box_close"


def _match_alert(tokens: list[Token], quote_index: int) -> re.Match[str] | None:
    """Return the match of `[!NOTE] Title` at the start of the block quote that opens at an index, or None."""
    if tokens[quote_index + 1].type != "paragraph_open":
        return None
    paragraph_text = tokens[quote_index + 2].content
    return ALERT_LINE.match(paragraph_text)


def _open_box(tokens: list[Token], quote_index: int, alert: re.Match[str]) -> None:
    """Make the block quote at an index open a box, and take the alert's line out of its first paragraph."""
    kind = alert["kind"].lower()
    opening = tokens[quote_index]
    opening.type = "box_open"
    opening.meta = {
        "kind": kind,
        "title": alert["title"].strip(),
        "is_folded": kind == "answer",
        "title_starts_with_kind": kind in STATEMENT_KINDS,
    }

    # A paragraph is three tokens: "paragraph_open", "inline" with its text, and "paragraph_close".
    paragraph_start = quote_index + 1
    inline = tokens[paragraph_start + 1]
    inline.content = inline.content[alert.end() :]
    if inline.map:  # markdown-it keeps a token's range of source lines in `map`.
        first_line, end_line = inline.map
        inline.map = [first_line + 1, end_line]
    if not inline.content:
        del tokens[paragraph_start : paragraph_start + 3]


def _add_tags_and_titles(state: StateCore) -> None:
    """Give each box its HTML tags, and the tokens of its title, which is Markdown too."""
    new_tokens = []
    open_tags: list[str] = []
    for token in state.tokens:
        new_tokens.append(token)
        if token.type == "box_open":
            token.tag = "details" if token.meta["is_folded"] else "div"
            token.attrs = {"class": _css_classes(token.meta)}
            open_tags.append(token.tag)
            new_tokens += _title_tokens(token)
        elif token.type == "box_close":
            token.tag = open_tags.pop()
    state.tokens[:] = new_tokens


def _css_classes(box: Mapping[str, Any]) -> str:
    """Return the classes by which the Material theme styles a box. `box` is its token's `meta`."""
    kind = box["kind"]
    classes = [kind] if box["is_folded"] else ["admonition", kind]
    if kind in MATERIAL_CLASSES:
        classes.append(MATERIAL_CLASSES[kind])
    return " ".join(classes)


def _title_tokens(box_opening: Token) -> list[Token]:
    """Return the opening, the text and the closing of a box's title. markdown-it parses the text later."""
    box = box_opening.meta
    attributes: dict[str, Any] = {}
    if box["is_folded"]:
        tag = "summary"
    else:
        tag = "p"
        attributes["class"] = "admonition-title"
    return [
        Token("box_title_open", tag, nesting=1, attrs=attributes, meta=box, block=True),
        Token(
            "inline", tag="", nesting=0, content=box["title"], map=box_opening.map, children=[], block=True
        ),
        Token("box_title_close", tag, nesting=-1, block=True),
    ]


def _render_title_start(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Return the start tag of a box's title, and the words that stand before the box's own title."""
    # The caller may supply a function that translates a kind such as "note". Otherwise its title is "Note".
    title_of_kind = env.get("box_title", str.capitalize)
    words = words_before_title(tokens[index].meta, title_of_kind)
    start_tag = renderer.renderToken(tokens, index, options, env)
    return f"{start_tag}{escape(words)}"


def words_before_title(box: Mapping[str, Any], title_of_kind: Callable[[str], str]) -> str:
    """Return the words that a box shows before the title that its author typed.

    `[!NOTE]` gives "Note", `[!THEOREM] Pythagoras` gives "Theorem: ", and `[!NOTE] Units` gives "".
    `box` is the `meta` of the box's opening token. `title_of_kind` turns a kind such as "note" into a title.
    """
    if not box["title"]:
        return title_of_kind(box["kind"])
    if box.get("title_starts_with_kind"):
        return f"{title_of_kind(box['kind'])}: "
    return ""
