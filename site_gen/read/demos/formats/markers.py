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
# This matches what follows the `#` in `# [B-fit] Fit a line` and `# --- [P3]: ---`.
TAGGED_TITLE = re.compile(rf"\s*+{BAR}*+\s*+\[(?P<tag>[^\]]+)\]:?(?P<words>.*)")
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

    # The block's name is the `B-fit` of `# %% [B-fit] Fit a line`, or else the whole title.
    marker = _marker_named_in_brackets(title, docstring_tags) or Marker.named_after_title(NO_LINES, title)
    # The field `tags` is for Jupyter's cell tags, as in `tags=["hide-input"]`, which do not name the block.
    return replace(marker, tags=Tags.in_marker(title_and_metadata))


def parse_tag_marker(comment: str, docstring_tags: Collection[str] = ()) -> Marker | None:
    """Return the marker for a `# [tag]` comment, with its lines not yet set, or None for another comment."""
    if not comment.startswith("#"):
        return None
    return _marker_named_in_brackets(comment.removeprefix("#"), docstring_tags)


def _marker_named_in_brackets(text: str, docstring_tags: Collection[str]) -> Marker | None:
    """Return the marker for a text such as `[B-fit] Fit a line`, with its lines not yet set, or else None.

    The tag in the brackets has to be among those that the docstring lists, or to be like `B-fit` or `P3`.
    """
    match = TAGGED_TITLE.fullmatch(text)
    if not match:
        return None
    tag = match["tag"]
    if tag not in docstring_tags and not USUAL_TAG.fullmatch(tag):
        return None
    return Marker(NO_LINES, name=tag, title=_without_decoration(match["words"]), is_tag=True)


def _find_markers(comments: Mapping[int, str], parse_marker: MarkerParser) -> Iterator[Marker]:
    """Yield each marker that `parse_marker` recognizes among the comments, with its lines set.

    A rule is a comment such as `# -----`. A marker's lines include the rules above and below it.
    """
    previous_marker_lines = NO_LINES
    for line, comment in comments.items():
        if line in previous_marker_lines or _is_rule(comments, line):
            continue
        # A rule that closes the previous marker cannot open this one too.
        line_above = line - 1
        has_rule_above = _is_rule(comments, line_above) and line_above not in previous_marker_lines
        marker_lines = _marker_lines(comments, line, has_rule_above)
        last_line = marker_lines[-1]
        is_boxed = has_rule_above and _is_rule(comments, last_line)
        marker = parse_marker(comment, is_boxed)
        if not marker:
            continue

        title_lines = [marker.title]
        if is_boxed:  # The title goes on down to the lower rule.
            title_lines += [_without_decoration(comments[number]) for number in range(line + 1, last_line)]
        yield replace(marker, title=unwrap("\n".join(title_lines)), lines=marker_lines)
        previous_marker_lines = marker_lines


def _marker_lines(comments: Mapping[int, str], line: int, has_rule_above: bool) -> range:
    """Return the numbers of the lines that the marker on `line` takes up, with the `# -----` around it."""
    if has_rule_above:  # In a box of two rules, the marker's text can have several lines.
        start = line - 1
        line_after_text = _line_after_box_text(comments, line)
    else:
        start = line
        line_after_text = line + 1

    if _is_rule(comments, line_after_text):
        return range(start, line_after_text + 1)
    return range(start, line + 1)


def _is_rule(comments: Mapping[int, str], line: int) -> bool:
    """Return whether the line with this number is a comment such as `# -----`."""
    return bool(RULE.fullmatch(comments.get(line, "")))


def _line_after_box_text(comments: Mapping[int, str], first_line: int) -> int:
    """Return the number of the first line below `first_line` that is a rule, a `# %%` or no comment."""
    line = first_line + 1
    while line in comments:
        if _is_rule(comments, line) or CELL_MARKER.fullmatch(comments[line]):
            break
        line += 1
    return line


def _parse_title_marker(comment: str, is_boxed: bool) -> Marker | None:
    """Return the marker for a comment that is a title, with its lines not yet set, or else None.

    A title either has bars at both ends, as in `# ── Title ──`, or `is_boxed` between two `# -----` lines.
    """
    text_between_bars = _text_between_bars(comment)
    if WORD_CHARACTER.search(text_between_bars):
        return Marker.named_after_title(NO_LINES, text_between_bars)
    if not is_boxed:
        return None
    title = _without_decoration(comment)
    return Marker.named_after_title(NO_LINES, title) if title else None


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
