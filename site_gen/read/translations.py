"""Reads a folder of translations/ into a `Dictionary` that overrides the original."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from site_gen import addresses, layout
from site_gen.problems import Place, Problem, Problems
from site_gen.read import files
from site_gen.read.folder import Folder
from site_gen.read.history import FileAtCommit, History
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


def read_translation(folder: Folder, original: Dictionary, with_drafts: bool) -> Dictionary:
    """Return the dictionary of one translation. Problems are added to `folder.problems`."""
    original_entries = original.entries | original.drafts
    translated_entries = {entry.key: entry for entry in _read_entries(folder, original)}
    _register_untranslated_names(folder, original, translated_entries)
    public_entries = {key: entry for key, entry in translated_entries.items() if entry.is_public(with_drafts)}

    drafts = {}
    for key, entry in (original_entries | translated_entries).items():
        # A translation that is a draft leaves its readers with the original, if that is published.
        has_page = key in public_entries or key in original.entries
        if not has_page:
            drafts[key] = entry

    learning_paths = _read_learning_paths(folder, original)
    macros = folder.optional_text("macros.tex")
    macro_texts = [text for text in (original.macros, macros) if text]
    dictionary = Dictionary(
        root=original.root,
        entries=_with_translated_topics(original.entries | public_entries, original_entries),
        untranslated_keys=frozenset(original.entries.keys() - public_entries.keys()),
        drafts=drafts,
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


def _register_untranslated_names(
    folder: Folder, original: Dictionary, translated_entries: dict[str, Entry]
) -> None:
    """Register the names of the original's entries that a translation lacks, so that it can link to them."""
    original_entries = original.entries | original.drafts
    unparsed_keys = original.names.keys() - original_entries.keys()
    for key in unparsed_keys:
        folder.register_name(key)  # The original is broken, and links to it should not be reported as well.
    for key in original_entries.keys() - translated_entries.keys():
        entry = original_entries[key]
        folder.register_name(key, aliases=(entry.name.text, *entry.aliases))


def _read_learning_paths(folder: Folder, original: Dictionary) -> dict[str, LearningPath]:
    """Return the original's learning paths by id, overridden by those in a translation's folder."""
    learning_paths = dict(original.paths)
    for file in folder.learning_path_files():
        with folder.collect_problems():
            original_learning_path = original.paths.get(files.stem(file))
            learning_path = folder.parse_file(file, parse_path, original_learning_path)
            learning_paths[files.key_of(file)] = learning_path
            folder.reserve_address(addresses.path(learning_path.id), learning_path.place)
    return learning_paths


def _read_entries(folder: Folder, original: Dictionary) -> Iterator[Entry]:
    """Yield each entry in a translation's folder that parses, and register every entry's names."""
    original_entries = original.entries | original.drafts
    entries_by_former_key: dict[str, Entry] = {}
    for entry in original_entries.values():
        for former_key in entry.former_keys:
            entries_by_former_key[former_key] = entry

    for path in folder.entry_files():
        key = files.stem(path)
        original_entry = original_entries.get(key) or entries_by_former_key.get(key)
        try:
            file = folder.parse_file(path, parse_translation, original_entry)
            if not original_entry and not file.has_draft_line:
                _raise_if_original_is_gone(file.entry, original)
        except Problems as error:
            folder.problems += error.problems
            folder.register_name(key)  # Links to the broken entry should not be reported as well.
            continue

        original_names: tuple[str, ...] = ()
        if original_entry:
            original_names = (original_entry.name.text, *original_entry.aliases)
        folder.register_entry(file.entry, other_aliases=original_names)
        yield file.entry


def _raise_if_original_is_gone(entry: Entry, original: Dictionary) -> None:
    """Raise `Problems` if git's history has an original for a translated entry, and the dictionary has none.

    The original may have been withdrawn or renamed.
    """
    former_paths = original.history.entry_paths.get(entry.key)
    if former_paths and entry.key not in set(original.names.keys()):
        raise Problems.at(
            entry.place,
            f"its original, {former_paths[0]}, is gone; rename or delete this file too, "
            "or add the line 'draft: false' to publish it in this language alone",
        )


