"""The fields of the files for entries, learning paths and symbols."""

import json
from contextlib import suppress
from typing import TypeVar

from site_gen.problems import Place, Problems
from site_gen.read.yaml import loader
from site_gen.read.yaml.fields import (
    AMOUNT,
    WORDS,
    FieldType,
    Spec,
    flag,
    one_of,
    optional,
    or_shorthand,
    required,
    several,
)
from site_gen.read.yaml.text import Text


def _path(value: loader.Data, name: Text) -> Text:
    """Return the value if it is text that can be a path, or raise `Problems`."""
    path = WORDS.read(value, name)
    if "\0" in path:
        raise Problems.at(path.place, f"a path in '{name}' holds a NUL character; delete it")
    return path


PATH = FieldType(_path, WORDS.schema)


class ClaimSpec(Spec):
    text = required(WORDS, "The statement, in Markdown.")
    check = required(WORDS, "Whole words from the name of exactly one check of this entry's demos.")


class DemoSpec(Spec):
    """An item of an entry's `demos`: a script and its options."""

    script = required(PATH, "The path of a script or notebook below demos/.")
    title = optional(WORDS, "The heading of the demo's page.")
    inputs = several(PATH, "Files that the script reads or imports, relative to it; globs work.")
    packages = several(WORDS, "Packages that it needs, beside numpy and Matplotlib.")
    style = optional(one_of("script", "notebook"), "Whether it behaves as under Python or Jupyter.")
    reads = several(PATH, "Paths outside the dictionary that it may read. They are not published.")
    outputs = several(PATH, "The written files that the site offers; globs work.")
    network = flag("Whether the demo may open connections.")
    varies = several(WORDS, "Names of blocks whose output may differ from run to run.")
    timeout = optional(AMOUNT, "Seconds that the demo may run.")
    memory_gib = optional(AMOUNT, "Memory that the demo and its children may use.")
    output_mb = optional(AMOUNT, "How much the demo may print.")
    files_mb = optional(AMOUNT, "How much the demo may write, and how large its inputs may be.")

    @property
    def options(self) -> dict[str, object]:
        """The value of every field but `script`, keyed by name."""
        return {name: getattr(self, name) for name in self.fields if name != "script"}


LISTED_DEMO = or_shorthand(DemoSpec.kind(), "script")


class TextSpec(Spec):
    """The fields that an entry shares with its translations."""

    name = required(WORDS, "The term, as it reads in the middle of a sentence.")
    description = required(WORDS, "Markdown with $math$, [[links]], [@citations] and demo values.")
    plural = optional(WORDS, "The plural, by which others can link here.")
    synonyms = several(WORDS, "Other names, for links, the index and search.")
    sort = optional(WORDS, "Plain text by which the indexes sort the entry, in place of its name.")
    topic = optional(WORDS, "The heading in the index by topic.")
    abstract = optional(WORDS, "One sentence that defines the term.")
    see_also = several(WORDS, "Keys or names of related entries.")
    claims = several(ClaimSpec.kind(), "Statements, each tied to a check.")
    draft = flag("Whether only `site-gen serve` shows the entry.")


class EntrySpec(TextSpec):
    demos = several(LISTED_DEMO, "Files below demos/. The default is <key>.py or <key>.ipynb.")
    former_keys = several(WORDS, "Earlier keys, whose addresses lead here.")


class TranslationSpec(TextSpec):
    """A translated entry, which takes from its original what it leaves out."""

    name = optional(WORDS)  # type: ignore[assignment]
    description = optional(WORDS)  # type: ignore[assignment]


class PathSpec(Spec):
    """The fields of a learning path."""

    title = required(WORDS)
    introduction = optional(WORDS)
    terms = several(WORDS, is_required=True)


class TranslatedPathSpec(PathSpec):
    terms = several(WORDS)


class SymbolSpec(Spec):
    symbol = required(WORDS)
    meaning = required(WORDS)


class SymbolTopicSpec(Spec):
    topic = optional(WORDS)
    symbols = several(SymbolSpec.kind(), is_required=True)


AnySpec = TypeVar("AnySpec", bound=Spec)


def parse(spec: type[AnySpec], path: str, source: str) -> AnySpec:
    """Return a YAML file's fields, validated against `spec`, or raise `Problems`."""
    return spec.read(loader.load(path, source), Place(path))


def is_draft(path: str, source: str) -> bool:
    """Return whether an entry's file marks it as a draft. No other field is validated."""
    with suppress(Problems):
        if isinstance(data := loader.load(path, source), dict):
            fields = {name: value for name, value in data.items() if name == "draft"}
            return TranslationSpec.read(fields, Place(path)).draft
    return False


def entry_schema() -> str:
    """Return the JSON Schema of an entry's file, for editors."""
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "description": "An entry of a site-gen dictionary.",
    }
    return json.dumps(schema | EntrySpec.kind().schema, indent=2, ensure_ascii=False) + "\n"
