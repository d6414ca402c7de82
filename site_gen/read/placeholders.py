"""Puts placeholders where a dictionary has problems, so that a preview can still show the rest of it."""

from collections.abc import Collection
from dataclasses import replace

from site_gen.problems import Place, Problem
from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.parsed import Prose, parse_label
from site_gen.read.yaml.text import Text


def with_placeholders(dictionary: Dictionary, problems: Collection[Problem]) -> Dictionary:
    """Return the dictionary and its translations, with placeholders for the entries that have problems."""
    broken_files = {problem.place.path for problem in problems}
    original = _language_with_placeholders(dictionary, broken_files)
    translations = {}
    for language, translation in dictionary.translations.items():
        translation = _language_with_placeholders(translation, broken_files)
        translations[language] = replace(translation, original=original)
    return replace(original, translations=translations)


def _language_with_placeholders(dictionary: Dictionary, broken_files: set[str]) -> Dictionary:
    """Return one language's dictionary with a placeholder for each entry whose file or demo is broken.

    The learning paths and symbols in the broken files are left out.
    """
    # A file that could not be parsed has a key among the names, but is neither an entry nor a draft.
    unparsed_keys = dictionary.names.keys() - dictionary.entries.keys() - dictionary.drafts.keys()
    unknown_place = Place(path="")
    placeholders = {key: _placeholder(key, unknown_place, demos=()) for key in unparsed_keys}

    for key, entry in dictionary.entries.items():
        readable_demos = tuple(name for name in entry.demos if name in dictionary.demos)
        has_broken_demo = readable_demos != entry.demos
        has_broken_file = any(path in broken_files for path in _files_of(entry))
        if has_broken_file or has_broken_demo:
            placeholders[key] = _placeholder(key, entry.place, readable_demos)

    learning_paths = {}
    for path_id, learning_path in dictionary.paths.items():
        if learning_path.place.path not in broken_files:
            learning_paths[path_id] = learning_path
    symbols = [symbol for symbol in dictionary.symbols if symbol.meaning.text.place.path not in broken_files]
    return replace(
        dictionary,
        entries=dictionary.entries | placeholders,
        broken_keys=dictionary.broken_keys.union(placeholders),
        paths=learning_paths,
        symbols=tuple(symbols),
    )


def _files_of(entry: Entry) -> set[str]:
    """Return the paths of an entry's own file, and of the files from which it inherits texts."""
    files = {entry.place.path}
    for prose in (*entry.labels(), *entry.texts()):
        files.add(prose.text.place.path)
    return files


def _placeholder(key: str, place: Place, demos: tuple[str, ...]) -> Entry:
    """Return an entry that has its key as its name, and no text."""
    return Entry(
        key=key,
        place=place,
        name=parse_label(Text.at(place, key)),
        plural=None,
        synonyms=(),
        topic=None,
        abstract=None,
        description=Prose(Text.at(place, "…")),
        see_also=(),
        listed_claims=(),
        demos=demos,
    )
