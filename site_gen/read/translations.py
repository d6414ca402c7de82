"""Reads a folder of translations/ into a `Dictionary` that overrides the original."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from site_gen import addresses, layout
from site_gen.problems import Place, Problem, Problems
from site_gen.read import files
from site_gen.read.folder import Folder
from site_gen.read.history import FileAtCommit, History
from site_gen.read.import_record import ImportRecord
from site_gen.read.model import Dictionary, Entry, LearningPath
from site_gen.read.prose.parsed import Prose
from site_gen.read.yaml import specs
from site_gen.read.yaml.entries import parse_path, parse_translation

LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*")  # This matches "es" and "pt-BR".


class TranslatedEntryPaths(NamedTuple):
    """The paths of an entry's file in a translation and in the original."""

    key: str
    translated_path: str
    original_path: str


class _OriginalVersions(NamedTuple):
    """An entry's original as its translator may have seen it, and as it is now."""

    key: str
    seen_file: FileAtCommit
    current_file: FileAtCommit


def languages_in(root: Path, problems: list[Problem]) -> Iterator[str]:
    """Yield the language code of each folder in translations/ that holds at least one entry.

    If the name of such a folder is no language code, a problem is added to `problems` instead.
    """
    for folder in sorted((root / layout.TRANSLATIONS).glob("*/")):
        if layout.is_clutter(folder.name):
            continue
        has_entries = any(layout.is_entry(path) for path in layout.paths_under(folder))
        if not has_entries:
            continue
        if LANGUAGE_CODE.fullmatch(folder.name):
            yield folder.name
        else:
            message = "the folder of a translation is named by its language's code, such as es or pt-BR"
            problems.append(Problem(Place(os.path.relpath(folder, root)), message))


def read_translation(
    folder: Folder, original: Dictionary, original_paths: dict[str, LearningPath], with_drafts: bool
) -> Dictionary:
    """Return the dictionary of one translation. Problems are added to `folder.problems`.

    `original_paths` are all learning paths of the original, even those that it leaves out as drafts.
    """
    translated_entries = {entry.key: entry for entry in _read_entries(folder, original)}
    _register_untranslated_names(folder, original, translated_entries)

    public_translations = {
        key: entry for key, entry in translated_entries.items() if entry.is_public(with_drafts)
    }
    # An entry without a public translation is shown in the original language.
    shown_entries = original.entries | public_translations

    learning_paths = _read_learning_paths(folder, original_paths)
    macros = folder.optional_text("macros.tex")
    macro_texts = [text for text in (original.macros, macros) if text]
    dictionary = Dictionary(
        root=original.root,
        entries=_with_translated_topics(shown_entries, original),
        untranslated_keys=frozenset(original.entries.keys() - public_translations.keys()),
        drafts=_entries_not_shown(original, translated_entries, shown_entries),
        demos=original.demos,
        paths=learning_paths,
        names=folder.names(),
        works=original.works.overridden_by(folder.works()),
        typesetter=folder.typesetter(macros, inherited_macros=original.macros),
        macros="\n".join(macro_texts),
        history=original.history,
        symbols=folder.symbols() or original.symbols,
        original=original,
    )
    return folder.resolve_references(dictionary, demo_names=set(original.demos))


def _entries_not_shown(
    original: Dictionary, translated_entries: dict[str, Entry], shown_entries: dict[str, Entry]
) -> dict[str, Entry]:
    """Return the entries that a translation does not show, each in its translated form if it has one."""
    all_entries = original.entries | original.drafts | translated_entries
    return {key: entry for key, entry in all_entries.items() if key not in shown_entries}


def _register_untranslated_names(
    folder: Folder, original: Dictionary, translated_entries: dict[str, Entry]
) -> None:
    """Register the names of the original's entries that a translation lacks, so that it can link to them."""
    original_entries = original.entries | original.drafts
    # The index of names has a key for each of the original's files, even for one that could not be parsed.
    keys_of_all_files = original.names.keys()
    # Registering such a key keeps links to it from being problems too.
    unparsed_keys = keys_of_all_files - original_entries.keys()
    for key in unparsed_keys:
        folder.register_name(key)

    untranslated_keys = original_entries.keys() - translated_entries.keys()
    for key in sorted(untranslated_keys):
        entry = original_entries[key]
        # The original's name is only an alias here, so that a translated name wins if both are spelled alike.
        folder.register_name(key, aliases=(entry.name.text, *entry.aliases))


def _read_learning_paths(folder: Folder, original_paths: dict[str, LearningPath]) -> dict[str, LearningPath]:
    """Return the original's learning paths by id, overridden by those in a translation's folder."""
    learning_paths = dict(original_paths)
    for file in folder.learning_path_files():
        with folder.collect_problems():
            path_id = files.stem(file)
            original_learning_path = original_paths.get(path_id)
            learning_path = folder.parse_file(file, parse_path, original_learning_path)
            learning_paths[learning_path.id] = learning_path
            folder.reserve_address(addresses.path(learning_path.id), learning_path.place)
    return learning_paths


