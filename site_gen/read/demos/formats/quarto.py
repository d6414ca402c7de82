"""Quarto's YAML: the `#|` lines that open a cell, and the front matter that has their defaults."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import yaml

Options = Mapping[str, Any]

OPTION_PREFIX = re.compile(r"#\s*+\| ?")  # This matches the `#| ` of `#| echo: false`.
COMMENT_PREFIX = re.compile("^# ?")  # This matches the `# ` of `# Some text`.
OPENING_TRIPLE_QUOTES = re.compile(r"""\A\s*+[rR]?(?:"{3}|'{3})""")  # This matches `r'''` at a text's start.
YAML_FIELD = re.compile(r"^ *+[\w-]++:", re.M)  # This matches the `echo:` of `echo: false`.
# This matches lines of YAML between a line `---` and a line `---` or `...`.
FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(?!\s*\n)(?P<yaml>(?:.*\n)*?)(?:---|\.\.\.)[ \t]*$", re.M)
TEXT_CELL_MARKER = re.compile(r"# ?%%.*\[(?:markdown|md|raw)\]")  # This matches `# %% [markdown]`.
# Each of these options stands for a tag while it is switched off.
TAGS_WHEN_FALSE = {
    "eval": "skip-execution",
    "include": "remove-cell",
    "echo": "remove-input",
    "output": "remove-output",
}
TAGS_WHEN_TRUE = {"code-fold": "hide-input", "error": "raises-exception"}
OPTIONS_WITH_DEFAULTS = [*TAGS_WHEN_FALSE, *TAGS_WHEN_TRUE]
# This matches a field of front matter that affects all cells, such as `execute:` or `echo:`.
DEFAULTS_FIELD = re.compile(rf"^ *+(?:execute|{'|'.join(OPTIONS_WITH_DEFAULTS)}):", re.M)


class OptionsError(Exception):
    """Options that cannot be read. To go on without them could publish what they hide."""

    def __init__(self, description: str, line: int = 1) -> None:
        """`description` says which options are meant, and opens the message."""
        advice = "write each as 'name: value', and quote a value that has a colon"
        super().__init__(f"{description} are not valid YAML; {advice}")
        self.line = line


class LeadingOptions(NamedTuple):
    """The options with which a cell or a text opens."""

    options: Options
    line_count: int  # The number of lines up to the end of the options.


def cell_options(lines: Iterable[str], error_line: int = 1) -> LeadingOptions:
    """Return the options in the `#|` lines that open a cell, and the number of lines up to the last of them.

    Lines such as `#| export`, with no option, are comments. Invalid YAML raises an `OptionsError`, which is
    placed at `error_line`.
    """
    yaml_lines = _leading_yaml_lines(lines)
    source = "\n".join(yaml_lines)
    if not YAML_FIELD.search(source):
        return LeadingOptions({}, line_count=0)
    options = _parse_mapping(source)
    if options is None:
        raise OptionsError(description="the options in this cell's '#|' lines", line=error_line)
    return LeadingOptions(options, line_count=len(yaml_lines))


def _leading_yaml_lines(lines: Iterable[str]) -> list[str]:
    """Return the YAML in the `#|` lines that open a cell: `#| echo: false` gives "echo: false".

    Each blank line above the options gives "", so that the result is as long as the lines that were read.
    """
    yaml_lines: list[str] = []
    for line in lines:
        prefix = OPTION_PREFIX.match(line)
        if prefix:
            yaml_lines.append(line[prefix.end() :])
        elif line.strip():
            break  # Code ends the options.
        elif any(yaml_lines):
            break  # A blank line ends the options once they have begun.
        else:
            yaml_lines.append("")
    return yaml_lines


def front_matter(text: str) -> LeadingOptions:
    """Return the fields between the `---` lines that open a text, and the number of lines up to their end.

    Raise `OptionsError` if they are invalid YAML that seems to set options for all cells.
    """
    match = FRONT_MATTER.match(text)
    if not match:
        return LeadingOptions({}, line_count=0)
    fields = _parse_mapping(match["yaml"])
    if fields is not None:
        return LeadingOptions(fields, line_count=match.group().count("\n") + 1)

    seems_to_set_options = DEFAULTS_FIELD.search(match["yaml"])
    if seems_to_set_options:
        raise OptionsError(description="the options between the '---' lines")
    # The text is no front matter, but prose between two `---` lines, which Markdown draws as rules.
    return LeadingOptions({}, line_count=0)


def script_front_matter(lines: list[str], header: range) -> Options:
    """Return a script's front matter, from Jupytext's header and from a text cell above all code.

    `header` has the line numbers of that header, and is empty if there is none. The cell's fields win.
    """
    header_text = comment_text(lines[number - 1] for number in header)
    header_fields = front_matter(header_text).options
    return {**header_fields, **_front_matter_in_first_text_cell(lines)}


def _front_matter_in_first_text_cell(lines: list[str]) -> Options:
    """Return the front matter with which a script's first text cell opens, unless code comes before it."""
    for index, line in enumerate(lines):
        if TEXT_CELL_MARKER.match(line):
            # The text of such a cell is either in comments or in one string.
            text = comment_text(lines[index + 1 :])
            text = OPENING_TRIPLE_QUOTES.sub("", text)
            return front_matter(text).options
        is_code = bool(line.strip()) and not line.startswith("#")
        if is_code:
            break
    return {}


def cell_defaults(fields: Options) -> Options:
    """Return the options that front matter sets for every cell. Those for the format `html` win."""
    nested_sections = [field_at(fields, path) for path in ("execute", "format.html", "format.html.execute")]
    defaults = {}
    for section in (fields, *nested_sections):
        if not isinstance(section, dict):
            continue
        for name in OPTIONS_WITH_DEFAULTS:
            if name in section:
                defaults[name] = section[name]
    return defaults


def field_at(fields: Options, path: str) -> object:
    """Return the value at a path such as `format.html`, or None if there is none. "" gives all fields."""
    names = [name for name in path.split(".") if name]
    value: object = fields
    for name in names:
        if not isinstance(value, dict):
            return None
        value = value.get(name)
    return value


def tags_of(options: Options) -> list[str]:
    """Return the tags that a cell's options list or stand for: `echo: false` gives `remove-input`."""
    tags = [tag for name, tag in TAGS_WHEN_FALSE.items() if _is_false(options.get(name))]
    tags += [tag for name, tag in TAGS_WHEN_TRUE.items() if is_true(options.get(name))]

    tags_option = options.get("tags")
    if isinstance(tags_option, str):
        tags.append(tags_option)
    elif isinstance(tags_option, list):
        tags += [tag for tag in tags_option if isinstance(tag, str)]
    return tags


def is_true(value: object) -> bool:
    """Return whether a value is one of YAML's words for true. Options keep every scalar as a string."""
    return isinstance(value, str) and value.lower() in ("true", "yes", "on")


def _is_false(value: object) -> bool:
    """Return whether a value is one of YAML's words for false. Options keep every scalar as a string."""
    return isinstance(value, str) and value.lower() in ("false", "no", "off")


def comment_text(lines: Iterable[str]) -> str:
    """Return lines as one text, without the `# ` that starts each."""
    return "\n".join(COMMENT_PREFIX.sub("", line) for line in lines)


def _parse_mapping(source: str) -> Options | None:
    """Return the mapping that some YAML holds, with every scalar as a string, or None if it holds none."""
    try:
        data = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return data if isinstance(data, dict) else None
