"""Our own markers, which work in every format: `# %% Title`, `# [B-fit]` and `# ── Title ──`."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from site_gen.read.demos.docstring import unwrap
from site_gen.read.demos.formats.blocks import Marker
from site_gen.read.demos.formats.tags import Tags

BAR = r"[-=─━═—–#*~_]"
RULE = re.compile(rf"#\s*+(?:{BAR}{{3,}}+|%{{5,}}+)\s*#?")
# The magic `# %%time` is no marker.
CELL = re.compile(r"#\s*%{2,4}(?:\s+(?P<spaced>.*))?|#%%(?P<tight>[^%\s].*)")
# Metadata may follow a cell's title. Since a title may say "with k=3", only the usual keys count.
METADATA = re.compile(
    r"(?<!\S)(?:(?:tags|id|colab(?:_type)?|outputId|cellView|executionInfo|ExecuteTime|execution|jupyter"
    r"|slideshow|pycharm|vscode|editable|deletable|collapsed|scrolled|trusted|hidden|heading_collapsed"
    r"|hide_input|nbgrader|papermill|raw_mimetype|run_control|lines_to_next_cell|_uuid|_cell_guid)="
    r'|alt="|\{"|\{\}).*'
)
TEXT_CELL = re.compile(r"\[(?:markdown|md|raw)\]")
TAGGED = re.compile(rf"#\s*+{BAR}*+\s*+\[(?P<tag>[^\]]+)\]:?(?P<words>.*)")
USUAL_TAG = re.compile(r"[BP](?:-\w|\d)[\w./,+ –-]*")
OPENING_BARS = re.compile(rf"[#\s]*+(?:{BAR}++(?:\s+|$))?")
# The next two patterns match a reversed line, since a search for its end would take quadratic time.
CLOSING_BARS = re.compile(rf"#?\s*+{BAR}{{2,}}+\s+")
TITLE_END = re.compile(rf"#?\s*+{BAR}{{2,}}+")
TITLE_START = re.compile(rf"#\s*+{BAR}{{2,}}+")

MarkerParser = Callable[[str, bool], Marker | None]


def cells_and_tags(comments: Mapping[int, str], listed_tags: Collection[str]) -> list[Marker]:
    """Return the `# %%` and `# [tag]` markers. `listed_tags` are the tags that the docstring lists."""

    def cell_or_tag(comment: str, _is_boxed: bool) -> Marker | None:
        return cell(comment, listed_tags) or tag(comment, listed_tags)

    return list(_scan(comments, cell_or_tag))


def titles(comments: Mapping[int, str]) -> list[Marker]:
    """Return the markers of the form `# ── Title ──`, and titles in a box of rules."""
    return list(_scan(comments, _title))


def cell(comment: str, listed_tags: Collection[str] = ()) -> Marker | None:
    """Return the marker for a `# %%` comment, with its lines not yet set, or None for another comment."""
    if not (match := CELL.fullmatch(comment)):
        return None
    title = match["spaced"] or match["tight"] or ""
    words = _bare(TEXT_CELL.sub("", METADATA.sub("", title)))
    marker = tag(f"# {words}", listed_tags) or Marker(range(0), words or None, words)
    return replace(marker, tags=Tags.in_marker(title))


def tag(comment: str, listed_tags: Collection[str] = ()) -> Marker | None:
    """Return the marker for a `# [tag]` comment if the tag is listed or is like `B-fit` or `P3`."""
    match = TAGGED.fullmatch(comment)
    if match and (match["tag"] in listed_tags or USUAL_TAG.fullmatch(match["tag"])):
        return Marker(range(0), match["tag"], _bare(match["words"]), is_tag=True)
    return None


def _scan(comments: Mapping[int, str], read: MarkerParser) -> Iterator[Marker]:
    """Yield each marker that `read` recognizes among the comments, with its lines set.

    A marker may stand in a box of rules, where its words can go on over several lines.
    """

    def is_rule(line: int) -> bool:
        return bool(RULE.fullmatch(comments.get(line, "")))

    taken = 0  # The marker before ends in this line.
    for line, comment in comments.items():
        if line <= taken or is_rule(line):
            continue
        opens_box = is_rule(line - 1) and line - 1 > taken
        end = line + 1
        while opens_box and end in comments and not is_rule(end) and not CELL.fullmatch(comments[end]):
            end += 1
        is_boxed = opens_box and is_rule(end)
        if marker := read(comment, is_boxed):
            first = line - 1 if opens_box else line
            taken = end if is_rule(end) else line
            further_lines = [_bare(comments[inner]) for inner in range(line + 1, taken)]
            words = unwrap("\n".join([marker.words, *further_lines]))
            yield replace(marker, words=words, lines=range(first, taken + 1))


def _title(comment: str, boxed: bool) -> Marker | None:
    """Return the marker for a comment with bars at both ends, or one that is `boxed` by rules, or None."""
    start = TITLE_START.match(comment)
    # The line is reversed, since a search for bars at its end would take quadratic time.
    end = TITLE_END.match(comment[::-1])
    title = comment[start.end() : -end.end()].strip() if start and end else ""
    if not re.search(r"\w", title):
        title = _bare(comment) if boxed else ""
    return Marker(range(0), title, title) if title else None


def _bare(comment: str) -> str:
    """Return a comment's words, without the # and any bars at either end."""
    opening = OPENING_BARS.match(comment)
    # The line is reversed, since a search for bars at its end would take quadratic time.
    closing = CLOSING_BARS.match(comment[::-1])
    start = opening.end() if opening else 0
    end = -closing.end() if closing else None
    return comment[start:end].strip()
