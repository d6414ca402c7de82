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

# The tokens of these types keep their source text in `markup`, by which we find them in the source.
TYPES_WITH_MARKUP = {"term", "citations", "mention", "value", "math", "claim", "label", "cross_reference"}
# These tokens have no text of their own. They start a link, a mistake, or LaTeX or HTML that gets a warning.
TYPES_BEFORE_TEXT = ("link_open", "mistyped", "foreign")
PANEL_CAPTION_START = re.compile(
    r"!\[\([a-z]\)"
)  # The caption of a figure's panel starts with a label such as (a).
# A URL is sought within this many characters, since one with escapes is never found.
URL_SEARCH_LENGTH = 50_000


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
        """The tokens into which markdown-it parses the text."""
        tokens, _ = self._tokens_and_references
        return tokens

    @cached_property
    def inline_references(self) -> Sequence[InlineReference]:
        """The links, citations, values, formulas, claims and images, in the order of the tokens."""
        _, inline_references = self._tokens_and_references
        return inline_references

    @cached_property
    def _tokens_and_references(self) -> tuple[list[Token], list[InlineReference]]:
        return _parse(str(self.text), self.dialect)

    def find(self, kind: str) -> Iterator[InlineReference]:
        """Yield the inline references whose token has this type."""
        return (reference for reference in self.inline_references if reference.token.type == kind)

    @cached_property
    def link_targets(self) -> frozenset[str]:
        """The targets of the text's `[[links]]`, as typed. The parser calls such a link a "term"."""
        return frozenset(link.token.content for link in self.find("term"))

    def place_of(self, reference: InlineReference) -> Place:
        """Return the file and line at which a reference was typed."""
        return self.text.place_of(reference.start)

    @property
    def enclosing_text(self) -> "Prose":
        """The text within which equations are numbered. It is this one, unless this is an `Excerpt`."""
        return self


@dataclass(frozen=True, kw_only=True)
class Excerpt(Prose):
    """The statement of a claim that stands inside a text. Its tokens are those of that text."""

    source: Prose
    claim: InlineReference

    @classmethod
    def of(cls, source: Prose, claim: InlineReference) -> "Excerpt":
        """Return the statement of a claim in `source`: `[It converges]{check="…"}` gives "It converges"."""
        after_bracket = source.text[claim.start + len("[") : claim.end]
        statement, _, _ = after_bracket.rpartition(']{check="')
        text = Text.at(source.place_of(claim), statement)
        return cls(text, source=source, claim=claim)

    @property
    def enclosing_text(self) -> Prose:
        """The text in which the claim stands."""
        return self.source

    @cached_property
    def _tokens_and_references(self) -> tuple[list[Token], list[InlineReference]]:
        """The tokens of the claim's statement, as one inline token, and the references among them."""
        all_statement_tokens = self.claim.token.children or ()
        # Footnote marks are left out, since the excerpt is shown without the footnotes to which they lead.
        statement_tokens = [token for token in all_statement_tokens if token.type != "footnote_ref"]
        inline = Token("inline", tag="", nesting=0, children=statement_tokens)
        return [inline], _locate_references([inline], source=self.text)


def parse_label(text: Text) -> Prose:
    """Return a name or title as one line of `Prose`, in which only math is markup."""
    one_line = " ".join(text.split())
    return Prose(Text.at(text.place, one_line, text.typed), dialect=syntax.NAME_DIALECT)


@lru_cache(maxsize=50_000)  # Under `serve`, only the edited text is then parsed again.
def _parse(source: str, dialect: MarkdownIt) -> tuple[list[Token], list[InlineReference]]:
    """Return the tokens of a Markdown text, and its links, citations and the like with their spans."""
    if dialect is syntax.NAME_DIALECT:
        # A name or title is one line, in which only math is markup. Without math, it needs no parser.
        may_have_math = "$" in source or "\\" in source
        if not may_have_math:
            return [Token("text", tag="", nesting=0, content=source)], []
        tokens = dialect.parseInline(source)
    else:
        tokens = dialect.parse(source)
    return tokens, _locate_references(tokens, source)


def _locate_references(tokens: list[Token], source: str) -> list[InlineReference]:
    """Return the links, citations and the like among a text's tokens, each with its span in `source`."""
    line_lengths = (len(line) + len("\n") for line in source.split("\n"))
    line_starts = list(accumulate(line_lengths, initial=0))

    inline_references: list[InlineReference] = []
    for line, tokens_from_line in _group_by_first_line(tokens):
        _gather_references(tokens_from_line, source, line_starts[line], inline_references)
    return inline_references


