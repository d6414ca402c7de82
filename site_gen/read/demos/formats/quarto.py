"""Quarto's YAML: the `#|` lines that open a cell, and the front matter that has their defaults."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

Options = Mapping[str, Any]

OPTION_PREFIX = re.compile(r"#\s*+\| ?")
FIELD = re.compile(r"^ *+[\w-]++:", re.M)
FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(?!\s*\n)(?P<yaml>(?:.*\n)*?)(?:---|\.\.\.)[ \t]*$", re.M)
TEXT_MARKER = re.compile(r"# ?%%.*\[(?:markdown|md|raw)\]")
# Each of these options stands for a tag while it is switched off.
TAGS_WHEN_FALSE = {
    "eval": "skip-execution",
    "include": "remove-cell",
    "echo": "remove-input",
    "output": "remove-output",
}
TAGS_WHEN_TRUE = {"code-fold": "hide-input", "error": "raises-exception"}
DEFAULTABLE = [*TAGS_WHEN_FALSE, *TAGS_WHEN_TRUE]
SETS_DEFAULTS = re.compile(rf"^ *+(?:execute|{'|'.join(DEFAULTABLE)}):", re.M)


class OptionsError(Exception):
    """Options that cannot be read. To go on without them could publish what they hide."""

    def __init__(self, what: str, line: int = 1) -> None:
        super().__init__(
            f"{what} are not valid YAML; write each as 'name: value', and quote a value that has a colon"
        )
        self.line = line


def cell_options(lines: Iterable[str], line: int = 1) -> tuple[Options, int]:
    """Return the options that open a cell, and the number of lines up to the last of them.

    Raises `OptionsError` with the given `line`. Lines such as `#| export`, with no option, are comments.
    """
    yaml_lines: list[str] = []
    for text in lines:
        if prefix := OPTION_PREFIX.match(text):
            yaml_lines.append(text[prefix.end() :])
        elif text.strip() or any(yaml_lines):  # Code ends the options, and so does a blank line below them.
            break
        else:
            yaml_lines.append("")
    source = "\n".join(yaml_lines)
    if not FIELD.search(source):
        return {}, 0
    options = _mapping(source)
    if options is None:
        raise OptionsError("the options in this cell's '#|' lines", line)
    return options, len(yaml_lines)


def front_matter(text: str) -> tuple[Options, int]:
    """Return the fields between the `---` lines that open a text, and the number of lines up to their end."""
    found = FRONT_MATTER.match(text)
    if not found:
        return {}, 0
    fields = _mapping(found["yaml"])
    if fields is not None:
        return fields, found[0].count("\n") + 1
    if SETS_DEFAULTS.search(found["yaml"]):
        raise OptionsError("the options between the '---' lines")
    return {}, 0  # In Markdown, these are two rules with prose between them.


def script_front_matter(lines: list[str], header: range) -> Options:
    """Return the front matter of a script, from the lines of Jupytext's `header` and from the first cell."""
    in_header, _ = front_matter(_uncommented(lines[number - 1] for number in header))
    in_first_cell: Options = {}
    for index, line in enumerate(lines):
        if TEXT_MARKER.match(line):
            cell = _uncommented(lines[index + 1 :])
            in_first_cell, _ = front_matter(re.sub(r"""\A\s*+[rR]?(?:"{3}|'{3})""", "", cell))
            break
        if line.strip() and not line.startswith("#"):
            break
    return {**in_header, **in_first_cell}


def cell_defaults(fields: Options) -> Options:
    """Return the options that front matter sets for every cell. Those for the format `html` win."""
    defaults = {}
    for path in ("", "execute", "format.html", "format.html.execute"):
        section = field_at(fields, path)
        if isinstance(section, dict):
            defaults.update({name: section[name] for name in DEFAULTABLE if name in section})
    return defaults


def field_at(fields: Options, path: str) -> object:
    """Return the value at a path such as `format.html`, or None if there is none."""
    value: object = fields
    for name in filter(None, path.split(".")):
        if not isinstance(value, dict):
            return None
        value = value.get(name)
    return value


def tags_of(options: Options) -> list[str]:
    """Return the tags that a cell's options list or stand for."""
    tags = [tag for name, tag in TAGS_WHEN_FALSE.items() if _is_false(options.get(name))]
    tags += [tag for name, tag in TAGS_WHEN_TRUE.items() if is_true(options.get(name))]
    listed = options.get("tags")
    if not isinstance(listed, list):
        listed = [listed]
    return tags + [tag for tag in listed if isinstance(tag, str)]


def is_true(value: object) -> bool:
    return isinstance(value, str) and value.lower() in ("true", "yes", "on")


def _is_false(value: object) -> bool:
    return isinstance(value, str) and value.lower() in ("false", "no", "off")


def _uncommented(lines: Iterable[str]) -> str:
    return "\n".join(re.sub("^# ?", "", line) for line in lines)


def _mapping(source: str) -> Options | None:
    """Return the mapping that some YAML holds, with every scalar as a string, or None if it holds none."""
    try:
        data = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return data if isinstance(data, dict) else None
