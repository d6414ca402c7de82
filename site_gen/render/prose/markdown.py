"""Prose as Markdown that other programs can read: as typed, with our additions resolved."""

import re
from collections.abc import Mapping
from functools import lru_cache

from site_gen import addresses
from site_gen.read.prose.captions import is_table
from site_gen.read.prose.parsed import InlineReference, Prose
from site_gen.read.prose.syntax import LINK
from site_gen.render.prose.text import ProseText
from site_gen.render.results.artifacts import Artifact

MARKUP = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#|\w+;)|^[-+](?= )|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )")


Edit = tuple[int, int, str]  # A span of the typed text, and what takes its place.


def as_markdown(prose: Prose | None, text: ProseText, marks: Mapping[int, str] = {}) -> str:
    """Return prose as Markdown, with its links and quoted values resolved.

    Links are relative to `terms/`, and citations stay in Pandoc's syntax. `marks` has the Markdown to put
    after each claim, keyed by the `id()` of its token.
    """
    if not prose:
        return ""
    text = text.of(prose)
    edits = []
    for reference in prose.inline_references:
        start, end, token = reference.start, reference.end, reference.token
        if start == end:
            continue  # We could not find where the reference was typed.
        if token.type == "claim":
            closing = prose.text.rindex(']{check="', start, end)
            edits.append((start, start + len("["), ""))
            edits.append((closing, end, marks.get(id(token), "")))
        elif token.type == "image" and is_table(token):
            edits += _table_edits(reference, prose, text)
        elif token.type not in ("citations", "mention", "label", "foreign"):
            edits.append((start, end, _resolved(reference, prose, text)))
    edits += _caption_edits(prose, text)
    parts, cursor = [], 0
    for start, end, replacement in sorted(edits):
        overlaps_earlier_edit = start < cursor
        if not overlaps_earlier_edit:
            parts += [prose.text[cursor:start], replacement]
            cursor = end
    return "".join([*parts, prose.text[cursor:]]).strip()


def _table_edits(image: InlineReference, prose: Prose, text: ProseText) -> list[Edit]:
    """Return the edits that turn `![Caption](file.csv)` into a table, with `: Caption` below it."""
    file = text.table_file(image.token)
    start = prose.text.rindex("![", 0, image.start)
    line_start = prose.text.rfind("\n", 0, start) + 1
    prefix = prose.text[line_start:start]
    new_line = "\n" + re.sub(r"[^>\s]", " ", prefix)  # The table may stand in a box or a list.
    table = link = ""
    if file:
        table = new_line.join(_pipe_table(file))
        link = f" ([{escaped_for_markdown(str(file.name))}]({text.links.url(file.address)})) "
    caption_start = start + len("![")
    caption_end = prose.text.rindex("](", start, image.start)
    end = prose.text.index(")", image.end) + 1
    return [(start, caption_start, f"{table}{new_line}{new_line}: "), (caption_end, end, link)]


def _pipe_table(file: Artifact) -> list[str]:
    """Return the lines of a CSV file as a Markdown table."""
    table = file.entry_table
    rules = ["--:" if side == "right" else "---" for side in table.alignments]
    header = table.header or [""] * len(rules)
    rows = [list(map(escaped_for_markdown, header)), rules]
    for row in table.rows:
        rows.append(list(map(escaped_for_markdown, row)))
    return [f"| {' | '.join(row)} |" for row in rows]


def _caption_edits(prose: Prose, text: ProseText) -> list[Edit]:
    """Return the edits that put the number of each figure and table beside its label."""
    edits = []
    for label in prose.find("label"):
        name = text.numbered_name(label.token.meta["numbered"])
        # The label of a picture has to follow it directly, so there the number comes after the label.
        is_after_picture = prose.text[: label.start].endswith(")") and label.token.meta["label"][:3] == "fig"
        if is_after_picture:
            edits.append((label.end, label.end, f" ({name})"))
        else:
            edits.append((label.start, label.start, f"({name}) "))
    return edits


def label_as_markdown(label: Prose, text: ProseText) -> str:
    """Return a name as Markdown, with everything but its math escaped."""
    parts, cursor = [], 0
    for formula in label.find("math"):
        parts += [escaped_for_markdown(label.text[cursor : formula.start]), _resolved(formula, label, text)]
        cursor = formula.end
    return "".join([*parts, escaped_for_markdown(label.text[cursor:])])


@lru_cache(maxsize=20_000)  # A name is escaped for each link to its entry.
def escaped_for_markdown(words: str) -> str:
    """Return text as one line, with Markdown's special characters escaped."""
    return MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", words))


def escaped_for_jupyter(words: str) -> str:
    """Return text escaped for a notebook's Markdown cell.

    Dollar signs go into spans, because Jupyter looks for math before it reads backslashes.
    """
    words = words.replace("&", "&amp;").replace("<", "&lt;").replace("[", "&#91;")
    return re.sub(r"([\\`*_#|~]|^[-+>])", r"\\\1", words).replace("$", "<span>$</span>")


def _resolved(reference: InlineReference, prose: Prose, text: ProseText) -> str:
    """Return the Markdown that replaces one inline reference.

    For an image or ordinary link, that is the URL.
    """
    token, typed = reference.token, prose.text[reference.start : reference.end]
    if token.type == "math":
        return text.evidence.in_tex(typed)
    if token.type == "cross_reference":
        numbered = token.meta["numbered"]
        return f"[{text.numbered_name(numbered)}](#{numbered.label})"
    if token.type == "image":
        return text.links.url(text.links.picture(reference))
    if token.type == "link_open":
        return text.links.href(str(token.attrs["href"]), prose) or "#"
    if token.type == "term" and (link := LINK.match(token.markup)):
        key = text.dictionary.names[token.content]
        if text.shows_name(token):
            words = label_as_markdown(text.dictionary.entry(key).name, text)
        else:
            words = text.evidence.in_text(link["words"] or token.content, escaped_for_markdown)
        if key in text.dictionary.drafts:
            return words
        return f"[{words}]({text.links.url(addresses.markdown(key))})"
    return text.evidence.in_text(typed, escaped_for_markdown)
