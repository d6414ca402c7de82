"""Our own markers, which work in every format: `# %% Title`, `# [B-fit]` and `# ── Title ──`."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Protocol

from site_gen.read.demos.docstring import unwrap
from site_gen.read.demos.formats.blocks import Marker
from site_gen.read.demos.formats.tags import Tags

BAR = r"[-=─━═—–#*~_]"  # This matches one of the characters with which people draw lines.
RULE = re.compile(rf"#\s*+(?:{BAR}{{3,}}+|%{{5,}}+)\s*#?")  # This matches `# -----` and `# ===== #`.
# This matches `# %%`, `# %% Title` and `#%%Title`, but not the magic `# %%time`.
CELL_MARKER = re.compile(r"#\s*%{2,4}(?:\s+(?P<after_space>.*))?|#%%(?P<without_space>[^%\s].*)")
# This matches the metadata after a cell's title, such as `tags=["a"] id="b"`. Since a title may say
# "with k=3", only the usual keys count.
METADATA = re.compile(
    r"(?<!\S)(?:(?:tags|id|colab(?:_type)?|outputId|cellView|executionInfo|ExecuteTime|execution|jupyter"
    r"|slideshow|pycharm|vscode|editable|deletable|collapsed|scrolled|trusted|hidden|heading_collapsed"
    r"|hide_input|nbgrader|papermill|raw_mimetype|run_control|lines_to_next_cell|_uuid|_cell_guid)="
    r'|alt="|\{"|\{\}).*'
)
TEXT_CELL_LABEL = re.compile(r"\[(?:markdown|md|raw)\]")  # This matches `[markdown]`.
# This matches `# [B-fit] Fit a line` and `# --- [P3]: ---`.
TAG_MARKER = re.compile(rf"#\s*+{BAR}*+\s*+\[(?P<tag>[^\]]+)\]:?(?P<words>.*)")
USUAL_TAG = re.compile(r"[BP](?:-\w|\d)[\w./,+ –-]*")  # This matches `B-fit` and `P3`.
OPENING_BARS = re.compile(rf"[#\s]*+(?:{BAR}++(?:\s+|$))?")  # This matches `# ` and `# --- `.
TITLE_START = re.compile(rf"#\s*+{BAR}{{2,}}+")  # This matches the `# ──` of `# ── Title ──`.
# The next two patterns match a reversed line, since a search for its end would take quadratic time.
REVERSED_CLOSING_BARS = re.compile(rf"#?\s*+{BAR}{{2,}}+\s+")  # This matches the ` --- #` of `Title --- #`.
REVERSED_TITLE_END = re.compile(rf"#?\s*+{BAR}{{2,}}+")  # This matches the last `──` of `# ──Title──`.
WORD_CHARACTER = re.compile(r"\w")  # This matches a letter, a digit or `_`.

NO_LINES = range(0)  # A marker has these lines until the code that scans the script sets them.


class MarkerParser(Protocol):
    """A function that returns the marker that a comment is, or None. A boxed comment lies between rules."""

    def __call__(self, comment: str, is_boxed: bool) -> Marker | None: ...


def cells_and_tags(comments: Mapping[int, str], docstring_tags: Collection[str]) -> list[Marker]:
    """Return the `# %%` and `# [tag]` markers among a script's comments, which are keyed by line number.

    `docstring_tags` are the tags that the docstring lists.
    """

    def parse_marker(comment: str, is_boxed: bool) -> Marker | None:
        """Return the marker that a comment is, or None. Only the parser of titles needs `is_boxed`."""
        return parse_cell_marker(comment, docstring_tags) or parse_tag_marker(comment, docstring_tags)

    return list(_find_markers(comments, parse_marker))


def titles(comments: Mapping[int, str]) -> list[Marker]:
    """Return the markers of the form `# ── Title ──`, and titles in a box of rules."""
    return list(_find_markers(comments, _parse_title_marker))


def parse_cell_marker(comment: str, docstring_tags: Collection[str] = ()) -> Marker | None:
    """Return the marker for a `# %%` comment, with its lines not yet set, or None for another comment.

    `docstring_tags` are the tags that the script's docstring lists, such as "fit" for `# %% [fit]`.
    """
    match = CELL_MARKER.fullmatch(comment)
    if not match:
        return None
    # The pattern has one group for the rest of `# %% Title`, and another for that of `#%%Title`.
    title_and_metadata = match["after_space"] or match["without_space"] or ""
    title = METADATA.sub("", title_and_metadata)
    title = TEXT_CELL_LABEL.sub("", title)
    title = _without_decoration(title)

    # The title may start with a tag, as in `# %% [B-fit] Fit a line`.
    marker = parse_tag_marker(f"# {title}", docstring_tags)
    if not marker:
        marker = Marker(NO_LINES, name=title or None, words=title)
    return replace(marker, tags=Tags.in_marker(title_and_metadata))


def parse_tag_marker(comment: str, docstring_tags: Collection[str] = ()) -> Marker | None:
    """Return the marker for a `# [tag]` comment, with its lines not yet set, or None for another comment.

    The tag has to be among those that the docstring lists, or to be like `B-fit` or `P3`.
    """
    match = TAG_MARKER.fullmatch(comment)
    if not match:
        return None
    tag = match["tag"]
    if tag not in docstring_tags and not USUAL_TAG.fullmatch(tag):
        return None
    return Marker(NO_LINES, name=tag, words=_without_decoration(match["words"]), is_tag=True)


def _find_markers(comments: Mapping[int, str], parse_marker: MarkerParser) -> Iterator[Marker]:
    """Yield each marker that `parse_marker` recognizes among the comments, with its lines set."""
    previous_marker_last_line = 0
    for line, comment in comments.items():
        if line <= previous_marker_last_line or _is_rule(comments, line):
            continue
        first_line, last_line = _marker_bounds(comments, line, previous_marker_last_line)
        is_between_rules = first_line < line < last_line
        marker = parse_marker(comment, is_boxed=is_between_rules)
        if not marker:
            continue

        # Between two rules, a marker's words go on down to the lower rule, which is on `last_line`.
        further_words = [_without_decoration(comments[number]) for number in range(line + 1, last_line)]
        words = unwrap("\n".join([marker.words, *further_words]))
        yield replace(marker, words=words, lines=range(first_line, last_line + 1))
        previous_marker_last_line = last_line


def _marker_bounds(comments: Mapping[int, str], line: int, previous_marker_last_line: int) -> tuple[int, int]:
    """Return the first and the last line of the marker on `line`, with the rules (`# -----`) around it."""
    line_above, line_below = line - 1, line + 1
    has_own_rule_above = line_above > previous_marker_last_line and _is_rule(comments, line_above)
    if not has_own_rule_above:
        last_line = line_below if _is_rule(comments, line_below) else line
        return line, last_line

    # A marker in a box of two rules can have several lines of words.
    line_after_words = _end_of_box_text(comments, line)
    last_line = line_after_words if _is_rule(comments, line_after_words) else line
    return line_above, last_line


def _is_rule(comments: Mapping[int, str], line: int) -> bool:
    """Return whether the line with this number is a comment such as `# -----`."""
    return bool(RULE.fullmatch(comments.get(line, "")))


def _end_of_box_text(comments: Mapping[int, str], first_line: int) -> int:
    """Return the number of the first line below `first_line` that is a rule, a `# %%` or no comment."""
    line = first_line + 1
    while line in comments:
        if _is_rule(comments, line) or CELL_MARKER.fullmatch(comments[line]):
            break
        line += 1
    return line


def _parse_title_marker(comment: str, is_boxed: bool) -> Marker | None:
    """Return the marker for a comment such as `# ── Title ──`, or for one between two rules, or else None."""
    text_between_bars = _text_between_bars(comment)
    if WORD_CHARACTER.search(text_between_bars):
        return Marker(NO_LINES, name=text_between_bars, words=text_between_bars)
    if not is_boxed:
        return None
    title = _without_decoration(comment)
    return Marker(NO_LINES, name=title, words=title) if title else None


def _text_between_bars(comment: str) -> str:
    """Return the "Title" of `# ── Title ──`, or "" unless the comment has bars at both ends."""
    opening_bars = TITLE_START.match(comment)
    # The line is reversed, since a search for bars at its end would take quadratic time.
    closing_bars = REVERSED_TITLE_END.match(comment[::-1])
    if not opening_bars or not closing_bars:
        return ""
    end = len(comment) - len(closing_bars.group())
    return comment[opening_bars.end() : end].strip()


def _without_decoration(comment: str) -> str:
    """Return a comment's words, without the # and the bars drawn around them: `# -- Fit --` gives "Fit"."""
    start = 0
    opening_bars = OPENING_BARS.match(comment)
    if opening_bars:
        start = opening_bars.end()

    end = len(comment)
    # The line is reversed, since a search for bars at its end would take quadratic time.
    closing_bars = REVERSED_CLOSING_BARS.match(comment[::-1])
    if closing_bars:
        end -= len(closing_bars.group())
    return comment[start:end].strip()
