"""Prose, parsed once: its tokens, and where the ones that refer to something were typed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.token import Token

from site_gen.problems import Place
from site_gen.read.prose import syntax
from site_gen.read.yaml.text import Text

# The tokens of these types keep their text as typed.
FOUND_BY_MARKUP = {"term", "citations", "mention", "value", "math", "claim", "label", "cross_reference"}
PANEL = re.compile(r"!\[\([a-z]\)")  # The caption of a figure's panel starts with a label such as (a).
REACH = 50_000  # A URL is sought within this many characters, since one with escapes is never found.


@dataclass(frozen=True, slots=True)
class InlineReference:
    """A link, citation, value, formula, claim or image, and its span in the text."""

    token: Token
    start: int
    end: int


@dataclass(frozen=True)
class Prose:
    """A text in Markdown, which is parsed when it is first looked at."""

    text: Text
    dialect: MarkdownIt = syntax.PROSE

    @cached_property
    def tokens(self) -> Sequence[Token]:
        tokens, _ = self._parsed
        return tokens

    @cached_property
    def inline_references(self) -> Sequence[InlineReference]:
        """The links, citations, values, formulas, claims and images, in the order of the tokens."""
        _, inline_references = self._parsed
        return inline_references

    @cached_property
    def _parsed(self) -> tuple[list[Token], list[InlineReference]]:
        return _parse(str(self.text), self.dialect)

    def find(self, kind: str) -> Iterator[InlineReference]:
        """Yield the inline references whose token has this type."""
        return (reference for reference in self.inline_references if reference.token.type == kind)

    def place_of(self, reference: InlineReference) -> Place:
        return self.text.place_of(reference.start)

    @property
    def whole(self) -> "Prose":
        """The text whose formulas share their equation numbers with this one's."""
        return self


@dataclass(frozen=True, kw_only=True)
class Excerpt(Prose):
    """The statement of a claim that stands inside a text. Its tokens are those of that text."""

    source: Prose
    claim: InlineReference

    @classmethod
    def of(cls, source: Prose, claim: InlineReference) -> "Excerpt":
        after_bracket = source.text[claim.start + 1 : claim.end]
        statement, _, _ = after_bracket.rpartition(']{check="')
        return cls(Text.at(source.place_of(claim), statement), source=source, claim=claim)

    @property
    def whole(self) -> Prose:
        return self.source

    @cached_property
    def _parsed(self) -> tuple[list[Token], list[InlineReference]]:
        # A footnote's text stays behind in the source, so its number would lead nowhere.
        words = [token for token in self.claim.token.children or () if token.type != "footnote_ref"]
        inline_references: list[InlineReference] = []
        _gather_references(words, self.text, 0, inline_references)
        return [Token("inline", "", 0, children=words)], inline_references


def label(text: Text) -> Prose:
    """Return a name or title as one line of `Prose`, in which only math is markup."""
    return Prose(Text.at(text.place, " ".join(text.split()), text.typed), syntax.LABEL)


@lru_cache(maxsize=50_000)  # Under `serve`, only the edited text is then parsed again.
def _parse(source: str, dialect: MarkdownIt) -> tuple[list[Token], list[InlineReference]]:
    """Return the tokens and inline references of a Markdown text."""
    if dialect is syntax.LABEL and "$" not in source and "\\" not in source:
        return [Token("text", "", 0, content=source)], []
    tokens = dialect.parseInline(source) if dialect is syntax.LABEL else dialect.parse(source)
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    inline_references: list[InlineReference] = []
    line = cursor = 0
    for token in tokens:
        if token.map and token.map[0] != line:
            line = token.map[0]
            cursor = line_starts[line]
        cursor = _gather_references([token], source, cursor, inline_references)
    return tokens, inline_references


def _gather_references(
    tokens: Iterable[Token], source: str, cursor: int, inline_references: list[InlineReference]
) -> int:
    """Append the tokens' references with their spans to `inline_references`, and return the new cursor.

    The tokens are searched for in the source, since markdown-it keeps only the lines of whole paragraphs.
    """
    for token in tokens:
        if token.type == "text":
            cursor += len(token.content)  # The text was typed with at least as many characters.
        elif token.type == "code_inline":
            _, after_opening = _span(token.markup, source, cursor)
            _, cursor = _span(token.markup, source, after_opening)
        elif token.type == "image":
            cursor = _gather_references(token.children or (), source, cursor, inline_references)
            start, cursor = _url_span(token.attrs["src"], source, cursor)
            inline_references.append(InlineReference(token, start, cursor))
        elif token.type in ("link_open", "mistyped", "foreign"):
            inline_references.append(_reference_ahead(token, source, cursor))
        elif token.type in FOUND_BY_MARKUP:
            start, cursor = _span(token.markup, source, cursor)
            inline_references.append(InlineReference(token, start, cursor))
            _gather_references(token.children or (), source, start, inline_references)
        elif token.children:
            cursor = _gather_references(token.children, source, cursor, inline_references)
    return cursor


def _reference_ahead(token: Token, source: str, cursor: int) -> InlineReference:
    """Return the reference for a token that leaves the cursor where it is.

    A link's URL follows its words, and a mistake is part of the next token.
    """
    if token.type == "link_open":
        start, end = _url_span(token.attrs["href"], source, cursor)
    elif token.type == "mistyped":
        start, end = _span(token.markup[0], source, cursor)
    else:
        start, end = _span(token.markup, source, cursor)
    return InlineReference(token, start, end)


def _url_span(url: object, source: str, cursor: int) -> tuple[int, int]:
    """Return the span of a link's URL after the cursor, or an empty span if it is not found."""
    typed = syntax.PROSE.normalizeLinkText(str(url))
    start = source.find(typed, cursor, cursor + REACH)
    return (cursor, cursor) if start < 0 else (start, start + len(typed))


def _span(typed: str, source: str, cursor: int) -> tuple[int, int]:
    """Return the span of a token's markup after the cursor, or an empty span if it is not found."""
    if "\n" not in typed and (start := source.find(typed, cursor)) >= 0:
        return start, start + len(typed)
    # A list's indent or a quote's > may stand after each line break.
    pattern = r"\s[\s>]*".join(map(re.escape, typed.split()))
    match = re.compile(pattern).search(source, cursor)
    return match.span() if match else (cursor, cursor)
