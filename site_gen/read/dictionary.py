"""Reads a dictionary's folder into a `Dictionary`, and collects all its problems."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from site_gen import addresses, layout
from site_gen.items import item_path
from site_gen.problems import Place, Problem, Problems
from site_gen.read import files, import_record
from site_gen.read.demos.demo import (
    LIMITS_MB,
    local_packages_of,
    read_demo,
    script_path,
    shared_sources,
    sources_of,
)
from site_gen.read.folder import Folder
from site_gen.read.history import history_of
from site_gen.read.latex_origins import origins_in
from site_gen.read.model import Demo, DemoDefaults, Dictionary, LearningPath
from site_gen.read.parse_cache import ParseCache
from site_gen.read.prose.syntax import VALUE
from site_gen.read.translations import languages_in, read_translation
from site_gen.read.yaml.credit import citation_files
from site_gen.read.yaml.entries import EntryFile, parse_entry, parse_path
from site_gen.read.yaml.specs import DemoSpec

# The outer key is a script's path, and the inner one an entry's key.
Listings = dict[str, dict[str, DemoSpec]]

SHALLOW = "this clone is shallow, so pages have no dates; fetch its history with 'git fetch --unshallow'"


def read_dictionary(root: Path, defaults: DemoDefaults) -> tuple[Dictionary, list[Problem]]:
    """Return the dictionary at `root`, without its drafts, and its problems."""
    return Reader(root).read(defaults)


class Reader:
    """A reader of one dictionary, which on later reads parses only the files that have changed."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.other_sources: tuple[Path, ...] = ()  # Further paths to watch, from the last read.
        self._caches: dict[str, ParseCache] = defaultdict(ParseCache)

    def read(
        self, defaults: DemoDefaults, with_drafts: bool = False, resolves: bool = True
    ) -> tuple[Dictionary, list[Problem]]:
        """Return the dictionary made of all files that could be read, and the problems that were found.

        Without `resolves`, no prose is parsed, so it is not checked and yields no figures or backlinks.
        """
        folder = self._folder(layout.ENTRIES, resolves)
        paths = _learning_paths(folder)
        original = _read_original(folder, paths, defaults, with_drafts)
        self.other_sources = original.other_sources
        languages = list(languages_in(self.root, folder.problems))
        problems = list(folder.problems)
        warnings = [*original.warnings, *folder.unread_files()]
        translations = {}
        for language in languages:
            folder = self._folder(f"{layout.TRANSLATIONS}/{language}", resolves)
            # The translation of a learning path inherits its terms, even if the original is left out.
            translation = read_translation(folder, replace(original, paths=paths), with_drafts)
            translations[language] = replace(translation, original=original)
            problems += folder.problems
            warnings += folder.unread_files()
        _note_quoted_items(original.demos, [original, *translations.values()])
        return replace(original, translations=translations, warnings=tuple(warnings)), problems

    def _folder(self, path: str, resolves: bool) -> Folder:
        return Folder(self.root, path, self._caches[path], resolves)


def _note_quoted_items(demos: dict[str, Demo], languages: list[Dictionary]) -> None:
    """Tell each demo which items and attributes the texts quote. All languages share the dict `demos`."""
    texts: list[str] = []
    for dictionary in languages:
        texts += [prose.text for prose in dictionary.texts() if "{{" in prose.text]
    items: dict[str, set[str]] = defaultdict(set)
    for value in VALUE.finditer("\n".join(texts)):
        typed = value["variable"]
        is_item = not typed.isidentifier() and item_path(typed) is not None
        if is_item:
            items[value["demo"]].add(typed)
    for name in items.keys() & demos.keys():
        demos[name] = replace(demos[name], items=tuple(sorted(items[name])))


def _learning_paths(folder: Folder) -> dict[str, LearningPath]:
    """Return each learning path that parses, by its id, and reserve its address."""
    paths = {}
    for file in folder.learning_path_files():
        with folder.collecting():
            path = folder.parsed(file, parse_path, None)
            paths[path.id] = path
            folder.reserve(addresses.path(path.id), path.place)
    return paths


