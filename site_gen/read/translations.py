"""Reads a folder of translations/ into a `Dictionary` that overrides the original."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from site_gen import addresses, layout
from site_gen.problems import Place, Problem, Problems
from site_gen.read import files
from site_gen.read.folder import Folder
from site_gen.read.history import FileChange, History
from site_gen.read.model import Dictionary, Entry
from site_gen.read.yaml import specs
from site_gen.read.yaml.entries import parse_path, parse_translation

LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*")


def languages_in(root: Path, problems: list[Problem]) -> Iterator[str]:
    """Yield the language code of each folder in translations/ that holds at least one entry."""
    for folder in sorted((root / layout.TRANSLATIONS).glob("*/")):
        if not layout.is_clutter(folder.name) and any(map(layout.is_entry, layout.paths_under(folder))):
            if LANGUAGE.fullmatch(folder.name):
                yield folder.name
            else:
                message = "the folder of a translation is named by its language's code, such as es or pt-BR"
                problems.append(Problem(Place(os.path.relpath(folder, root)), message))


def read_translation(folder: Folder, original: Dictionary, with_drafts: bool) -> Dictionary:
    """Return the dictionary of one translation. Problems are added to `folder.problems`."""
    originals = original.entries | original.drafts
    translated = {entry.key: entry for entry in _entries(folder, original)}
    for key in original.names.keys() - originals.keys():
        folder.register_name(key)  # The original is broken, and links to it should not be reported as well.
    for key in originals.keys() - translated.keys():
        folder.register_name(key, "", (originals[key].name.text, *originals[key].aliases))
    entries = {key: entry for key, entry in translated.items() if entry.is_public(with_drafts)}
    # A translation that is a draft leaves its readers with the original, if that is published.
    drafts = {
        key: draft
        for key, draft in (originals | translated).items()
        if not (key in entries or key in original.entries)
    }

    paths = dict(original.paths)
    for path in folder.learning_path_files():
        with folder.collecting():
            paths[files.key_of(path)] = learning_path = folder.parsed(
                path, parse_path, original.paths.get(files.stem(path))
            )
            folder.reserve(addresses.path(learning_path.id), learning_path.place)

    macros = folder.optional_text("macros.tex")
    dictionary = Dictionary(
        root=original.root,
        entries=_with_translated_topics(original.entries | entries, originals),
        untranslated=frozenset(original.entries.keys() - entries.keys()),
        drafts=drafts,
        demos=original.demos,
        paths=paths,
        names=folder.names(),
        works=original.works.overridden_by(folder.works()),
        typesetter=folder.typesetter(macros, original.macros),
        macros="\n".join(filter(None, [original.macros, macros])),
        history=original.history,
        symbols=folder.symbols() or original.symbols,
        original=original,
    )
    return folder.resolve_references(dictionary, set(original.demos))


def _entries(folder: Folder, dictionary: Dictionary) -> Iterator[Entry]:
    """Yield the entries of a translation of this dictionary."""
    originals = dictionary.entries | dictionary.drafts
    renamed = {former: entry for entry in originals.values() for former in entry.former_keys}
    for path in folder.entry_files():
        key = files.stem(path)
        original = originals.get(key) or renamed.get(key)  # type: ignore[call-overload]
        try:
            file = folder.parsed(path, parse_translation, original)
            entry = file.entry
            if not (original or file.has_draft_line):
                _refuse_orphan(entry, dictionary)
        except Problems as found:
            folder.problems += found.problems
            folder.register_name(key)
        else:
            folder.register_entry(entry, (original.name.text, *original.aliases) if original else ())
            yield entry


def _refuse_orphan(entry: Entry, original: Dictionary) -> None:
    """Raise a problem if a translation once had an original, which may have been withdrawn or renamed."""
    former_paths = original.history.entry_paths.get(entry.key)
    if former_paths and entry.key not in set(original.names.keys()):
        raise Problems.at(
            entry.place,
            f"its original, {former_paths[0]}, is gone; rename or delete this file too, "
            "or add the line 'draft: false' to publish it in this language alone",
        )


def _with_translated_topics(entries: dict[str, Entry], originals: dict[str, Entry]) -> dict[str, Entry]:
    """Return the entries with each topic translated wherever any one entry translates it."""
    pairs = {key: (originals[key].topic, entry.topic) for key, entry in entries.items() if key in originals}
    topics = {old.text: new for old, new in pairs.values() if old and new is not old}
    inherited = {
        key: old.text for key, (old, new) in pairs.items() if old and new is old and old.text in topics
    }
    return entries | {key: replace(entries[key], topic=topics[text]) for key, text in inherited.items()}


def out_of_date(translation: Dictionary) -> frozenset[str]:
    """Return the keys of the translated entries whose original text has changed since their last commit.

    If both texts were imported, the history of their LaTeX counts instead.
    """
    originals = translation.original.entries if translation.original else {}
    shared = [key for key in translation.entries if key in originals and key not in translation.untranslated]
    records = translation.original.latex_records if translation.original else {}

    def imported_time(entry: Entry) -> int | None:
        path = entry.place.path
        record = next((each for folder, each in records.items() if path.startswith(f"{folder}/")), None)
        return record.edited.get(files.stem(path), ("", None))[1] if record else None

    by_latex = {
        key: original > translated
        for key in shared
        if (original := imported_time(originals[key]))
        and (translated := imported_time(translation.entries[key]))
    }
    others = (key for key in shared if key not in by_latex)
    paths = tuple((key, translation.entries[key].place.path, originals[key].place.path) for key in others)
    return _out_of_date(translation.history, paths) | {key for key, is_old in by_latex.items() if is_old}


@lru_cache(maxsize=32)
def _out_of_date(history: History, paths: tuple[tuple[str, str, str], ...]) -> frozenset[str]:
    """Return the outdated keys, given each entry's key, translated path and original path."""
    asked = [
        (key, (commit, then), (str(history.head), original))
        for key, translated, original in paths
        if translated in history.changes
        # An original may have lain in another subfolder, or had another key.
        for then in history.entry_paths.get(files.stem(translated), ())
        for commit in _seen_by_translator(history.changes[translated][0], history.changes[then])
    ]
    earlier, current = (history.contents([question[i] for question in asked]) for i in (1, 2))  # type: ignore[misc]
    versions = zip(asked, earlier, current, strict=True)
    return frozenset(
        key for (key, *_), old, new in versions if old and new and old != new and _words(old) != _words(new)
    )


def _seen_by_translator(translated: FileChange, original: list[FileChange]) -> list[str]:
    """Return the commits whose version of the original the translator may have worked from.

    A rebase can put a translation on top of a correction that was written after it. Author dates show that.
    """
    earlier = [change.commit for change in original if change.authored <= translated.authored]
    return [translated.commit, *earlier[:1]]


def _words(content: bytes) -> list[str]:
    """Return the words of an entry file's name, abstract, description and claims, or [] if it is invalid."""
    with suppress(Problems):
        spec = specs.parse(specs.EntrySpec, "", files.decoded(content, ""))
        return " ".join(
            [spec.name, spec.abstract or "", spec.description, *(c.text for c in spec.claims)]
        ).split()
    return []