def _topic_translations(entries: dict[str, Entry], originals: dict[str, Entry]) -> dict[str, Prose]:
    """Return the translation of each topic, keyed by the original topic, as the translated entries have it.

    A translation that several topics have belongs to the one with the most such entries, and on a tie to
    none. A topic that is left with several translations gets the most frequent one.
    """
    # For each translated topic, this counts the original topics of its entries.
    original_topic_counts: dict[str, Counter[str]] = defaultdict(Counter)
    prose_by_text: dict[str, Prose] = {}
    for key, original in originals.items():
        topic = entries[key].topic
        is_inherited = topic is original.topic
        if original.topic and topic and not is_inherited:
            original_topic_counts[topic.text][original.topic.text] += 1
            prose_by_text[topic.text] = topic

    translations: dict[str, Prose] = {}
    highest_counts: Counter[str] = Counter()
    for translated_topic, counts in original_topic_counts.items():
        original_topic, count = counts.most_common(1)[0]
        is_tie = list(counts.values()).count(count) > 1
        if not is_tie and count > highest_counts[original_topic]:
            translations[original_topic] = prose_by_text[translated_topic]
            highest_counts[original_topic] = count
    return translations


def _with_translated_topics(entries: dict[str, Entry], originals: dict[str, Entry]) -> dict[str, Entry]:
    """Return the entries, with each inherited topic translated as other entries have translated it."""
    # The drafts among the originals may have been left out of `entries`.
    originals = {key: original for key, original in originals.items() if key in entries}
    translations = _topic_translations(entries, originals)

    new_entries = dict(entries)
    for key, original in originals.items():
        if not original.topic or original.topic.text not in translations:
            continue
        inherits_topic = entries[key].topic is original.topic
        if inherits_topic:
            new_entries[key] = replace(entries[key], topic=translations[original.topic.text])
    return new_entries


def outdated_keys(translation: Dictionary) -> frozenset[str]:
    """Return the keys of the translated entries whose original text has changed since their last commit.

    If both texts were imported, the history of their LaTeX counts instead.
    """
    original = translation.original
    if not original:
        return frozenset()

    outdated_keys = set()
    paths_to_look_up = []  # Git's history decides about these entries.
    for key, entry in translation.own_entries.items():
        if key not in original.entries:
            continue
        original_entry = original.entries[key]
        original_time = _latex_edit_time(original_entry, original)
        translated_time = _latex_edit_time(entry, original)
        if not original_time or not translated_time:
            paths_to_look_up.append(TranslatedEntryPaths(key, entry.place.path, original_entry.place.path))
        elif original_time > translated_time:
            outdated_keys.add(key)
    return _outdated_keys_in_git(translation.history, tuple(paths_to_look_up)) | outdated_keys


def _latex_edit_time(entry: Entry, original: Dictionary) -> int | None:
    """Return when an imported entry's LaTeX was last edited, or None if that is not known.

    The entry may be of any language, since `original` holds the import records of all.
    """
    path = entry.place.path
    key = files.stem(path)
    for folder, record in original.latex_records.items():
        if path.startswith(f"{folder}/"):
            if key not in record.edited:
                return None
            _latex_hash, edit_time = record.edited[key]
            return edit_time
    return None


@lru_cache(maxsize=32)
def _outdated_keys_in_git(history: History, entries: tuple[TranslatedEntryPaths, ...]) -> frozenset[str]:
    """Return the keys of the entries whose original now has other words than its translator saw."""
    # These three lists have one item for each comparison, so that git reads each list of files in one call.
    keys = []
    seen_files = []
    current_files = []
    for key, translated_path, original_path in entries:
        for seen_file in _originals_seen_by_translator(history, translated_path):
            keys.append(key)
            seen_files.append(seen_file)
            current_files.append(FileAtCommit(str(history.head), original_path))
    seen_contents = history.contents(seen_files)
    current_contents = history.contents(current_files)

    outdated_keys = set()
    for key, seen_content, current_content in zip(keys, seen_contents, current_contents, strict=True):
        if not seen_content or not current_content or seen_content == current_content:
            continue
        if _translatable_words(seen_content) != _translatable_words(current_content):
            outdated_keys.add(key)
    return frozenset(outdated_keys)


def _originals_seen_by_translator(history: History, translated_path: str) -> Iterator[FileAtCommit]:
    """Yield each version of the original from which a translation's last commit may have been made."""
    if translated_path not in history.changes:
        return
    last_translation = history.changes[translated_path][0]
    key = files.stem(translated_path)
    # An original may have lain in another subfolder, or had another key.
    for original_path in history.entry_paths.get(key, ()):
        yield FileAtCommit(last_translation.commit, original_path)
        # A rebase can put a translation on top of a correction that was written after it. So the newest
        # version that was authored before the translation counts too.
        for change in history.changes[original_path]:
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