def _read_original(
    folder: Folder, paths: dict[str, LearningPath], defaults: DemoDefaults, with_drafts: bool
) -> Dictionary:
    """Return the dictionary in its original language. Problems are added to `folder.problems`."""
    root = folder.root
    scripts = {
        files.nfc(path): path
        for path in layout.paths_under(root / defaults.folder)
        if path.endswith(tuple(LIMITS_MB))
    }
    entry_files = list(_entry_files(folder, scripts))
    public_files = [file for file in entry_files if file.entry.is_public(with_drafts)]
    entries = {file.entry.key: file.entry for file in public_files}
    for entry in entries.values():
        for key in entry.former_keys:
            folder.reserve(addresses.entry(files.nfc(key)), key.place)
    listings = _listings(public_files, defaults)
    demos = {demo.name: demo for demo in _demos(folder, listings, defaults)}
    records = {}
    with folder.collecting():
        records = import_record.records(root)
    macros = folder.optional_text("macros.tex")
    history = history_of(root)
    warnings = [Problem(Place(layout.CONFIG), SHALLOW)] if history.is_shallow else []
    for demo in demos.values():
        warnings += demo.script.warnings

    dictionary = Dictionary(
        root=root,
        entries=entries,
        drafts={file.entry.key: file.entry for file in entry_files if file.entry.key not in entries},
        demos=demos,
        paths=paths,
        names=folder.names(),
        works=folder.works(),
        typesetter=folder.typesetter(macros),
        macros=macros,
        history=history,
        symbols=folder.symbols(),
        credit=folder.credit(),
        latex_records=records,
        latex_origins=origins_in(root, records),
        unused_scripts=_unused_scripts(scripts, entry_files, demos, defaults),
        warnings=tuple(warnings),
        other_sources=(
            *_demo_sources(root, listings, demos, defaults),
            *citation_files(root),
            *import_record.watched_files(root, records),
        ),
    )
    return folder.resolve_references(dictionary, {Path(script).stem for script in listings})


def _listings(entry_files: list[EntryFile], defaults: DemoDefaults) -> Listings:
    """Return how these entries list their demos."""
    listings: Listings = defaultdict(dict)
    for file in entry_files:
        for spec in file.listed:
            listings[script_path(spec.script, defaults.folder)][file.entry.key] = spec
    return listings


def _unused_scripts(
    scripts: Collection[str], entry_files: list[EntryFile], demos: dict[str, Demo], defaults: DemoDefaults
) -> tuple[str, ...]:
    """Return the paths of the scripts that are no input, and that no entry or draft lists."""
    used_paths = list(_listings(entry_files, defaults))
    for demo in demos.values():
        used_paths += [os.path.normpath(f"{demo.folder}/{path}") for path in demo.inputs]
    unused = set(scripts)
    for path in used_paths:
        stem, _ = os.path.splitext(files.nfc(path).removeprefix(f"{defaults.folder}/"))
        unused -= {stem + suffix for suffix in LIMITS_MB}  # Jupytext pairs a script with a notebook.
    return tuple(f"{defaults.folder}/{path}" for path in sorted(unused))


def _demo_sources(
    root: Path, listings: Listings, demos: dict[str, Demo], defaults: DemoDefaults
) -> Iterator[Path]:
    """Yield the paths at or below which a change can affect a demo."""
    for specs in listings.values():
        for spec in specs.values():
            if spec.inputs or spec.reads:
                yield from sources_of(root, spec, defaults)
    yield from shared_sources(root, defaults)
    for demo in demos.values():
        yield from local_packages_of(root, demo)


def _entry_files(folder: Folder, scripts: dict[str, str]) -> Iterator[EntryFile]:
    """Yield each entry file that parses, and register every entry's names with the folder.

    `scripts` holds the paths below demos/, keyed by their NFC form, for finding an entry's default demo.
    """
    for path in folder.entry_files():
        key = files.stem(path)
        default_script = scripts.get(f"{key}.py") or scripts.get(f"{key}.ipynb")
        try:
            file = folder.parsed(path, parse_entry, default_script)
        except Problems as found:
            folder.problems += found.problems
            folder.register_name(key)  # Links to the broken entry should not be reported as well.
        else:
            folder.register_entry(file.entry)
            yield file


def _demos(folder: Folder, listings: Listings, defaults: DemoDefaults) -> Iterator[Demo]:
    """Yield each listed demo that can be read, and reserve its address."""
    for _, listed in sorted(listings.items()):
        with folder.collecting():
            demo = read_demo(folder.root, listed, defaults)
            folder.reserve(addresses.demo(demo.name), Place(demo.path))
            folder.reserve(addresses.embed(demo.name), Place(demo.path))
            yield demo
