"""Sphinx-Gallery's scripts, whose docstring and comments are reStructuredText."""

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import dedent

from site_gen.read.demos.block import Note
from site_gen.read.demos.docstring import Docstring, Paragraph, has_blocks_section, unwrap
from site_gen.read.demos.formats import markers
from site_gen.read.demos.formats.blocks import Marker, SourceLines

# Labels and directives may come before the title. Each goes on over the indented lines below it.
TITLE = re.compile(r"\s*+(?:\.\.(?: .*+)?\n(?:[ \t].*+\n|\n)*+)*+(?:=+ *\n)?(?P<title>.*+)\n={3,} *(?:\n|$)")
RULE = re.compile(r"#{20}")
SETTING = re.compile(r"\s*#\s*sphinx_gallery_(?P<name>\w+)(?:\s*=\s*(?P<value>.*))?")
INLINE_MARKUP = re.compile(
    r"(?::(?P<role>[\w:-]{1,40}):)?(``?)(?P<text>[^`]{1,200})\2_{0,2}|\*\*"
    r"|(?<![\w*])\*(?P<stressed>\w[^*`]{0,200})(?<! )\*(?!\w)"
    r"| ?\[[\w#*.-]{1,40}\]_(?!\w)"  # This alternative matches a reference to a footnote or a citation.
)


def docstring(text: str) -> Docstring | None:
    """Return the parsed docstring, or None if it is not in Sphinx-Gallery's format."""
    match = TITLE.match(text)
    if not match or not match["title"].strip() or has_blocks_section(text):
        return None
    paragraphs = (part for part in text[match.end() :].split("\n\n") if re.match(r"\n*\w", part))
    plain_paragraphs = [Paragraph(_plain(unwrap(part)), preformatted=False) for part in paragraphs]
    summary = tuple(plain_paragraphs[:1])
    return Docstring(_plain(match["title"].strip()), summary, {}, Note(text, 1, is_rst=True))


def cells(listing: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each `# %%` or rule of twenty `#`, with the comments right below it as its note."""
    comments = listing.comments
    end = 0
    for line, comment in comments.items():
        if line < end:
            continue  # The line belongs to the note of the cell before.
        if RULE.match(comment):
            opens_tag = markers.tag(comments.get(line + 1, ""))
            marker = None if opens_tag else Marker(range(0))
        else:
            marker = markers.cell(comment)
        if not marker:
            continue
        end = line + 1
        while end in comments and not markers.CELL.fullmatch(comments[end]):
            end += 1
        note_lines = [comments[number] for number in range(line + 1, end)]
        # A rule that closes a box would show as text, unless it underlines a heading.
        if len(note_lines) > 2 and RULE.match(note_lines[-1]):
            note_lines.pop()
        kept = [each[1:] for each in note_lines if not SETTING.fullmatch(each)]
        text = dedent("\n".join(kept)).strip("\n")
        note = Note(text, line + 1, is_rst=True) if text else None
        yield replace(marker, lines=range(line, end), note=note)


def settings(listing: SourceLines) -> list[int]:
    """Return the line numbers of the `# sphinx_gallery_…` comments."""
    return [number for number, line in listing.lines.items() if SETTING.fullmatch(line)]


def ignored_lines(listing: SourceLines) -> Iterator[int]:
    """Yield the line numbers between `start_ignore` and `end_ignore`, whose code runs but is hidden."""
    start = None
    for number in settings(listing):
        if "start_ignore" in listing.lines[number]:
            start = start or number
        elif "end_ignore" in listing.lines[number]:
            yield from range(start or number, number)
            start = None


def deferring_lines(listing: SourceLines) -> list[int]:
    """Return the line numbers of the `# sphinx_gallery_defer_figures` comments."""
    return [number for number in settings(listing) if "defer_figures" in listing.lines[number]]


def thumbnail(listing: SourceLines) -> int | None:
    """Return the index of the thumbnail's figure, if set. The setting counts from 1, or back from -1."""
    for setting in filter(None, map(SETTING.fullmatch, listing.lines.values())):
        digits = re.match(r"-?\d{1,9}", setting["value"] or "")
        if setting["name"] == "thumbnail_number" and digits:
            number = int(digits[0])
            return number - 1 if number > 0 else number
    return None


def shown_name(role: str, text: str) -> str:
    """Return what Sphinx shows for a role: "words" for `words <target>`, and "C" for `~a.b.C`."""
    words, bracket, _ = text.rpartition("<")
    if bracket and words.strip() and text.endswith(">"):
        return words.strip()
    if role == "doc":
        return text.rpartition("/")[2].replace("_", " ")
    if role == "ref":
        return re.sub("[_-]+", " ", re.sub(r"^sphx_glr_(?:.*?_plot_)?|\.py$", "", text))
    if text.startswith("~"):
        return text.rpartition(".")[2].lstrip("~")
    return re.sub(r"^!?(?:\.(?=\w))?", "", text)


def _plain(line: str) -> str:
    """Return a line of reStructuredText as plain text, with its formulas between dollar signs.

    Titles are needed on other pages too, where docutils would be too slow.
    """

    def words(match: re.Match[str]) -> str:
        role = match["role"] or ""
        text = match["text"] or match["stressed"] or ""
        if role == "math":
            return f"${text}$"
        is_literal = match[2] == "``"
        return text if is_literal else shown_name(role, text)

    return INLINE_MARKUP.sub(words, line)
