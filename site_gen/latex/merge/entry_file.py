"""An entry as the YAML that a person would write, and the fields of such a file."""

import re
import textwrap

import yaml

from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.merge.items import Item, yaml_items
from site_gen.problems import Place, Problems
from site_gen.read.yaml import loader
from site_gen.read.yaml.text import Text

WIDTH = 100
LEFTOVER = re.compile(r"^(# [^\s=]+)=\{.*\}\n", re.M)


def entry_yaml(entry: ImportedEntry) -> str:
    """Return the text of an entry's file, which ends with a comment for each leftover LaTeX field."""
    comments = []
    for name, tex in entry.leftovers.items():
        one_line = " ".join(_printable(tex).split())
        comments.append(f"# {name}={{{one_line}}}\n")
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
    if isinstance(value, str):
        return yaml.safe_dump({name: _printable(value)}, allow_unicode=True, width=WIDTH - 12)
    items = [_printable(item) for item in value]
    return yaml.safe_dump({name: items}, default_flow_style=None, allow_unicode=True, width=WIDTH - 12)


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
    data = loader.load(path, text)
    lines = text.split("\n")
    if not isinstance(data, dict) or not all(_starts_a_line(name, lines) for name in data):
        raise Problems.at(Place(path), "an import can update this file only if each field starts a line")
    items = yaml_items(text, [name.place.line for name in data], list(data.values()))
    fields = dict(zip(map(str, data), items, strict=True))
    for comment in LEFTOVER.finditer(text):
        is_inside_a_field = any(item.start < comment.start() < item.end for item in items)
        if not is_inside_a_field:
            fields[comment[1]] = Item(text=comment[0], value=comment[0], start=comment.start())
    return fields


def _starts_a_line(name: Text, lines: list[str]) -> bool:
    index = name.place.line - 1
    line = lines[index] if index < len(lines) else ""
    return line.startswith(name.typed)


def _printable(text: str) -> str:
    """Return text without the control characters that YAML rejects, and with only newlines as line ends."""
    return yaml.reader.Reader.NON_PRINTABLE.sub("", "\n".join(text.splitlines()))
