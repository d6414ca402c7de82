"""Finds what was meant as a link, a value, a citation or a claim, and would otherwise show as raw text."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

# What the author probably meant and how to write it, keyed by the characters with which it opens.
ADVICE_BY_OPENER = {
    "[[": "a link; write [[entry]] or [[entry|words]]",
    "{{": "a value; write {{ demo.variable }} or {{ demo.variable:.2f }}",
    "[@": "a citation; write [@Key] or [@Key, p. 2]",
    "{check": 'the end of a claim; write [the statement]{check="words of its check"}',
}
ANY_BRACKET = re.compile(r"[\[\]{}]")
LETTER = re.compile(r"[^\W\d]")
# An escaped bracket pairs like any other, but opens no link or value. These noncharacters stand for them.
ESCAPED_BRACKET_PLACEHOLDERS = {"[": "\ufdd1", "]": "\ufdd2", "{": "\ufdd3", "}": "\ufdd4"}
NON_TEXT_PLACEHOLDER = "\ufffc"  # This stands for a token that is no text, such as a formula or code.
# Each pattern matches either bracket of its pair, and the placeholders for them.
BRACKET_PATTERNS = {
    ("[", "]"): re.compile("(?P<opening>[\\[\ufdd1])|[\\]\ufdd2]"),
    ("{", "}"): re.compile("(?P<opening>[{\ufdd3])|[}\ufdd4]"),
}
CITATION_START = re.compile(r"\[@\w")  # This matches `[@K`.
# This matches `{check=`, and `{check` after `]`.
CHECK_START = re.compile(r"\{ ?check ?=|(?<=\])\{ ?check\b")
# This matches the part of a mistake that its message quotes, such as `[[entry]` or `{{ loss }}`.
MISTAKE_EXCERPT = re.compile(r"[\[{]+[^\[\]{}\n\ufdd1-\ufdd4\ufffc]{0,40}[\]}]{0,2}")
MAX_EXCERPT_LENGTH = 50
MAX_CLOSING_DISTANCE = 8  # Two brackets close together if the second is among this many next characters.
# This matches `{{ loss }}` and `{{loss:.2f}}`, which lack the demo's name. TeX has its own uses for double
# braces, as in `\frac{{a}}{b}`, but none with these spaces or formats.
VALUE_IN_TEX = re.compile(r"\{\{(?: +[^\W\d]\w++ +| *[^\W\d]\w*+ *:[+,]?(?:\.\d+[efg%]?|[efg%d]) *)\}\}")


class Mistake(NamedTuple):
    """The start of a mistyped link, value, citation or claim in a text."""

    offset: int
    opener: str  # A key of `ADVICE_BY_OPENER`.


class _BracketPairs(NamedTuple):
    """How the brackets of one kind pair up in a text. All numbers are offsets in that text."""

    closing_by_opening: dict[int, int]
    unmatched_closings: set[int]


def mark_mistyped(state: StateCore) -> None:
    """Add an invisible token before each mistake. Its `markup` is what was typed, its `info` the advice."""
    for token in state.tokens:
        if token.children:
            token.children = _with_mistake_tokens(token.children)


def mistakes_in_tex(tex: str) -> Iterator[str]:
    """Yield an error message for each mistyped `{{ value }}` in a formula."""
    advice = ADVICE_BY_OPENER["{{"]
    for markup in VALUE_IN_TEX.findall(tex):
        yield f"'{markup}' is not {advice}"


def _with_mistake_tokens(tokens: list[Token]) -> list[Token]:
    """Return inline tokens with a hidden "mistyped" token before each mistake, in their children too."""
    has_brackets = False
    for token in tokens:
        if token.type == "text":
            if ANY_BRACKET.search(token.content):
                has_brackets = True
        elif token.children:
            token.children = _with_mistake_tokens(token.children)
    if not has_brackets:
        return tokens
    return _split_at_mistakes(tokens)


def _split_at_mistakes(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each text cut in two where a mistake starts, and a "mistyped" token between."""
    # A mistake can span several tokens, so we search their joined text.
    token_texts = [_text_or_placeholder(token) for token in tokens]
    text = "".join(token_texts)
    mistakes = deque(sorted(_find_mistakes(text)))

    new_tokens = []
    token_end = 0
    for token, token_text in zip(tokens, token_texts, strict=True):
        cursor = token_end  # `new_tokens` covers the text up to this offset.
        token_end += len(token_text)
        while mistakes and mistakes[0].offset < token_end:
            mistake = mistakes.popleft()
            text_before = text[cursor : mistake.offset]
            if text_before:
                new_tokens.append(Token("text", tag="", nesting=0, content=text_before))
            new_tokens.append(_mistake_token(mistake, text))
            cursor = mistake.offset
        if token.type == "text":
            token.content = text[cursor:token_end]
        new_tokens.append(token)
    return new_tokens