def _group_by_first_line(tokens: list[Token]) -> Iterator[tuple[int, list[Token]]]:
    """Yield each run of tokens that start on the same line, with that line's index.

    The cells of a table's row are such a run. A token whose line is unknown joins the run before it.
    """
    line = 0
    group: list[Token] = []
    for token in tokens:
        if token.map:  # markdown-it keeps a block's range of source lines in `map`.
            first_line, _ = token.map
            if first_line != line:
                yield line, group
                line = first_line
                group = []
        group.append(token)
    yield line, group


def _gather_references(
    tokens: Iterable[Token], source: str, cursor: int, inline_references: list[InlineReference]
) -> int:
    """Append the tokens' references with their spans to `inline_references`, and return the new cursor.

    markdown-it keeps only the lines of whole paragraphs, so each token is searched for in `source`.
    `cursor` is the offset at which that search starts. It may lag behind the next token's start.
    """
    for token in tokens:
        if token.type == "text":
            cursor += len(token.content)  # A text takes at least this many characters in the source.
        elif token.type == "code_inline":
            cursor = _end_of_code_span(token, source, cursor)
        elif token.type == "image":
            cursor = _gather_image(token, source, cursor, inline_references)
        elif token.type in TYPES_WITH_MARKUP:
            cursor = _gather_markup(token, source, cursor, inline_references)
        elif token.type in TYPES_BEFORE_TEXT:
            # The cursor stays, since the text to which this token points is in the tokens that follow.
            inline_references.append(_reference_ahead(token, source, cursor))
        elif token.children:
            cursor = _gather_references(token.children, source, cursor, inline_references)
    return cursor


def _gather_image(image: Token, source: str, cursor: int, inline_references: list[InlineReference]) -> int:
    """Append the references in an image's caption and then the image, and return the offset after its URL."""
    after_caption = _gather_references(image.children or (), source, cursor, inline_references)
    start, end = _url_span(image.attrs["src"], source, after_caption)
    inline_references.append(InlineReference(image, start, end))
    return end


def _gather_markup(token: Token, source: str, cursor: int, inline_references: list[InlineReference]) -> int:
    """Append a reference such as a claim and then those inside it, and return the offset after its markup."""
    start, end = _markup_span(token.markup, source, cursor)
    inline_references.append(InlineReference(token, start, end))
    if token.children:
        # The children, such as a formula in a claim, lie between `start` and `end`.
        _gather_references(token.children, source, start, inline_references)
    return end


def _end_of_code_span(token: Token, source: str, cursor: int) -> int:
    """Return the offset after the closing backticks of the next code span, whose token is `token`."""
    backticks = token.markup
    _, after_opening_backticks = _markup_span(backticks, source, cursor)
    _, after_closing_backticks = _markup_span(backticks, source, after_opening_backticks)
    return after_closing_backticks


def _reference_ahead(token: Token, source: str, cursor: int) -> InlineReference:
    """Return the reference for a "link_open", "mistyped" or "foreign" token, searching from the cursor on.

    Its span is the link's URL, the mistake's first bracket, or the LaTeX or HTML that gets a warning.
    """
    if token.type == "link_open":
        start, end = _url_span(token.attrs["href"], source, cursor)
    elif token.type == "mistyped":
        opening_bracket = token.markup[0]
        start, end = _markup_span(opening_bracket, source, cursor)
    else:
        start, end = _markup_span(token.markup, source, cursor)
    return InlineReference(token, start, end)


def _url_span(url: object, source: str, cursor: int) -> tuple[int, int]:
    """Return the span of a link's URL after the cursor, or an empty span if it is not found."""
    # markdown-it has percent-encoded the URL, which the author has usually not.
    decoded_url = syntax.PROSE.normalizeLinkText(str(url))
    start = source.find(decoded_url, cursor, cursor + URL_SEARCH_LENGTH)
    if start < 0:
        return cursor, cursor
    return start, start + len(decoded_url)


def _markup_span(markup: str, source: str, cursor: int) -> tuple[int, int]:
    """Return the span of a token's markup after the cursor, or an empty span if it is not found."""
    if "\n" not in markup:
        start = source.find(markup, cursor)
        if start >= 0:
            return start, start + len(markup)

    # The markup may span lines, each of which can start with a list's indent or a quote's `>` in the source.
    gap_between_words = r"\s[\s>]*"
    pattern = gap_between_words.join(re.escape(word) for word in markup.split())
    match = re.compile(pattern).search(source, cursor)
    if not match:
        return cursor, cursor
    return match.span()
