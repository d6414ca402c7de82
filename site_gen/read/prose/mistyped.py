"""Finds what was meant as a link, a value, a citation or a claim, and would otherwise show as raw text."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

# What the author probably meant and how to write it, keyed by the characters with which it opens.
ADVICE_BY_OPENER = {
    "[[": ("a link", "[[entry]] or [[entry|words]]"),
    "{{": ("a value", "{{ demo.variable }} or {{ demo.variable:.2f }}"),
    "[@": ("a citation", "[@Key] or [@Key, p. 2]"),
    "{check": ("the end of a claim", '[the statement]{check="words of its check"}'),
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
VALUE_WITHOUT_DEMO = re.compile(
    r"\{\{(?: +[^\W\d]\w++ +| *[^\W\d]\w*+ *:[+,]?(?:\.\d+[efg%]?|[efg%d]) *)\}\}"
)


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
    """Yield an error message for each value in a formula that lacks its demo's name, such as `{{ loss }}`."""
    for markup in VALUE_WITHOUT_DEMO.findall(tex):
        yield _error_message(markup, opener="{{")


def _error_message(markup: str, opener: str) -> str:
    """Return what a mistake was probably meant to be, and how to write that, judged by how it opens."""
    meaning, correct_spelling = ADVICE_BY_OPENER[opener]
    return f"'{markup}' is not {meaning}; write {correct_spelling}"


def _with_mistake_tokens(tokens: list[Token]) -> list[Token]:
    """Return inline tokens with a hidden "mistyped" token before each mistake, in their children too."""
    for token in tokens:
        if token.children:
            token.children = _with_mistake_tokens(token.children)

    # Every mistake has a bracket, so most texts need no further search.
    for token in tokens:
        if token.type == "text" and ANY_BRACKET.search(token.content):
            return _split_at_mistakes(tokens)
    return tokens


def _split_at_mistakes(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each text cut in two where a mistake starts, and a "mistyped" token between."""
    # A mistake can span several tokens, so we search their joined text.
    token_texts = [_text_or_placeholder(token) for token in tokens]
    text = "".join(token_texts)
    remaining_mistakes = deque(sorted(_find_mistakes(text)))

    new_tokens = []
    token_start = 0
    for token, token_text in zip(tokens, token_texts, strict=True):
        token_end = token_start + len(token_text)
        mistakes_in_token = []
        while remaining_mistakes and remaining_mistakes[0].offset < token_end:
            mistakes_in_token.append(remaining_mistakes.popleft())

        if mistakes_in_token:
            new_tokens += _split_text_token(token, token_start, mistakes_in_token, text)
        else:
            new_tokens.append(token)
        token_start = token_end
    return new_tokens


def _split_text_token(token: Token, token_start: int, mistakes: list[Mistake], text: str) -> list[Token]:
    """Return the pieces of a text token, with a "mistyped" token before each piece that starts a mistake.

    "see [[gd]" gives the text "see ", a "mistyped" token, and the text "[[gd]". `token_start` and the offsets
    of the mistakes refer to `text`, of which the token is a part.
    """
    token_end = token_start + len(token.content)
    pieces = []
    piece_start = token_start
    for mistake in mistakes:
        text_before = text[piece_start : mistake.offset]
        if text_before:
            pieces.append(Token("text", tag="", nesting=0, content=text_before))
        pieces.append(_mistake_token(mistake, text))
        # The "mistyped" token shows nothing, so the mistyped characters stay in the next piece.
        piece_start = mistake.offset
    token.content = text[piece_start:token_end]  # The token itself becomes the last piece.
    return [*pieces, token]


def _mistake_token(mistake: Mistake, text: str) -> Token:
    """Return the invisible token that carries the error message for a mistake in `text`."""
    excerpt = MISTAKE_EXCERPT.match(text, mistake.offset, mistake.offset + MAX_EXCERPT_LENGTH)
    markup = excerpt.group().rstrip() if excerpt else mistake.opener
    message = f"{_error_message(markup, mistake.opener)}, or put a backslash before it to keep it as text"
    return Token("mistyped", tag="", nesting=0, markup=markup, info=message, hidden=True)


def _text_or_placeholder(token: Token) -> str:
    """Return a token's text, or one placeholder character if the token is not plain text."""
    if token.type == "text":
        return token.content
    if token.type == "softbreak":
        return "\n"
    is_escaped_bracket = token.type == "text_special" and token.content in ESCAPED_BRACKET_PLACEHOLDERS
    if is_escaped_bracket:  # Such a bracket opens no mistake, but still has to pair with other brackets.
        return ESCAPED_BRACKET_PLACEHOLDERS[token.content]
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
    """Yield each mistyped link or value, such as `[[entry]` or `{loss}}`, but not `[[a, b], [c, d]]`.

    The text holds no correct link or value, since the parser has already made tokens of those.
    """
    pairs = _pair_brackets(text, BRACKET_PATTERNS[left_bracket, right_bracket])
    double_bracket = left_bracket * 2
    for opening in _openings_before_words(text, left_bracket):
        # An unclosed bracket reaches to the end of the text.
        closing = pairs.closing_by_opening.get(opening, len(text))
        before_opening = opening - 1
        after_closing = closing + 1

        opens_twice = before_opening >= 0 and text[before_opening] == left_bracket
        if opens_twice:
            lacks_second_closing = before_opening not in pairs.closing_by_opening  # An example is `[[entry]`.
            # Examples are `[[entry] ]`, and a `[[…]]` that the parser did not accept.
            is_failed_link_or_value = _bracket_follows(text, after_closing, right_bracket)
            if lacks_second_closing or is_failed_link_or_value:
                yield Mistake(before_opening, double_bracket)
        elif _is_stray_closing(text, after_closing, pairs):  # An example is `[entry]]`.
            yield Mistake(opening, double_bracket)


def _is_stray_closing(text: str, offset: int, pairs: _BracketPairs) -> bool:
    """Return whether the character at an offset is a closing bracket that closes nothing and is unescaped."""
    if offset not in pairs.unmatched_closings:
        return False
    # `pairs` covers escaped brackets too, each of which stands in the text as a placeholder character.
    is_escaped = text[offset] in ESCAPED_BRACKET_PLACEHOLDERS.values()
    return not is_escaped


def _openings_before_words(text: str, left_bracket: str) -> Iterator[int]:
    """Yield the offset of each opening bracket that is followed by a letter before the next bracket.

    Thus `[entry]` counts, and the intervals `[[0, 1), [1, 2)]` do not.
    """
    up_to_next_bracket = r"[^\[\]{}]*"
    for match in re.finditer(re.escape(left_bracket) + up_to_next_bracket, text):
        if LETTER.search(match.group()):
            yield match.start()


def _bracket_follows(text: str, offset: int, bracket: str) -> bool:
    """Return whether a bracket stands at an offset of a text, or only a few spaces after it."""
    next_characters = text[offset : offset + MAX_CLOSING_DISTANCE]
    return next_characters.lstrip().startswith(bracket)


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
