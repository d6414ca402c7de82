"""The comments that divide a script into blocks."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from site_gen.read.docstring import unwrap

BAR = r"[-=─━═—–#*~_]"
RULE = re.compile(rf"#\s*(?:{BAR}{{3,}}|%{{5,}})\s*#?")
CELL = re.compile(r"#\s*%{2,4}(?:\s+(?P<spaced>.*))?|#%%(?P<tight>[^%\s].*)")  # but not `# %%time`
CELL_OPTIONS = re.compile(r"\b(?:tags|id|colab|outputId|jupyter|slideshow|pycharm|editable|collapsed)=.*")
MARKDOWN = re.compile(r"\[(?:markdown|md|raw)\]")
TAGGED = re.compile(rf"#\s*{BAR}*\s*\[(?P<tag>[^\]]+)\]:?(?P<words>.*)")
USUAL_TAG = re.compile(r"[BP](?:-\w|\d)[\w./,+ –-]*")
TITLED = re.compile(rf"#\s*{BAR}{{2,}}\s*(?P<title>.*?\w.*?)\s*{BAR}{{2,}}\s*#?")


@dataclass(frozen=True)
class Marker:
    name: str | None
    words: str
    markdown: bool = False
    lines: range = range(0)  # the comment and its box


Reader = Callable[[str, bool], Marker | None]


def find_markers(comments: Mapping[int, str], listed_tags: Collection[str]) -> list[Marker]:
    """`comments` are those in column 0 between top-level statements, by line."""
    return list(_scan(comments, partial(_cell_or_tag, listed_tags))) or list(_scan(comments, _title))


def _scan(comments: Mapping[int, str], read: Reader) -> Iterator[Marker]:
    def is_rule(line: int) -> bool:
        return bool(RULE.fullmatch(comments.get(line, "")))

    taken = 0  # the last line of the marker before
    for line, comment in comments.items():
        if line <= taken or is_rule(line):
            continue
        opened = is_rule(line - 1) and line - 1 > taken
        end = line + 1
        while opened and end in comments and not is_rule(end) and not CELL.fullmatch(comments[end]):
            end += 1
        if marker := read(comment, opened and is_rule(end)):
            taken = end if is_rule(end) and not marker.markdown else line
            more = [_bare(comments[inner]) for inner in range(line + 1, taken)]
            words = unwrap("\n".join([marker.words, *more]))
            yield replace(marker, words=words, lines=range(line - opened, taken + 1))


def _cell_or_tag(listed_tags: Collection[str], comment: str, boxed: bool) -> Marker | None:
    if cell := CELL.fullmatch(comment):
        title = CELL_OPTIONS.sub("", cell["spaced"] or cell["tight"] or "")
        words = _bare(MARKDOWN.sub("", title))
        tagged = _cell_or_tag(listed_tags, f"# {words}", boxed) if words.startswith("[") else None
        return tagged or Marker(words or None, words, markdown=bool(MARKDOWN.search(title)))
    match = TAGGED.fullmatch(comment)
    if match and (match["tag"] in listed_tags or USUAL_TAG.fullmatch(match["tag"])):
        return Marker(match["tag"], _bare(match["words"]))
    return None


def _title(comment: str, boxed: bool) -> Marker | None:
    match = TITLED.fullmatch(comment)
    title = match["title"] if match else _bare(comment) if boxed else None
    return Marker(title, title) if title else None


def _bare(comment: str) -> str:
    """A comment's words, without the # and any bars at either end."""
    return re.sub(rf"^[#\s]*(?:{BAR}+\s+|{BAR}+$)?|\s+{BAR}{{2,}}\s*#?$", "", comment).strip()
