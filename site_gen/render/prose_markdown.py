"""Prose as Markdown that other programs can read: as typed, with our additions resolved."""

import re

from site_gen import addresses
from site_gen.read.prose import Mark, Prose
from site_gen.read.references import figure_path
from site_gen.read.syntax import LINK
from site_gen.render.prose_text import ProseText


def as_markdown(prose: Prose | None, text: ProseText) -> str:
    """Links are relative to `terms/`. Citations stay in Pandoc's form, which is ours."""
    if not prose:
        return ""
    parts, cursor = [], 0
    for mark in sorted(prose.marks, key=lambda mark: mark.start):
        if (
            mark.start >= cursor
            and mark.end > mark.start
            and mark.token.type not in ("citations", "link_open")
        ):
            parts += [prose.text[cursor : mark.start], _resolved(mark, prose, text)]
            cursor = mark.end
    return "".join([*parts, prose.text[cursor:]]).strip()


def escaped(words: str) -> str:
    """Plain text that no Markdown reader takes for markup or math."""
    words = words.replace("&", "&amp;").replace("<", "&lt;").replace("[", "&#91;")
    return re.sub(r"([\\`*_#|~]|^[-+>])", r"\\\1", words).replace("$", "<span>$</span>")


def _resolved(mark: Mark, prose: Prose, text: ProseText) -> str:
    token, typed = mark.token, prose.text[mark.start : mark.end]
    if token.type == "math":
        return text.evidence.in_tex(typed)
    if token.type == "image":
        return addresses.url(addresses.figure(figure_path(mark) or ""))
    if token.type == "term" and (link := LINK.match(token.markup)):
        key = text.dictionary.names[token.content]
        words = (
            text.dictionary.entries[key].name.text
            if text.shows_name(token)
            else link["words"] or token.content
        )
        return f"[{text.evidence.in_text(words)}]({addresses.url(addresses.markdown(key))})"
    return text.evidence.in_text(typed)
