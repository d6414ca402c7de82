"""An entry as the YAML that a person would write, and the fields of such a file."""

import re
import textwrap

import yaml

from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.merge.items import Item, yaml_items
from site_gen.problems import Place, Problems
from site_gen.read.yaml import loader
from site_gen.read.yaml.text import Text

FOLD_WIDTH = 88  # PyYAML breaks a line at the first space after this column.
# This matches a comment that holds a LaTeX field that entries do not have, such as "# user1={some text}".
UNKNOWN_FIELD_COMMENT = re.compile(r"^(?P<key># [^\s=]+)=\{.*\}\n", re.M)


def entry_yaml(entry: ImportedEntry) -> str:
    """Return the text of an entry's file, which ends with a comment for each unknown LaTeX field."""
    parts = [
        field_yaml("name", entry.name),
        field_yaml("plural", entry.plural),
        field_yaml("synonyms", entry.synonyms),
        field_yaml("sort", entry.sort),
        field_yaml("topic", entry.topic),
    ]
    if entry.abstract:
        parts.append(literal_block_yaml("abstract", entry.abstract))
    parts.append(literal_block_yaml("description", entry.description))
    parts.append(field_yaml("see_also", entry.see_also))

    for name, tex in entry.unknown_fields.items():
        one_line = " ".join(_without_control_characters(tex).split())
        parts.append(f"# {name}={{{one_line}}}\n")
    return "".join(parts)


def field_yaml(name: str, value: str | list[str]) -> str:
    """Return one field as YAML, such as `synonyms: [a, b]`, or an empty string if its value is empty."""
    if not value:
        return ""
    if isinstance(value, str):
        text = _without_control_characters(value)
        return yaml.safe_dump({name: text}, allow_unicode=True, width=FOLD_WIDTH)
    items = [_without_control_characters(item) for item in value]
    # With `default_flow_style=None`, PyYAML writes a list of strings in square brackets.
    return yaml.safe_dump({name: items}, default_flow_style=None, allow_unicode=True, width=FOLD_WIDTH)


def literal_block_yaml(name: str, text: str) -> str:
    """Return one field as a YAML literal block, which is `name: |` followed by the indented text.

    PyYAML is not used, because it switches to quotes for a tab or a rare character, which makes TeX hard to
    read.
    """
    clean_text = _without_control_characters(text).strip()
    indented_text = textwrap.indent(clean_text, "  ")
    return f"{name}: |\n{indented_text}\n"


def fields_of(path: str, text: str) -> dict[str, Item]:
    """Return the fields in the text of an entry's file, keyed by name. `path` is for error messages.

    An import writes a LaTeX field that entries do not have as a comment, such as `# user1={x}`. That comment
    counts as a field too, with the name "# user1".
    """
    data = loader.load(path, text)
    lines = text.split("\n")
    if not isinstance(data, dict) or not all(_starts_a_line(name, lines) for name in data):
        raise Problems.at(Place(path), "an import can update this file only if each field starts a line")

    field_names: list[Text] = list(data)  # The loader gives each string as a `Text`, which knows its line.
    first_lines = [name.place.line for name in field_names]
    items = yaml_items(text, first_lines, list(data.values()))
    fields = {str(name): item for name, item in zip(field_names, items, strict=True)}
    return fields | _unknown_field_comments(text, yaml_fields=items)


def _unknown_field_comments(text: str, yaml_fields: list[Item]) -> dict[str, Item]:
    """Return an item for each comment such as `# user1={x}` that lies outside the `yaml_fields` of a text."""
    comments = {}
    for match in UNKNOWN_FIELD_COMMENT.finditer(text):
        start = match.start()
        # A comment that comes after a field's name and before its end is already part of that field's text.
        is_inside_a_field = any(field.start < start < field.end for field in yaml_fields)
        if not is_inside_a_field:
            line = match.group()
            # A comment is not parsed, so the value that a merge compares is simply its text.
            comments[match["key"]] = Item(text=line, value=line, start=start)
    return comments


def _starts_a_line(field_name: Text, lines: list[str]) -> bool:
    """Return whether a field's name stands at the very start of its line among a file's `lines`."""
    line_number = field_name.place.line
    if line_number > len(lines):  # YAML also ends a line at rare characters such as U+2028.
        return False
    name_as_typed = field_name.typed
    return lines[line_number - 1].startswith(name_as_typed)


def _without_control_characters(text: str) -> str:
    """Return text without the control characters that YAML rejects, and with only newlines as line ends."""
    with_plain_line_ends = "\n".join(text.splitlines())
    return yaml.reader.Reader.NON_PRINTABLE.sub("", with_plain_line_ends)
