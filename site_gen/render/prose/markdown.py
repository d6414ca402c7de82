"""Prose as Markdown that other programs can read: as typed, with our additions resolved."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, cast

from markdown_it.token import Token

from site_gen import addresses
from site_gen.read.prose.captions import Numbered, is_table
from site_gen.read.prose.parsed import InlineReference, Prose
from site_gen.read.prose.syntax import LINK
from site_gen.render.prose.text import ProseText
from site_gen.render.results.artifacts import Artifact

SPECIAL_IN_MARKDOWN = re.compile(
    r"[\\`*_\[\]<>|~$#]"
    r"|&(?=#|\w+;)"  # The `&` of `&amp;`
    r"|^[-+](?= )"  # The `-` of `- item`
    r"|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"  # The `.` of `1. item`
)
SPECIAL_IN_JUPYTER = re.compile(r"[\\`*_#|~]|^[-+>]")  # This matches `*`, or a `>` that would start a quote.
WITH_BACKSLASH = r"\\\g<0>"  # As a replacement, this puts a backslash before the match.
WHITE_SPACE = re.compile(r"\s+")
LIST_MARKER_CHARACTER = re.compile(r"[^>\s]")  # This matches the `1` and the `.` in the prefix `> 1. `.
# Citations and labels are Pandoc's syntax too, and foreign markup is only text.
TYPES_LEFT_UNCHANGED = ("citations", "mention", "label", "foreign")


class _MarkdownReplacement(NamedTuple):
    """A span of the typed text, and the Markdown that takes its place."""

    start: int
    end: int
    markdown: str


def as_markdown(prose: Prose | None, converter: ProseText, claim_marks: Mapping[int, str] = {}) -> str:
    """Return prose as Markdown, with its links and quoted values resolved.

    Links are relative to `terms/`, and citations stay in Pandoc's syntax. `claim_marks` has the Markdown to
    put after each claim, keyed by the `id()` of its token.
    """
    if not prose:
        return ""
    converter = converter.for_language_of(prose)
    replacements = []
    for reference in prose.inline_references:
        token = reference.token
        if reference.start == reference.end:
            continue  # An empty span means that the parser could not find the reference in the typed text.
        if token.type == "claim":
            mark = claim_marks.get(id(token), "")
            replacements += _claim_replacements(reference, prose, mark)
        elif token.type == "image" and is_table(token):
            replacements += _table_replacements(reference, prose, converter)
        elif token.type not in TYPES_LEFT_UNCHANGED:
            markdown = _replacement_for(reference, prose, converter)
            replacements.append(_MarkdownReplacement(reference.start, reference.end, markdown))
    replacements += _number_insertions(prose, converter)
    return _apply_replacements(prose.text, replacements).strip()


def _apply_replacements(source: str, replacements: list[_MarkdownReplacement]) -> str:
    """Return `source` with the spans replaced. Of two spans that overlap, only the first is."""
    parts = []
    cursor = 0
    for start, end, markdown in sorted(replacements):
        overlaps_earlier_span = start < cursor
        if not overlaps_earlier_span:
            parts += [source[cursor:start], markdown]
            cursor = end
    parts.append(source[cursor:])
    return "".join(parts)


def _claim_replacements(claim: InlineReference, prose: Prose, mark: str) -> list[_MarkdownReplacement]:
    """Return the replacements that turn `[statement]{check="…"}` into the statement, followed by `mark`."""
    statement_start = claim.start + len("[")
    statement_end = prose.text.rindex(']{check="', claim.start, claim.end)
    return [
        _MarkdownReplacement(claim.start, statement_start, ""),
        _MarkdownReplacement(statement_end, claim.end, mark),
    ]


def _table_replacements(
    image: InlineReference, prose: Prose, converter: ProseText
) -> list[_MarkdownReplacement]:
    """Return the replacements that turn `![Caption](file.csv)` into a table, with `: Caption` below it."""
    # `image` spans only the URL, so the brackets are searched for on both sides of it.
    image_start = prose.text.rindex("![", 0, image.start)
    caption_start = image_start + len("![")
    caption_end = prose.text.rindex("](", image_start, image.start)
    image_end = prose.text.index(")", image.end) + len(")")

    line_break = _line_break_at(prose.text, image_start)
    table = ""
    download_link = ""
    csv_file = converter.table_file(image.token)  # This is None until the demo has finished.
    if csv_file:
        table = line_break.join(_pipe_table(csv_file))
        file_name = escaped_for_markdown(str(csv_file.name))
        download_link = f" ([{file_name}]({converter.links.url(csv_file.address)})) "
    return [
        _MarkdownReplacement(image_start, caption_start, f"{table}{line_break}{line_break}: "),
        _MarkdownReplacement(caption_end, image_end, download_link),
    ]


def _line_break_at(markdown: str, offset: int) -> str:
    """Return a line break with the `>` and the indent that continue the box or list at an offset.

    If the line starts with "> 1. " before the offset, the new line starts with ">" and four spaces.
    """
    line_start = markdown.rfind("\n", 0, offset) + 1
    line_prefix = markdown[line_start:offset]
    return "\n" + LIST_MARKER_CHARACTER.sub(" ", line_prefix)


def _pipe_table(csv_file: Artifact) -> list[str]:
    """Return the lines of a CSV file as a Markdown table."""
    table = csv_file.entry_table
    delimiter_row = ["--:" if side == "right" else "---" for side in table.alignments]
    header = table.header or [""] * len(delimiter_row)  # A table in Markdown must have a header.

    rows = [[escaped_for_markdown(cell) for cell in header], delimiter_row]
    for row in table.rows:
        rows.append([escaped_for_markdown(cell) for cell in row])
    return [f"| {' | '.join(row)} |" for row in rows]


def _number_insertions(prose: Prose, converter: ProseText) -> list[_MarkdownReplacement]:
    """Return the replacements that put a name such as "(Figure 1)" beside each figure's and table's label."""
    insertions = []
    for label in prose.find("label"):
        figure_or_table = _figure_or_table_of(label.token)
        name = converter.numbered_name(figure_or_table)
        # In `![Loss](loss.png){#fig-loss}`, the label has to touch the `)`, so the name goes after the label.
        follows_picture = figure_or_table.label.startswith("fig") and prose.text[: label.start].endswith(")")
        if follows_picture:
            insertions.append(_MarkdownReplacement(label.end, label.end, f" ({name})"))
        else:
            insertions.append(_MarkdownReplacement(label.start, label.start, f"({name}) "))
    return insertions


def _figure_or_table_of(token: Token) -> Numbered:
    """Return the figure or table that a label `{#fig-loss}` marks, or that `@fig-loss` refers to."""
    return cast(Numbered, token.meta["numbered"])


def label_as_markdown(label: Prose, text: ProseText) -> str:
    """Return a label, such as an entry's name, as Markdown, with everything but its math escaped.

    `text` is the converter of prose, which supplies any `{{ demo.variable }}` that a formula quotes.
    """
    typed_label = label.text
    parts = []
    cursor = 0
    for formula in label.find("math"):
        words_before_formula = typed_label[cursor : formula.start]
        tex = typed_label[formula.start : formula.end]
        parts.append(escaped_for_markdown(words_before_formula))
        parts.append(text.evidence.fill_values_in_tex(tex))
        cursor = formula.end
    parts.append(escaped_for_markdown(typed_label[cursor:]))
    return "".join(parts)


@lru_cache(maxsize=20_000)  # A name is escaped for each link to its entry.
def escaped_for_markdown(words: str) -> str:
    """Return text as one line, with Markdown's special characters escaped."""
    one_line = WHITE_SPACE.sub(" ", words)
    return SPECIAL_IN_MARKDOWN.sub(WITH_BACKSLASH, one_line)


