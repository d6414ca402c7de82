"""Finds what was meant as a link, a value, a citation or a claim, and would otherwise show as raw text."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

FORMS = {
    "[[": "a link; write [[entry]] or [[entry|words]]",
    "{{": "a value; write {{ demo.variable }} or {{ demo.variable:.2f }}",
    "[@": "a citation; write [@Key] or [@Key, p. 2]",
    "{check": 'the end of a claim; write [the statement]{check="words of its check"}',
}
BRACKET = re.compile(r"[\[\]{}]")
LETTER = re.compile(r"[^\W\d]")
# An escaped bracket pairs like any other, but begins no form.
ESCAPED = {"[": "\ufdd1", "]": "\ufdd2", "{": "\ufdd3", "}": "\ufdd4"}
PAIRS = {("[", "]"): re.compile("([\\[\ufdd1])|[\\]\ufdd2]"), ("{", "}"): re.compile("([{\ufdd3])|[}\ufdd4]")}
OTHER = "\ufffc"  # This stands for a token that is no text, such as a formula or code.
SHOWN = re.compile(r"[\[{]+[^\[\]{}\n\ufdd1-\ufdd4\ufffc]{0,40}[\]}]{0,2}")
# TeX has its own uses for double braces, as in `\frac{{a}}{b}`, but none with these spaces or formats.
VALUE_IN_TEX = re.compile(r"\{\{(?: +[^\W\d]\w++ +| *[^\W\d]\w*+ *:[+,]?(?:\.\d+[efg%]?|[efg%d]) *)\}\}")


class Mistake(NamedTuple):
    """The start of a mistyped form in a text."""

    offset: int
    form: str  # A key of `FORMS`.


def mark_mistyped(state: StateCore) -> None:
    """Add an invisible token before each mistake. Its `markup` is what was typed, its `info` the advice."""
    for token in state.tokens:
        if token.children:
            token.children = _marked(token.children)


def mistakes_in_tex(tex: str) -> Iterator[str]:
    """Yield an error message for each mistyped `{{ value }}` in a formula."""
    return (f"'{typed}' is not {FORMS['{{']}" for typed in VALUE_IN_TEX.findall(tex))


def _marked(tokens: list[Token]) -> list[Token]:
    """Return the inline tokens with a hidden "mistyped" token before each mistake."""
    has_brackets = False
    for token in tokens:
        if token.type == "text":
            has_brackets = has_brackets or bool(BRACKET.search(token.content))
        elif token.children:
            token.children = _marked(token.children)
    if not has_brackets:
        return tokens
    pieces = [_as_text(token) for token in tokens]
    text = "".join(pieces)
    mistakes = deque(sorted(_mistakes(text)))
    marked = []
    end = 0
    for token, piece in zip(tokens, pieces, strict=True):
        done = end  # The tokens in `marked` cover the text up to this offset.
        end += len(piece)
        while mistakes and mistakes[0].offset < end:
            start, form = mistakes.popleft()
            shown = SHOWN.match(text, start, start + 50)
            typed = shown[0].rstrip() if shown else form
            info = f"'{typed}' is not {FORMS[form]}, or put a backslash before it to keep it as text"
            if start > done:
                marked.append(Token("text", "", 0, content=text[done:start]))
            marked.append(Token("mistyped", "", 0, markup=typed, info=info, hidden=True))
            done = start
        if token.type == "text":
            token.content = text[done:end]
        marked.append(token)
    return marked


def _as_text(token: Token) -> str:
    """Return a token's text, or one placeholder character if the token is not plain text."""
    if token.type == "text_special":
        return ESCAPED.get(token.content, OTHER)
    if token.type == "text":
        return token.content
    return "\n" if token.type == "softbreak" else OTHER


def _mistakes(text: str) -> Iterator[Mistake]:
    """Yield each mistyped citation, claim, link and value in a text."""
    for found in re.finditer(r"\[@\w", text):
        yield Mistake(found.start(), "[@")
    for found in re.finditer(r"\{ ?check ?=|(?<=\])\{ ?check\b", text):
        yield Mistake(found.start(), "{check")
    for left, right in PAIRS:
        yield from _double_bracket_mistakes(text, left, right)


def _double_bracket_mistakes(text: str, left: str, right: str) -> Iterator[Mistake]:
    """Yield each mistyped form that doubles these brackets. `[[a, b], [c, d]]` is no mistake."""
    ends, stray = _paired(text, PAIRS[left, right])
    form = left * 2
    # Only a bracket before words counts, so that `[[0, 1), [1, 2)]` stays text.
    for words in re.finditer(rf"\{left}[^\[\]{{}}]*", text):
        if not LETTER.search(words[0]):
            continue
        inner = words.start()
        outer = inner - 1
        after_inner = ends.get(inner, len(text)) + 1
        opens_twice = outer >= 0 and text[outer] == left
        if opens_twice:
            is_unclosed = outer not in ends
            # Two brackets that close together held a form that we could not read.
            close_together = text[after_inner : after_inner + 8].lstrip().startswith(right)
            if is_unclosed or close_together:
                yield Mistake(outer, form)
        elif after_inner in stray and text[after_inner] == right:  # The form opens once and closes twice.
            yield Mistake(inner, form)


def _paired(text: str, brackets: re.Pattern[str]) -> tuple[dict[int, int], set[int]]:
    """Return the closing offset for each opening bracket's offset, and the offsets of unmatched closers."""
    opened, ends, stray = [], {}, set()
    for bracket in brackets.finditer(text):
        is_opening = bool(bracket[1])
        if is_opening:
            opened.append(bracket.start())
        elif opened:
            ends[opened.pop()] = bracket.start()
        else:
            stray.add(bracket.start())
    return ends, stray
