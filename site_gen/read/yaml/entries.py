"""The file of an entry or of a learning path, and of a translation of either."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from site_gen.problems import Place, Problems
from site_gen.read import files
from site_gen.read.demos.demo import script_path
from site_gen.read.model import Claim, Entry, LearningPath
from site_gen.read.prose.parsed import Prose, parse_label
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
    demo_specs: tuple[DemoSpec, ...] = ()  # The entry's demos, with their options.
    may_lack_original: bool = False  # A line `draft: ...` lets a translation stay after its original is gone.


def parse_entry(path: str, source: str, default_script: str | None) -> EntryFile:
    """Return the entry in a YAML file. `default_script` is its demo if it has no `demos` field."""
    spec = specs.parse(EntrySpec, path, source)
    place = Place(path)
    for key in spec.former_keys:
        if not files.is_key(files.nfc(key)):
            message = f"'{key}' cannot have been a key, which holds letters, digits and _ + -"
            raise Problems.at(key.place, message)

    demo_specs = spec.demos
    has_demos_field = "demos" in spec.given  # An empty list counts too, and turns the default off.
    if default_script and not has_demos_field:
        demo_specs = (DemoSpec(script=Text.at(place, default_script)),)

    entry = Entry(
        files.key_of(path),
        place,
        **_shared_arguments(spec),
        demos=_demo_names(demo_specs),
        former_keys=spec.former_keys,
    )
    return EntryFile(entry, demo_specs)


def _demo_names(demo_specs: tuple[DemoSpec, ...]) -> tuple[str, ...]:
    """Return the name of each demo once. The script `basics/gd.py` has the name "gd"."""
    names = []
    for demo_spec in demo_specs:
        # Only the file's name is needed, so it does not matter which `folder` holds the demos.
        path = PurePosixPath(script_path(demo_spec.script, folder=""))
        name = files.nfc(path.stem)
        if name not in names:
            names.append(name)
    return tuple(names)


def parse_translation(path: str, source: str, original: Entry | None) -> EntryFile:
    """Return the entry in a translation's file, which inherits omitted fields from `original`.

    `original` is None for an entry that exists only in this language. Such an entry has no demos.
    """
    if not original:
        return _parse_entry_without_original(path, source)

    spec = specs.parse(TranslationSpec, path, source)
    entry = replace(original, place=Place(path), **_translated_arguments(spec))
    inherits_listed_claims = not spec.claims
    if inherits_listed_claims:
        # The translator may have worked some of the original's listed claims into the text.
        entry = _without_repeated_claims(entry)
    return EntryFile(entry)


def _parse_entry_without_original(path: str, source: str) -> EntryFile:
    """Return the entry in a translation's file that has no counterpart in the original language."""
    spec = specs.parse(TextSpec, path, source)
    entry = Entry(files.key_of(path), Place(path), **_shared_arguments(spec), demos=())
    # If an original is removed, an error tells the translator to add `draft: false` to keep the translation.
    # So a `draft` field with either value shows that the author has decided what becomes of this entry.
    has_draft_field = "draft" in spec.given
    return EntryFile(entry, may_lack_original=has_draft_field)


def _translated_arguments(spec: TextSpec) -> dict[str, Any]:
    """Return the keyword arguments of `Entry` in which a translation replaces its original."""
    arguments = _shared_arguments(spec)
    replaced_fields = {field for field, value in arguments.items() if value}
    # The original's other names and its abstract would be out of place beside translated words, so they are
    # replaced even if the translation leaves them empty.
    if spec.name:
        replaced_fields.update(["plural", "synonyms", "sort"])
    if spec.description:
        replaced_fields.add("abstract")
    return {field: arguments[field] for field in replaced_fields}


def _without_repeated_claims(entry: Entry) -> Entry:
    """Return an entry without those `listed_claims` that cite the same check as one of its inline claims.

    An inline claim stands in the text, as `[…]{check="…"}`. `entry.claims` has the claims of both kinds.
    """
    inline_checks = {claim.check for claim in entry.claims if claim.is_inline}
    if not inline_checks:
        return entry
    kept_claims = tuple(claim for claim in entry.listed_claims if claim.check not in inline_checks)
    return replace(entry, listed_claims=kept_claims)


def parse_path(path: str, source: str, original: LearningPath | None = None) -> LearningPath:
    """Return the learning path in a YAML file. A translation may inherit its terms from `original`."""
    spec_class = TranslatedPathSpec if original else PathSpec
    spec = specs.parse(spec_class, path, source)
    introduction = Prose(spec.introduction) if spec.introduction else None
    terms = spec.terms
    if original and not terms:
        terms = original.terms
    return LearningPath(files.key_of(path), Place(path), parse_label(spec.title), introduction, terms)


def _shared_arguments(spec: TextSpec) -> dict[str, Any]:
    """Return the keyword arguments of `Entry` for the fields that entries share with translations."""
    return {
        "name": parse_label(spec.name) if spec.name else None,
        "plural": parse_label(spec.plural) if spec.plural else None,
        "synonyms": tuple(parse_label(synonym) for synonym in spec.synonyms),
        "sort": spec.sort,
        "topic": parse_label(spec.topic) if spec.topic else None,
        "abstract": Prose(spec.abstract) if spec.abstract else None,
        "description": Prose(spec.description) if spec.description else None,
        "see_also": spec.see_also,
        "listed_claims": tuple(Claim(Prose(claim.text), claim.check) for claim in spec.claims),
        "is_draft": spec.draft,
    }