def escaped_for_jupyter(words: str) -> str:
    """Return text escaped for a notebook's Markdown cell.

    A `$` cannot be escaped as "\\$", because Jupyter looks for math before it reads backslashes. It goes
    into a span instead.
    """
    with_entities = words.replace("&", "&amp;").replace("<", "&lt;").replace("[", "&#91;")
    with_backslashes = SPECIAL_IN_JUPYTER.sub(WITH_BACKSLASH, with_entities)
    return with_backslashes.replace("$", "<span>$</span>")


def _replacement_for(reference: InlineReference, prose: Prose, converter: ProseText) -> str:
    """Return the Markdown for a formula, cross-reference, image, link, quoted value or mistyped markup.

    The reference of an image or ordinary link spans only its URL, so it is replaced by a URL.
    """
    token = reference.token
    source = prose.text[reference.start : reference.end]
    if token.type == "math":
        return converter.evidence.fill_values_in_tex(source)
    if token.type == "cross_reference":
        target = _figure_or_table_of(token)
        return f"[{converter.numbered_name(target)}](#{target.label})"
    if token.type == "image":
        address = converter.links.picture(reference)
        return converter.links.url(address)
    if token.type == "link_open":
        href = converter.links.href(str(token.attrs["href"]), prose)
        return href or "#"  # A link to a draft has no URL.
    if token.type == "term":
        return _link_to_entry(token, converter)
    # What remains is a quoted value, `{{ demo.variable }}`, or mistyped markup.
    return converter.evidence.fill_values_in_text(source, escape=escaped_for_markdown)


def _link_to_entry(token: Token, converter: ProseText) -> str:
    """Return a `[[link]]` as an ordinary link to an entry's Markdown file. A link to a draft is only text."""
    key = converter.dictionary.names[token.content]
    if converter.shows_name(token):
        link_text = label_as_markdown(converter.dictionary.entry(key).name, converter)
    else:
        # The author's own words, as in `[[key|words]]`, may quote a value such as `{{ demo.x }}`.
        own_words = _typed_words(token)
        link_text = converter.evidence.fill_values_in_text(own_words, escape=escaped_for_markdown)

    if key in converter.dictionary.drafts:
        return link_text
    url = converter.links.url(addresses.markdown(key))
    return f"[{link_text}]({url})"


def _typed_words(link: Token) -> str:
    """Return the words of `[[target|words]]` as they were typed, or else the target of `[[target]]`."""
    match = LINK.match(link.markup)
    if match and match["words"]:
        return match["words"]
    return link.content
