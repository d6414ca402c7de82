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

KINDS: tuple[str, ...] = ("note", "tip", "important", "warning", "caution", "exercise", "answer")
# The title of such a box follows the name of its kind, as in "Theorem: Pythagoras".
STATEMENTS = ("theorem", "lemma", "definition", "example", "proof")
KINDS += STATEMENTS
ALERT = re.compile(rf"\[!(?P<kind>{'|'.join(KINDS)})\](?![(\[])(?P<title>.*)\n?", re.I)
# Material styles these kinds under other names.
MATERIAL_CLASSES = {"important": "info", "caution": "danger", "exercise": "question"}
MATERIAL_CLASSES |= {"theorem": "abstract", "lemma": "abstract", "definition": "info", "proof": "quote"}


def boxes_plugin(md: MarkdownIt) -> None:
    md.core.ruler.before("inline", "alerts", _alerts)
    md.core.ruler.before("inline", "box_titles", _add_titles)
    md.add_render_rule("box_title_open", _title_html)


def _alerts(state: StateCore) -> None:
    """Turn each block quote that starts with a line such as `[!NOTE] Title` into a box."""
    if "[!" not in state.src:
        return
    tokens = state.tokens
    is_box: list[bool] = []  # This stack has an item for each block quote that is still open.
    for index, token in enumerate(tokens):
        if token.type == "blockquote_close":
            closes_box = is_box.pop()
            if closes_box:
                token.type = "box_close"
        elif token.type == "blockquote_open":
            starts_with_paragraph = tokens[index + 1].type == "paragraph_open"
            alert = ALERT.match(tokens[index + 2].content) if starts_with_paragraph else None
            is_box.append(bool(alert))
            if alert:
                _open_box(tokens, index, alert)


def _open_box(tokens: list[Token], index: int, alert: re.Match[str]) -> None:
    """Make the block quote at an index open a box, and take the alert's line out of its first paragraph."""
    opening, inline = tokens[index], tokens[index + 2]
    kind = alert["kind"].lower()
    opening.type = "box_open"
    opening.meta = {"kind": kind, "title": alert["title"].strip(), "is_folded": kind == "answer"}
    opening.meta["names_kind"] = kind in STATEMENTS
    inline.content = inline.content[alert.end() :]
    if inline.map:
        first_line, end_line = inline.map
        inline.map = [first_line + 1, end_line]
    if not inline.content:
        del tokens[index + 1 : index + 4]  # These are the three tokens of the paragraph, which is now empty.


def _add_titles(state: StateCore) -> None:
    """Give each box its HTML tags, and the tokens of its title, which is Markdown too."""
    tokens = []
    open_tags: list[str] = []
    for token in state.tokens:
        tokens.append(token)
        if token.type == "box_close":
            token.tag = open_tags.pop()
        elif token.type == "box_open":
            kind = token.meta["kind"]
            classes = [kind, MATERIAL_CLASSES.get(kind)]
            title_attrs: dict[str, Any] = {}
            if token.meta["is_folded"]:
                token.tag, title_tag = "details", "summary"
            else:
                token.tag, title_tag = "div", "p"
                classes.insert(0, "admonition")
                title_attrs["class"] = "admonition-title"
            open_tags.append(token.tag)
            token.attrs = {"class": " ".join(filter(None, classes))}
            tokens += [
                Token("box_title_open", title_tag, 1, attrs=title_attrs, meta=token.meta, block=True),
                Token("inline", "", 0, content=token.meta["title"], map=token.map, children=[], block=True),
                Token("box_title_close", title_tag, -1, block=True),
            ]
    state.tokens[:] = tokens


def _title_html(renderer: Any, tokens: Sequence[Token], i: int, options: Any, env: Any) -> str:
    """Return the start tag of a box's title, and the words that stand before the box's own title."""
    words = words_before_title(tokens[i].meta, env.get("box_title", str.capitalize))
    return f"{renderer.renderToken(tokens, i, options, env)}{escape(words)}"


def words_before_title(box: Mapping[str, Any], title_of_kind: Callable[[str], str]) -> str:
    """Return what a box shows before the title that its author gave, if any. `box` is its token's `meta`."""
    if not box["title"]:
        return title_of_kind(box["kind"])
    if box.get("names_kind"):
        return f"{title_of_kind(box['kind'])}: "
    return ""