def _read_entries(folder: Folder, original: Dictionary) -> Iterator[Entry]:
    """Yield each entry in a translation's folder that parses, and register every entry's names."""
    original_entries = original.entries | original.drafts
    originals_by_former_key = _by_former_key(original_entries.values())
    for path in folder.entry_files():
        key = files.stem(path)
        original_entry = original_entries.get(key) or originals_by_former_key.get(key)
        try:
            entry = _parse_entry(path, original_entry, folder, original)
        except Problems as error:
            folder.problems += error.problems
            folder.register_name(key)  # Otherwise, each link to this entry would be a further problem.
            continue

        original_names: tuple[str, ...] = ()
        if original_entry:
            original_names = (original_entry.name.text, *original_entry.aliases)
        folder.register_entry(entry, other_aliases=original_names)
        yield entry


def _parse_entry(
    path: str, original_entry: Entry | None, folder: Folder, original_dictionary: Dictionary
) -> Entry:
    """Return a translated file's entry. Raise `Problems` if it is invalid, or its original was removed."""
    parsed = folder.parse_file(path, parse_translation, original_entry)
    if not original_entry and not parsed.may_lack_original:
        # An entry that never had an original passes this check, since a language may have entries of its own.
        _raise_if_original_was_removed(parsed.entry, original_dictionary)
    return parsed.entry


