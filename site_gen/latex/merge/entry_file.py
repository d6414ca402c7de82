"""An entry as the YAML that a person would write, and the fields of such a file."""

import re
import textwrap

import yaml

from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.merge.items import Item, yaml_items
from site_gen.problems import Place, Problems
from site_gen.read.yaml import loader

WIDTH = 100
LEFTOVER = re.compile(r"^(# [^\s=]+)=\{.*\}\n", re.M)


def entry_yaml(entry: ImportedEntry) -> str:
    comments = (
        f"# {name}={{{' '.join(_printable(tex).split())}}}\n" for name, tex in entry.leftovers.items()
    )
    return "".join(
        [
            field("name", entry.name),
            field("plural", entry.plural),
            field("synonyms", entry.synonyms),
            field("sort", entry.sort),
            field("topic", entry.topic),
            block("abstract", entry.abstract) if entry.abstract else "",
            block("description", entry.description),
            field("see_also", entry.see_also),
            *comments,
        ]
    )


def field(name: str, value: str | list[str]) -> str:
    """Return one field as YAML, or an empty string if its value is empty."""
    if not value:
        return ""
    typed = _printable(value) if isinstance(value, str) else list(map(_printable, value))
    flow = False if isinstance(value, str) else None
    return yaml.safe_dump({name: typed}, default_flow_style=flow, allow_unicode=True, width=WIDTH - 12)


def block(name: str, text: str) -> str:
    """Return one field as a YAML literal block.

    PyYAML is not used, because it switches to quotes for a tab or a rare character, which makes TeX hard to
    read.
    """
    return f"{name}: |\n{textwrap.indent(_printable(text).strip(), '  ')}\n"


def fields_of(path: str, text: str) -> dict[str, Item]:
    """Return the fields of an entry's YAML, keyed by name.

    Comments that hold leftover LaTeX fields count too.
    """
    data, lines = loader.load(path, text), text.split("\n")
    if not isinstance(data, dict) or not all(
        "".join(lines[n.place.line - 1 :][:1]).startswith(n.typed) for n in data
    ):
        raise Problems.at(Place(path), "an import can update this file only if each field starts a line")
    items = yaml_items(text, [name.place.line for name in data], list(data.values()))
    fields = dict(zip(map(str, data), items, strict=True))
    comments = (c for c in LEFTOVER.finditer(text) if not any(i.start < c.start() < i.end for i in items))
    return fields | {comment[1]: Item(comment[0], comment[0], comment.start()) for comment in comments}


def _printable(text: str) -> str:
    """Return text without the control characters that YAML rejects, and with only newlines as line ends."""
    return yaml.reader.Reader.NON_PRINTABLE.sub("", "\n".join(text.splitlines()))