def _mistake_token(mistake: Mistake, text: str) -> Token:
    """Return the invisible token that carries the error message for a mistake in `text`."""
    excerpt = MISTAKE_EXCERPT.match(text, mistake.offset, mistake.offset + MAX_EXCERPT_LENGTH)
    markup = excerpt.group().rstrip() if excerpt else mistake.opener
    advice = ADVICE_BY_OPENER[mistake.opener]
    message = f"'{markup}' is not {advice}, or put a backslash before it to keep it as text"
    return Token("mistyped", tag="", nesting=0, markup=markup, info=message, hidden=True)


def _text_or_placeholder(token: Token) -> str:
    """Return a token's text, or one placeholder character if the token is not plain text."""
    if token.type == "text":
        return token.content
    if token.type == "softbreak":
        return "\n"
    if token.type == "text_special":  # markdown-it gives this type to an escaped character.
        return ESCAPED_BRACKET_PLACEHOLDERS.get(token.content, NON_TEXT_PLACEHOLDER)
    return NON_TEXT_PLACEHOLDER


def _find_mistakes(text: str) -> Iterator[Mistake]:
    """Yield each mistyped citation, claim, link and value in a text.

    The correct ones have become tokens of their own, so whatever still looks like one is a mistake.
    """
    for match in CITATION_START.finditer(text):
        yield Mistake(match.start(), "[@")
    for match in CHECK_START.finditer(text):
        yield Mistake(match.start(), "{check")
    for left_bracket, right_bracket in BRACKET_PATTERNS:
        yield from _double_bracket_mistakes(text, left_bracket, right_bracket)


def _double_bracket_mistakes(text: str, left_bracket: str, right_bracket: str) -> Iterator[Mistake]:
    """Yield each mistyped link or value, such as `[[entry]` or `{loss}}`, but not `[[a, b], [c, d]]`."""
    pairs = _pair_brackets(text, BRACKET_PATTERNS[left_bracket, right_bracket])
    opener = left_bracket * 2
    bracket_and_content = rf"\{left_bracket}[^\[\]{{}}]*"  # This matches `[entry`, up to the next bracket.
    for match in re.finditer(bracket_and_content, text):
        # Only a bracket before words counts, so that `[[0, 1), [1, 2)]` stays text.
        if not LETTER.search(match.group()):
            continue
        inner_opening = match.start()
        outer_opening = inner_opening - 1
        inner_closing = pairs.closing_by_opening.get(inner_opening, len(text))
        after_closing = inner_closing + 1

        opens_twice = outer_opening >= 0 and text[outer_opening] == left_bracket
        if opens_twice:
            is_unclosed = outer_opening not in pairs.closing_by_opening
            # Two brackets that close together held a link or value that we could not read.
            text_after = text[after_closing : after_closing + MAX_CLOSING_DISTANCE]
            closes_twice = text_after.lstrip().startswith(right_bracket)
            if is_unclosed or closes_twice:
                yield Mistake(outer_opening, opener)
        else:
            closes_twice = after_closing in pairs.unmatched_closings and text[after_closing] == right_bracket
            if closes_twice:
                yield Mistake(inner_opening, opener)


def _pair_brackets(text: str, bracket_pattern: re.Pattern[str]) -> _BracketPairs:
    """Return which bracket closes which in a text: `[a]]` pairs offset 0 with 2, and leaves 3 unmatched."""
    unclosed_openings = []
    closing_by_opening = {}
    unmatched_closings = set()
    for bracket in bracket_pattern.finditer(text):
        if bracket["opening"]:
            unclosed_openings.append(bracket.start())
        elif unclosed_openings:
            opening = unclosed_openings.pop()
            closing_by_opening[opening] = bracket.start()
        else:
            unmatched_closings.add(bracket.start())
    return _BracketPairs(closing_by_opening, unmatched_closings)