def _by_former_key(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Return the entries that were renamed, keyed by each of their former keys."""
    entries_by_former_key: dict[str, Entry] = {}
    for entry in entries:
        for former_key in entry.former_keys:
            entries_by_former_key[former_key] = entry
    return entries_by_former_key


def _raise_if_original_was_removed(entry: Entry, original: Dictionary) -> None:
    """Raise `Problems` if git's history has an original for a translated entry, and the dictionary has none.

    The original may have been withdrawn or renamed.
    """
    former_paths = original.history.entry_paths.get(entry.key)
    if not former_paths:
        return
    existing_keys = original.names.keys()  # These include the keys of files that could not be parsed.
    if entry.key not in existing_keys:
        raise Problems.at(
            entry.place,
            f"its original, {former_paths[0]}, is gone; rename or delete this file too, "
            "or add the line 'draft: false' to publish it in this language alone",
        )


def _topic_translations(entries: dict[str, Entry], originals: dict[str, Entry]) -> dict[str, Prose]:
    """Return the most frequent translation of each topic among the entries, keyed by the original topic."""
    topic_pairs = list(_translated_topic_pairs(entries, originals))
    prose_by_text: dict[str, Prose] = {translated.text: translated for _, translated in topic_pairs}

    translations = {}
    for original_topic, translation_counts in _count_translations(topic_pairs).items():
        [(most_frequent_translation, _count)] = translation_counts.most_common(1)
        translations[original_topic] = prose_by_text[most_frequent_translation]
    return translations


def _count_translations(topic_pairs: list[tuple[Prose, Prose]]) -> dict[str, Counter[str]]:
    """Return how often each topic got each translation, as in `{"Optimization": {"Optimierung": 3}}`.

    A translation that several topics got counts only for the one that got it most often, or for none in a
    tie.
    """
    originals_by_translation: dict[str, Counter[str]] = defaultdict(Counter)
    for original, translation in topic_pairs:
        originals_by_translation[translation.text][original.text] += 1

    translations_by_original: dict[str, Counter[str]] = defaultdict(Counter)
    for translated_topic, original_counts in originals_by_translation.items():
        original_topic = _single_most_common(original_counts)
        if original_topic is not None:
            translations_by_original[original_topic][translated_topic] = original_counts[original_topic]
    return translations_by_original


def _translated_topic_pairs(
    entries: dict[str, Entry], originals: dict[str, Entry]
) -> Iterator[tuple[Prose, Prose]]:
    """Yield the original topic and the translated topic of each entry that translates its topic."""
    for key, original in originals.items():
        entry = entries[key]
        if original.topic and entry.topic and not _inherits_topic(entry, original):
            yield original.topic, entry.topic


def _inherits_topic(entry: Entry, original: Entry) -> bool:
    """Return whether an entry names no topic of its own, and so holds the very object of its original."""
    return entry.topic is original.topic


def _single_most_common(counts: Counter[str]) -> str | None:
    """Return the text with the highest count, or None if several have that count."""
    highest_count = max(counts.values())
    most_common_texts = [text for text, count in counts.items() if count == highest_count]
    return most_common_texts[0] if len(most_common_texts) == 1 else None


def _with_translated_topics(entries: dict[str, Entry], original_dictionary: Dictionary) -> dict[str, Entry]:
    """Return a translation's entries, with a translated topic for those that only inherit the original's.

    If other entries translate the topic "Optimization" as "Optimierung", such an entry gets that too.
    """
    all_originals = original_dictionary.entries | original_dictionary.drafts
    originals = {key: original for key, original in all_originals.items() if key in entries}
    translations_by_topic = _topic_translations(entries, originals)

    new_entries = dict(entries)
    for key, original in originals.items():
        if not original.topic or original.topic.text not in translations_by_topic:
            continue
        entry = entries[key]
        if _inherits_topic(entry, original):
            new_entries[key] = replace(entry, topic=translations_by_topic[original.topic.text])
    return new_entries


def outdated_keys(translation: Dictionary) -> frozenset[str]:
    """Return the keys of the translated entries whose original has changed since they were translated.

    If both entries were imported, the edit times of their LaTeX decide. Otherwise, git's history does.
    """
    original = translation.original
    if not original:
        return frozenset()

    outdated_in_latex = set()
    paths_for_git = []
    for key, entry in translation.own_entries.items():
        if key not in original.entries:
            continue
        original_entry = original.entries[key]
        records_of_all_languages = original.latex_records
        original_time = _latex_edit_time(original_entry, records_of_all_languages)
        translated_time = _latex_edit_time(entry, records_of_all_languages)
        if not original_time or not translated_time:
            paths_for_git.append(TranslatedEntryPaths(key, entry.place.path, original_entry.place.path))
        elif original_time > translated_time:
            outdated_in_latex.add(key)
    outdated_in_git = _outdated_keys_in_git(translation.history, tuple(paths_for_git))
    return outdated_in_git | outdated_in_latex


def _latex_edit_time(entry: Entry, records_by_folder: Mapping[str, ImportRecord]) -> int | None:
    """Return when an imported entry's LaTeX was last edited, or None if that is not known."""
    path = entry.place.path
    key = files.stem(path)
    for language_folder, record in records_by_folder.items():
        if path.startswith(f"{language_folder}/"):
            last_edits_by_key = record.edited
            if key not in last_edits_by_key:
                return None
            _latex_hash, edit_time = last_edits_by_key[key]
            return edit_time
    return None


@lru_cache(maxsize=32)
def _outdated_keys_in_git(history: History, entry_paths: tuple[TranslatedEntryPaths, ...]) -> frozenset[str]:
    """Return the keys of the entries whose original now has other words than its translator saw."""
    comparisons = []
    for key, translated_path, original_path in entry_paths:
        for seen_file in _originals_seen_by_translator(history, translated_path):
            current_file = FileAtCommit(str(history.head), original_path)
            comparisons.append(_OriginalVersions(key, seen_file, current_file))
    # Each call of `contents` starts git, so it gets many files at once.
    seen_contents = history.contents([comparison.seen_file for comparison in comparisons])
    current_contents = history.contents([comparison.current_file for comparison in comparisons])

    keys = set()
    for comparison, seen, current in zip(comparisons, seen_contents, current_contents, strict=True):
        if _have_other_words(seen, current):
            keys.add(comparison.key)
    return frozenset(keys)


def _have_other_words(old_content: bytes | None, new_content: bytes | None) -> bool:
    """Return whether two versions of an entry's file both exist, and differ in their translatable words."""
    if not old_content or not new_content:
        return False
    if old_content == new_content:  # Equal files need not be parsed.
        return False
    return _translatable_words(old_content) != _translatable_words(new_content)


def _originals_seen_by_translator(history: History, translated_path: str) -> Iterator[FileAtCommit]:
    """Yield each version of the original from which a translation's last commit may have been made."""
    if translated_path not in history.changes:
        return
    last_translation = history.changes[translated_path][0]  # The newest change comes first.
    key = files.stem(translated_path)
    # The original may have been moved or renamed, so each path that its key has had is tried.
    for original_path in history.entry_paths.get(key, ()):
        yield FileAtCommit(last_translation.commit, original_path)
        # After a rebase, that commit may hold edits to the original that were written after the translation.
        # So the newest version that was written before the translation counts too.
        changes_newest_first = history.changes[original_path]
        for change in changes_newest_first:
            if change.author_timestamp <= last_translation.author_timestamp:
                yield FileAtCommit(change.commit, original_path)
                break


def _translatable_words(content: bytes) -> list[str]:
    """Return the words of an entry file's name, abstract, description and claims, or [] if it is invalid."""
    no_path = ""  # A path is needed only for problems, which are dropped here.
    try:
        spec = specs.parse(specs.EntrySpec, no_path, files.decode_text(content, no_path))
    except Problems:
        return []
    claims = [claim.text for claim in spec.claims]
    texts = [spec.name, spec.abstract or "", spec.description, *claims]
    return " ".join(texts).split()
