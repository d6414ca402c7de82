"""An entry as the YAML that a person would write."""

import textwrap

import yaml

from site_gen.latex.entries import Entry

WIDTH = 100


def entry_yaml(entry: Entry) -> str:
    before: dict[str, str | list[str]] = {
        "name": entry.name,
        "plural": entry.plural,
        "synonyms": entry.synonyms,
        "topic": entry.topic,
    }
    # PyYAML gives up block text for a tab or a rare character, and its quotes would garble TeX.
    description = textwrap.indent(_printable(entry.description).strip(), "  ")
    comments = (
        f"# {name}={{{' '.join(_printable(tex).split())}}}\n" for name, tex in entry.leftovers.items()
    )
    return "".join(
        [
            *(_field(name, value) for name, value in before.items() if value),
            f"description: |\n{description}\n",
            _field("see_also", entry.see_also) if entry.see_also else "",
            *comments,
        ]
    )


def _field(name: str, value: str | list[str]) -> str:
    typed = _printable(value) if isinstance(value, str) else list(map(_printable, value))
    flow = False if isinstance(value, str) else None
    return yaml.safe_dump({name: typed}, default_flow_style=flow, allow_unicode=True, width=WIDTH - 12)


def _printable(text: str) -> str:
    """YAML refuses control characters, and takes a few others for the end of a line."""
    return yaml.reader.Reader.NON_PRINTABLE.sub("", "\n".join(text.splitlines()))
