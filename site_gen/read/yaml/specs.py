"""The fields of the files for entries, learning paths and symbols."""

import json
from typing import TypeVar

from site_gen.problems import Place, Problems
from site_gen.read.yaml import loader
from site_gen.read.yaml.fields import (
    POSITIVE_NUMBER,
    TEXT,
    FieldType,
    Spec,
    flag,
    list_of,
    one_of,
    optional,
    required,
    with_shorthand,
)
from site_gen.read.yaml.text import Data, Text


def _read_path(value: Data, name: Text) -> Text:
    """Return the value if it is text that can be a path, or raise `Problems`."""
    path = TEXT.read(value, name)
    if "\0" in path:
        raise Problems.at(path.place, f"a path in '{name}' holds a NUL character; delete it")
    return path


PATH = FieldType(_read_path, TEXT.schema)


class ClaimSpec(Spec):
    """An item of an entry's `claims`."""

    text = required(TEXT, "The statement, in Markdown.")
    check = required(TEXT, "Whole words from the name of exactly one check of this entry's demos.")


class DemoSpec(Spec):
    """An item of an entry's `demos`: a script and its options."""

    script = required(PATH, "The path of a script or notebook below demos/.")
    title = optional(TEXT, "The heading of the demo's page.")
    inputs = list_of(PATH, "Files that the script reads or imports, relative to it; globs work.")
    packages = list_of(TEXT, "Packages that it needs, beside numpy and Matplotlib.")
    style = optional(one_of("script", "notebook"), "Whether it behaves as under Python or Jupyter.")
    reads = list_of(PATH, "Paths outside the dictionary that it may read. They are not published.")
    outputs = list_of(PATH, "The written files that the site offers; globs work.")
    network = flag("Whether the demo may open connections.")
    varies = list_of(TEXT, "Names of blocks whose output may differ from run to run.")
    timeout = optional(POSITIVE_NUMBER, "Seconds that the demo may run.")
    memory_gib = optional(POSITIVE_NUMBER, "Memory that the demo and its children may use.")
    output_mb = optional(POSITIVE_NUMBER, "How much the demo may print.")
    files_mb = optional(POSITIVE_NUMBER, "How much the demo may write, and how large its inputs may be.")

    @property
    def options(self) -> dict[str, object]:
        """The value of every field but `script`, keyed by name."""
        return {name: getattr(self, name) for name in self.fields if name != "script"}


LISTED_DEMO = with_shorthand(DemoSpec.field_type(), "script")


class TextSpec(Spec):
    """The fields that an entry shares with its translations."""

    name = required(TEXT, "The term, as it reads in the middle of a sentence.")
    description = required(TEXT, "Markdown with $math$, [[links]], [@citations] and demo values.")
    plural = optional(TEXT, "The plural, by which others can link here.")
    synonyms = list_of(TEXT, "Other names, for links, the index and search.")
    sort = optional(TEXT, "Plain text by which the indexes sort the entry, in place of its name.")
    topic = optional(TEXT, "The heading in the index by topic.")
    abstract = optional(TEXT, "One sentence that defines the term.")
    see_also = list_of(TEXT, "Keys or names of related entries.")
    claims = list_of(ClaimSpec.field_type(), "Statements, each tied to a check.")
    draft = flag("Whether only `site-gen serve` shows the entry.")


class EntrySpec(TextSpec):
    """The fields of an entry in the dictionary's original language."""

    demos = list_of(LISTED_DEMO, "Files below demos/. The default is <key>.py or <key>.ipynb.")
    former_keys = list_of(TEXT, "Earlier keys, whose addresses lead here.")


class TranslationSpec(TextSpec):
    """A translated entry, which takes from its original what it leaves out."""

    name = optional(TEXT)  # type: ignore[assignment]
    description = optional(TEXT)  # type: ignore[assignment]


class DraftOnlySpec(Spec):
    """An entry's field `draft`, for reading it without the others."""

    draft = flag("Whether the entry is a draft.")


class PathSpec(Spec):
    """The fields of a learning path."""

    title = required(TEXT)
    introduction = optional(TEXT)
    terms = list_of(TEXT, is_required=True)


class TranslatedPathSpec(PathSpec):
    terms = list_of(TEXT)


class SymbolSpec(Spec):
    symbol = required(TEXT)
    meaning = required(TEXT)


class SymbolTopicSpec(Spec):
    topic = optional(TEXT)
    symbols = list_of(SymbolSpec.field_type(), is_required=True)


AnySpec = TypeVar("AnySpec", bound=Spec)


def parse(spec_class: type[AnySpec], path: str, source: str) -> AnySpec:
    """Return a YAML file's fields, validated against `spec_class`, or raise `Problems`."""
    data = loader.load(path, source)
    return spec_class.read(data, Place(path))


def is_draft(path: str, source: str) -> bool:
    """Return whether an entry's file marks it as a draft. No other field is validated."""
    place = Place(path)
    field_name = Text.at(place, "draft")
    try:
        data = loader.load(path, source)
        if not isinstance(data, dict) or field_name not in data:
            return False
        # The value is still text, such as "yes", which the spec turns into a boolean.
        return DraftOnlySpec.read({field_name: data[field_name]}, place).draft
    except Problems:
        return False


def entry_schema() -> str:
    """Return the JSON Schema of an entry's file, for editors."""
    header = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "description": "An entry of a site-gen dictionary.",
    }
    schema = header | EntrySpec.field_type().schema
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
