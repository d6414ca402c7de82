"""The file of an entry or of a learning path, and of a translation of either."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from site_gen.problems import Place, Problems
from site_gen.read import files
from site_gen.read.demos.demo import script_path
from site_gen.read.model import Claim, Entry, LearningPath
from site_gen.read.prose.parsed import Prose, label
from site_gen.read.yaml import specs
from site_gen.read.yaml.specs import (
    DemoSpec,
    EntrySpec,
    PathSpec,
    TextSpec,
    TranslatedPathSpec,
    TranslationSpec,
)
from site_gen.read.yaml.text import Text


@dataclass(frozen=True)
class EntryFile:
    """A parsed entry, with the details of its file that only reading needs."""

    entry: Entry
    listed: tuple[DemoSpec, ...] = ()  # The entry's demos, with their options.
    has_draft_line: bool = False


def parse_entry(path: str, source: str, default_script: str | None) -> EntryFile:
    """Return the entry in a YAML file. `default_script` is its demo if it has no `demos` field."""
    spec = specs.parse(EntrySpec, path, source)
    place = Place(path)
    for key in spec.former_keys:
        if not files.is_key(files.nfc(key)):
            message = f"'{key}' cannot have been a key, which holds letters, digits and _ + -"
            raise Problems.at(key.place, message)
    listed = spec.demos
    if default_script and "demos" not in spec.given:
        listed = (DemoSpec(script=Text.at(place, default_script)),)
    names = (files.nfc(PurePosixPath(script_path(demo.script, "")).stem) for demo in listed)
    demos = tuple(dict.fromkeys(names))
    entry = Entry(files.key_of(path), place, **_texts(spec), demos=demos, former_keys=spec.former_keys)
    return EntryFile(entry, listed)


def parse_translation(path: str, source: str, original: Entry | None) -> EntryFile:
    """Return the entry in a translation's file, which inherits omitted fields from `original`."""
    spec = specs.parse(TranslationSpec if original else TextSpec, path, source)
    place = Place(path)
    texts = _texts(spec)
    if not original:
        entry = Entry(files.key_of(path), place, **texts, demos=())
        return EntryFile(entry, has_draft_line="draft" in spec.given)
    # The original's other names and its abstract would be out of place beside translated words.
    superseded_by = {
        "plural": spec.name,
        "synonyms": spec.name,
        "sort": spec.name,
        "abstract": spec.description,
    }
    translated = {name: text for name, text in texts.items() if text or superseded_by.get(name)}
    entry = replace(original, place=place, **translated)
    if not spec.claims and (inline := {claim.check for claim in entry.claims if claim.is_inline}):
        # A claim that the translation makes in its text is not listed again in the original's words.
        still_listed = tuple(claim for claim in entry.listed_claims if claim.check not in inline)
        entry = replace(entry, listed_claims=still_listed)
    return EntryFile(entry)


def parse_path(path: str, source: str, original: LearningPath | None = None) -> LearningPath:
    """Return the learning path in a YAML file. A translation may inherit its terms from `original`."""
    spec = specs.parse(TranslatedPathSpec if original else PathSpec, path, source)
    introduction = Prose(spec.introduction) if spec.introduction else None
    terms = original.terms if original and not spec.terms else spec.terms
    return LearningPath(files.key_of(path), Place(path), label(spec.title), introduction, terms)


def _texts(spec: TextSpec) -> dict[str, Any]:
    """Return the keyword arguments of `Entry` for the fields that entries share with translations."""
    return {
        "name": spec.name and label(spec.name),
        "plural": spec.plural and label(spec.plural),
        "synonyms": tuple(map(label, spec.synonyms)),
        "sort": spec.sort,
        "topic": spec.topic and label(spec.topic),
        "abstract": spec.abstract and Prose(spec.abstract),
        "description": spec.description and Prose(spec.description),
        "see_also": spec.see_also,
        "listed_claims": tuple(Claim(Prose(claim.text), claim.check) for claim in spec.claims),
        "is_draft": spec.draft,
    }
