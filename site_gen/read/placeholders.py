"""Puts placeholders where a dictionary has problems, so that a preview can still show the rest of it."""

from collections.abc import Collection
from dataclasses import replace

from site_gen.problems import Place, Problem
from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.parsed import Prose, label
from site_gen.read.yaml.text import Text


def with_placeholders(dictionary: Dictionary, problems: Collection[Problem]) -> Dictionary:
    """Return the dictionary, and its translations, with nothing left in them that has a problem."""
    paths = {problem.place.path for problem in problems}
    original = _in_one_language(dictionary, paths)
    translations = {
        code: replace(_in_one_language(translation, paths), original=original)
        for code, translation in dictionary.translations.items()
    }
    return replace(original, translations=translations)


def _in_one_language(dictionary: Dictionary, paths: set[str]) -> Dictionary:
    """Return one language's dictionary without the entries, learning paths and symbols in these files."""
    # A file that could not be parsed has given its key and nothing else.
    unread = dictionary.names.keys() - dictionary.entries.keys() - dictionary.drafts.keys()
    placeholders = {key: _placeholder(key, Place(""), ()) for key in unread}
    for key, entry in dictionary.entries.items():
        files = {entry.place.path, *(prose.text.place.path for prose in (*entry.labels(), *entry.texts()))}
        demos = tuple(name for name in entry.demos if name in dictionary.demos)
        if files & paths or demos != entry.demos:
            placeholders[key] = _placeholder(key, entry.place, demos)
    return replace(
        dictionary,
        entries=dictionary.entries | placeholders,
        broken=dictionary.broken.union(placeholders),
        paths={name: path for name, path in dictionary.paths.items() if path.place.path not in paths},
        symbols=tuple(each for each in dictionary.symbols if each.meaning.text.place.path not in paths),
    )


def _placeholder(key: str, place: Place, demos: tuple[str, ...]) -> Entry:
    name = label(Text.at(place, key))
    description = Prose(Text.at(place, "…"))
    return Entry(key, place, name, None, (), None, None, description, (), (), demos)
