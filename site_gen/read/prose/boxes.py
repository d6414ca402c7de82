"""A markdown-it plugin for boxes such as notes and exercises, which are written as GitHub's alerts.

A box is the tokens from `box_open` to `box_close`. A block rule can add a spelling by making those two, with
`kind`, `title` and `is_folded` in the `meta` of the first. This plugin gives both their tags, and adds the
title's tokens. To translate the default titles, put a function of the kind into `env["box_title"]`.
"""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

KINDS: tuple[str, ...] = ("note", "tip", "important", "warning", "caution", "exercise", "answer")
KINDS += ("theorem", "lemma", "definition", "example", "proof")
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
    tokens, is_box = state.tokens, list[bool]()
    for index, token in enumerate(tokens):
        if token.type == "blockquote_close" and is_box.pop():
            token.type = "box_close"
        elif token.type == "blockquote_open":
            alert = tokens[index + 1].type == "paragraph_open" and ALERT.match(tokens[index + 2].content)
            is_box.append(bool(alert))
            if alert:
                kind, inline = alert["kind"].lower(), tokens[index + 2]
                token.type = "box_open"
                token.meta = {"kind": kind, "title": alert["title"].strip(), "is_folded": kind == "answer"}
                inline.content = inline.content[alert.end() :]
                inline.map = inline.map and [inline.map[0] + 1, inline.map[1]]
                if not inline.content:
                    del tokens[index + 1 : index + 4]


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
    """Return the start tag of a box's title, followed by the default title if the box has none of its own."""
    box = tokens[i].meta
    default = "" if box["title"] else env.get("box_title", str.capitalize)(box["kind"])
    return f"{renderer.renderToken(tokens, i, options, env)}{escape(default)}"
