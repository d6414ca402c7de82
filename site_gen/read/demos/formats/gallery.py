"""Sphinx-Gallery's scripts, whose docstring and comments are reStructuredText."""

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import dedent

from site_gen.read.demos.block import Note
from site_gen.read.demos.docstring import Docstring, Paragraph, has_blocks_section, unwrap
from site_gen.read.demos.formats import markers
from site_gen.read.demos.formats.blocks import Marker, SourceLines

# This matches a title that is underlined with `===`. Labels and directives such as `.. _label:` may come
# before it, and each goes on over the indented lines below it.
TITLE = re.compile(r"\s*+(?:\.\.(?: .*+)?\n(?:[ \t].*+\n|\n)*+)*+(?:=+ *\n)?(?P<title>.*+)\n={3,} *(?:\n|$)")
RULE = re.compile(r"#{20}")  # A line that starts with twenty `#` opens a cell.
# This matches `# sphinx_gallery_thumbnail_number = 2` and `# sphinx_gallery_start_ignore`.
SETTING = re.compile(r"\s*#\s*sphinx_gallery_(?P<name>\w+)(?:\s*=\s*(?P<value>.*))?")
INLINE_MARKUP = re.compile(
    # This alternative matches :role:`text`, ``text`` and `text`_.
    r"(?::(?P<role>[\w:-]{1,40}):)?(?P<backticks>``?)(?P<in_backticks>[^`]{1,200})(?P=backticks)_{0,2}"
    r"|\*\*"  # This one matches each end of **strong text**.
    r"|(?<![\w*])\*(?P<emphasized>\w[^*`]{0,200})(?<! )\*(?!\w)"  # This one matches *text*.
    r"| ?\[[\w#*.-]{1,40}\]_(?!\w)"  # This one matches a reference to a footnote or a citation, as in [1]_.
)
# This matches a paragraph that starts with a word, and so is no directive, list or indented block.
PROSE_START = re.compile(r"\n*\w")
INTEGER = re.compile(r"-?\d{1,9}")  # This matches `2` and `-1`.
# In `sphx_glr_auto_examples_plot_fit.py`, the label of an example, this matches all but `fit`.
EXAMPLE_LABEL_AFFIX = re.compile(r"^sphx_glr_(?:.*?_plot_)?|\.py$")
WORD_SEPARATOR = re.compile("[_-]+")  # This matches the `_` of `linear_model`.
# This matches the `!` or `.` with which a target such as `!name` or `.name` tells Sphinx how to link it.
TARGET_PREFIX = re.compile(r"^!?(?:\.(?=\w))?")


def parse_docstring(text: str) -> Docstring | None:
    """Return the parsed docstring, or None if it is not in Sphinx-Gallery's format.

    Its introduction is the first paragraph of prose, and its note is the whole text.
    """
    match = TITLE.match(text)
    if not match:
        return None
    title = match["title"].strip()
    # A section "Blocks" marks site-gen's own format, whose title may be underlined in the same way.
    if not title or has_blocks_section(text):
        return None

    introduction: tuple[Paragraph, ...] = ()
    for paragraph in text[match.end() :].split("\n\n"):
        if PROSE_START.match(paragraph):
            introduction = (Paragraph(_plain_text(unwrap(paragraph)), preformatted=False),)
            break
    return Docstring(_plain_text(title), introduction, captions={}, note=Note(text, line=1, is_rst=True))


def cell_markers(source_lines: SourceLines) -> Iterator[Marker]:
    """Yield a marker for each `# %%` or rule of twenty `#`, with the comments right below it as its note."""
    comments = source_lines.comments
    previous_note_lines = range(0)
    for line in comments:
        if line in previous_note_lines:  # A rule of `#` inside a note starts no new cell.
            continue
        marker = _cell_marker_on_line(comments, line)
        if not marker:
            continue

        note_lines = _comments_below(comments, line)
        text = _note_text([comments[number] for number in note_lines])
        note = Note(text, note_lines.start, is_rst=True) if text else None
        yield replace(marker, lines=range(line, note_lines.stop), note=note)
        previous_note_lines = note_lines


def _comments_below(comments: dict[int, str], marker_line: int) -> range:
    """Return the line numbers of the comments right below a marker, up to the next `# %%` or other line."""
    end = marker_line + 1
    while end in comments and not markers.CELL_MARKER.fullmatch(comments[end]):
        end += 1
    return range(marker_line + 1, end)


