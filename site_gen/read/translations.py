"""Reads a folder of translations/ into a `Dictionary` that overrides the original."""

import os
import re
from collections import Counter, defaultdict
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
from site_gen.read.prose.parsed import Prose
from site_gen.read.yaml import specs
from site_gen.read.yaml.entries import parse_path, parse_translation

LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*")


def languages_in(root: Path, problems: list[Problem]) -> Iterator[str]:
    """Yield the language code of each folder in translations/ that holds at least one entry."""
    for folder in sorted((root / layout.TRANSLATIONS).glob("*/")):
        if layout.is_clutter(folder.name):
            continue
        has_entries = any(map(layout.is_entry, layout.paths_under(folder)))
        if not has_entries:
            continue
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
            original_path = original.paths.get(files.stem(path))
            learning_path = folder.parsed(path, parse_path, original_path)
            paths[files.key_of(path)] = learning_path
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
    renamed: dict[str, Entry] = {}
    for entry in originals.values():
        renamed |= dict.fromkeys(entry.former_keys, entry)
    for path in folder.entry_files():
        key = files.stem(path)
        original = originals.get(key) or renamed.get(key)
        try:
            file = folder.parsed(path, parse_translation, original)
            entry = file.entry
            if not (original or file.has_draft_line):
                _refuse_orphan(entry, dictionary)
        except Problems as found:
            folder.problems += found.problems
            folder.register_name(key)
        else:
            original_names = (original.name.text, *original.aliases) if original else ()
            folder.register_entry(entry, original_names)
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


def _topic_translations(entries: dict[str, Entry], originals: dict[str, Entry]) -> dict[str, Prose]:
    """Return the translation that each topic passes on to its other entries, keyed by the original topic.

    A translation that several topics have belongs to the one with the most such entries, and on a tie to
    none. A topic that is left with several translations passes on the most frequent one.
    """
    sources: dict[str, Counter[str]] = defaultdict(Counter)  # The keys are the translated topics.
    labels: dict[str, Prose] = {}
    for key, original in originals.items():
        topic = entries[key].topic
        if original.topic and topic and topic is not original.topic:
            sources[topic.text][original.topic.text] += 1
            labels[topic.text] = topic
    translations: dict[str, Prose] = {}
    highest_counts: Counter[str] = Counter()
    for translated, counts in sources.items():
        (source, count), *others = counts.most_common(2)
        is_tie = any(other_count == count for _, other_count in others)
        if not is_tie and count > highest_counts[source]:
            translations[source] = labels[translated]
            highest_counts[source] = count
    return translations


def _with_translated_topics(entries: dict[str, Entry], originals: dict[str, Entry]) -> dict[str, Entry]:
    """Return the entries, where those that have the original's topic get its translation, if it has one."""
    # The drafts among the originals may have been left out of `entries`.
    originals = {key: original for key, original in originals.items() if key in entries}
    translations = _topic_translations(entries, originals)
    entries = dict(entries)
    for key, original in originals.items():
        if not original.topic or original.topic.text not in translations:
            continue
        if entries[key].topic is original.topic:
            entries[key] = replace(entries[key], topic=translations[original.topic.text])
    return entries


def out_of_date(translation: Dictionary) -> frozenset[str]:
    """Return the keys of the translated entries whose original text has changed since their last commit.

    If both texts were imported, the history of their LaTeX counts instead.
    """
    original = translation.original
    if not original:
        return frozenset()
    outdated = set()
    paths = []  # Git's history decides about these entries.
    for key, entry in translation.own_entries.items():
        if key not in original.entries:
            continue
        original_time = _latex_time(original.entries[key], original)
        translated_time = _latex_time(entry, original)
        if not original_time or not translated_time:
            paths.append((key, entry.place.path, original.entries[key].place.path))
        elif original_time > translated_time:
            outdated.add(key)
    return _out_of_date(translation.history, tuple(paths)) | outdated


def _latex_time(entry: Entry, original: Dictionary) -> int | None:
    """Return when an imported entry's LaTeX was last edited, or None if that is not known."""
    path = entry.place.path
    for folder, record in original.latex_records.items():
        if path.startswith(f"{folder}/"):
            _, time = record.edited.get(files.stem(path), ("", None))
            return time
    return None


@lru_cache(maxsize=32)
def _out_of_date(history: History, paths: tuple[tuple[str, str, str], ...]) -> frozenset[str]:
    """Return the outdated keys, given each entry's key, translated path and original path."""
    keys = []
    seen_versions = []  # Each version is a commit and a path.
    current_versions = []
    for key, translated, original in paths:
        if translated not in history.changes:
            continue
        last_change = history.changes[translated][0]
        # An original may have lain in another subfolder, or had another key.
        for earlier_path in history.entry_paths.get(files.stem(translated), ()):
            for commit in _seen_by_translator(last_change, history.changes[earlier_path]):
                keys.append(key)
                seen_versions.append((commit, earlier_path))
                current_versions.append((str(history.head), original))
    outdated = set()
    seen_contents = history.contents(seen_versions)
    current_contents = history.contents(current_versions)
    for key, seen, current in zip(keys, seen_contents, current_contents, strict=True):
        if seen and current and seen != current and _words(seen) != _words(current):
            outdated.add(key)
    return frozenset(outdated)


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
        claims = [claim.text for claim in spec.claims]
        texts = [spec.name, spec.abstract or "", spec.description, *claims]
        return " ".join(texts).split()
    return []