def _cell_marker_on_line(comments: dict[int, str], line: int) -> Marker | None:
    """Return a marker if the comment on a line is a `# %%` or a rule of twenty `#`, or else None.

    The marker's `lines` are empty, and are for the caller to fill in.
    """
    is_rule = RULE.match(comments[line])
    if is_rule:
        next_comment = comments.get(line + 1, "")
        if markers.parse_tag_marker(next_comment):
            return None  # A rule above a `# [tag]` is part of that marker.
        return Marker(lines=markers.NO_LINES)  # A rule starts a cell that has no title.
    return markers.parse_cell_marker(comments[line])


def _note_text(comments: list[str]) -> str:
    """Return the reStructuredText in the comments below a marker, without Sphinx-Gallery's settings."""
    # In a note of two lines, a final `####…` underlines a heading. In a longer note, it closes a box.
    ends_with_box_edge = len(comments) > 2 and RULE.match(comments[-1])
    if ends_with_box_edge:
        comments = comments[:-1]
    lines = [comment.removeprefix("#") for comment in comments if not SETTING.fullmatch(comment)]
    return dedent("\n".join(lines)).strip("\n")


def setting_lines(source_lines: SourceLines) -> list[int]:
    """Return the line numbers of the `# sphinx_gallery_…` comments."""
    return [number for number, line in source_lines.lines.items() if SETTING.fullmatch(line)]


def ignored_lines(source_lines: SourceLines) -> Iterator[int]:
    """Yield the line numbers between `start_ignore` and `end_ignore`, whose code runs but is hidden."""
    start = None
    for number in setting_lines(source_lines):
        setting = source_lines.lines[number]
        if "start_ignore" in setting:
            if start is None:  # Of several `start_ignore` in a row, the first one counts.
                start = number
        elif "end_ignore" in setting and start is not None:
            yield from range(start, number)
            start = None


def deferring_lines(source_lines: SourceLines) -> list[int]:
    """Return the line numbers of the `# sphinx_gallery_defer_figures` comments."""
    numbers = setting_lines(source_lines)
    return [number for number in numbers if "defer_figures" in source_lines.lines[number]]


def thumbnail_index(source_lines: SourceLines) -> int | None:
    """Return the index of the figure that `sphinx_gallery_thumbnail_number` names, or None if none does."""
    for line in source_lines.lines.values():
        setting = SETTING.fullmatch(line)
        if not setting or setting["name"] != "thumbnail_number":
            continue
        integer = INTEGER.match(setting["value"] or "")
        if integer:
            # Sphinx-Gallery counts figures from 1, or back from -1.
            number = int(integer.group())
            return number - 1 if number > 0 else number
    return None


def shown_name(role: str, text: str) -> str:
    """Return what Sphinx shows for a role: "words" for `words <target>`, and "C" for `~a.b.C`."""
    words, bracket, _ = text.rpartition("<")
    has_explicit_words = bracket and words.strip() and text.endswith(">")
    if has_explicit_words:
        return words.strip()

    # For these two roles, Sphinx shows a page's or section's title. We lack it, and show the name as words.
    if role == "doc":
        _, _, page_name = text.rpartition("/")
        return page_name.replace("_", " ")
    if role == "ref":
        label = EXAMPLE_LABEL_AFFIX.sub("", text)
        return WORD_SEPARATOR.sub(" ", label)
    return _shown_target(text)


def _shown_target(target: str) -> str:
    """Return what Sphinx shows for the target of a link: "C" for `~a.b.C`, and "a.b" for `!a.b` or `.a.b`."""
    if target.startswith("~"):
        _, _, last_name = target.rpartition(".")
        return last_name.lstrip("~")  # The `~` is still there if the target has no dot.
    return TARGET_PREFIX.sub("", target)


def _plain_text(line: str) -> str:
    """Return a line of reStructuredText as plain text, with its formulas between dollar signs.

    Titles are needed on other pages too, where docutils would be too slow.
    """
    return INLINE_MARKUP.sub(_text_of_markup, line)


def _text_of_markup(markup: re.Match[str]) -> str:
    """Return the plain text for a match of `INLINE_MARKUP`."""
    text = markup["in_backticks"] or markup["emphasized"]
    if not text:
        return ""  # The match is a `**` or a reference to a footnote.
    if markup["role"] == "math":
        return f"${text}$"
    is_literal = markup["backticks"] == "``"
    if is_literal:
        return text
    role = markup["role"] or ""  # A link such as `words <url>`_ has no role, and nor has emphasis.
    return shown_name(role, text)
