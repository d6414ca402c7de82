"""Reads a dictionary's folder into a `Dictionary`, and collects all its problems."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from site_gen import addresses, layout
from site_gen.items import item_path
from site_gen.problems import Place, Problem, Problems
from site_gen.read import files, import_record
from site_gen.read.demos.demo import (
    SCRIPT_SUFFIXES,
    local_packages_of,
    read_demo,
    script_path,
    shared_sources,
    sources_of,
)
from site_gen.read.folder import Folder
from site_gen.read.history import History, history_of
from site_gen.read.latex_origins import origins_in
from site_gen.read.model import Demo, DemoDefaults, Dictionary, Entry, LearningPath
from site_gen.read.parse_cache import ParseCache
from site_gen.read.prose.syntax import VALUE
from site_gen.read.translations import languages_in, read_translation
from site_gen.read.yaml.credit import citation_files
from site_gen.read.yaml.entries import EntryFile, parse_entry, parse_path
from site_gen.read.yaml.specs import DemoSpec

# The outer key is a script's path, and the inner one an entry's key.
Listings = dict[str, dict[str, DemoSpec]]

SHALLOW_CLONE_WARNING = (
    "this clone is shallow, so pages have no dates; fetch its history with 'git fetch --unshallow'"
)


def read_dictionary(root: Path, defaults: DemoDefaults) -> tuple[Dictionary, list[Problem]]:
    """Return the dictionary at `root`, without its drafts, and its problems."""
    return Reader(root).read(defaults)


class Reader:
    """A reader of one dictionary, which on later reads parses only the files that have changed."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.other_sources: tuple[Path, ...] = ()  # The last read also depended on these paths.
        self._caches_by_folder: dict[str, ParseCache] = defaultdict(ParseCache)

    def read(
        self, defaults: DemoDefaults, with_drafts: bool = False, resolves_references: bool = True
    ) -> tuple[Dictionary, list[Problem]]:
        """Return the dictionary made of all files that could be read, and the problems that were found.

        `resolves_references=False` saves parsing the prose. Its references then go unchecked, and the
        dictionary has no figures or backlinks.
        """
        original_folder = self._open_folder(layout.ENTRIES, resolves_references=resolves_references)
        learning_paths = _read_learning_paths(original_folder)
        original = _read_original(original_folder, learning_paths, defaults, with_drafts)
        self.other_sources = original.other_sources
        problems = list(original_folder.problems)
        warnings = [*original.warnings, *original_folder.unread_file_warnings()]

        languages = list(languages_in(self.root, problems))
        translations = {}
        for language in languages:
            folder = self._open_folder(
                f"{layout.TRANSLATIONS}/{language}", resolves_references=resolves_references
            )
            translations[language] = read_translation(folder, original, learning_paths, with_drafts)
            problems += folder.problems
            warnings += folder.unread_file_warnings()

        _record_quoted_items(original.demos, [original, *translations.values()])
        dictionary = replace(original, translations=translations, warnings=tuple(warnings))
        return dictionary, problems

    def _open_folder(self, path: str, resolves_references: bool) -> Folder:
        """Return a new `Folder` for a language, which shares its cache with the earlier ones at that path."""
        return Folder(self.root, path, self._caches_by_folder[path], resolves_references)


def _record_quoted_items(demos: dict[str, Demo], dictionaries: list[Dictionary]) -> None:
    """Note in each demo which items and attributes of its variables the texts quote.

    For example, a text with `{{ gd.w[0] }}` adds "w[0]" to the `items` of the demo gd.

    The dict `demos` is changed in place, since the dictionaries of all languages share it.
    """
    texts_with_values: list[str] = []
    for dictionary in dictionaries:
        texts_with_values += [prose.text for prose in dictionary.texts() if "{{" in prose.text]

    items_by_demo: dict[str, set[str]] = defaultdict(set)
    for value in VALUE.finditer("\n".join(texts_with_values)):
        expression = value["variable"]
        if _is_item_or_attribute(expression):
            items_by_demo[value["demo"]].add(expression)

    for name, items in items_by_demo.items():
        if name in demos:
            demos[name] = replace(demos[name], items=tuple(sorted(items)))


def _is_item_or_attribute(expression: str) -> bool:
    """Return whether an expression is like `w[0]` or `fit.score`, and not like `w` or `len(w)`."""
    is_whole_variable = expression.isidentifier()
    return not is_whole_variable and item_path(expression) is not None


def _read_learning_paths(folder: Folder) -> dict[str, LearningPath]:
    """Return each learning path that parses, by its id, and reserve its address."""
    learning_paths = {}
    for file in folder.learning_path_files():
        with folder.collect_problems():
            learning_path = folder.parse_file(file, parse_path)
            learning_paths[learning_path.id] = learning_path
            folder.reserve_address(addresses.path(learning_path.id), learning_path.place)
    return learning_paths


def _read_original(
    folder: Folder, learning_paths: dict[str, LearningPath], defaults: DemoDefaults, with_drafts: bool
) -> Dictionary:
    """Return the dictionary in its original language. Problems are added to `folder.problems`."""
    root = folder.root
    scripts = _script_paths(root / defaults.folder)
    entry_files = list(_read_entry_files(folder, scripts))
    public_files = [file for file in entry_files if file.entry.is_public(with_drafts)]
    entries = {file.entry.key: file.entry for file in public_files}
    drafts = {file.entry.key: file.entry for file in entry_files if file.entry.key not in entries}
    _reserve_former_addresses(folder, entries.values())

    listings_by_script_path = _demo_listings(public_files, defaults)
    demos = {demo.name: demo for demo in _read_demos(folder, listings_by_script_path, defaults)}
    latex_records = _read_import_records(folder)
    macros = folder.optional_text("macros.tex")
    history = history_of(root)

    dictionary = Dictionary(
        root=root,
        entries=entries,
        drafts=drafts,
        demos=demos,
        paths=learning_paths,
        names=folder.names(),
        works=folder.works(),
        typesetter=folder.typesetter(macros),
        macros=macros,
        history=history,
        symbols=folder.symbols(),
        credit=folder.credit(),
        latex_records=latex_records,
        latex_origins=origins_in(root, latex_records),
        unused_scripts=_unused_scripts(scripts, entry_files, demos, defaults),
        warnings=tuple(_warnings(history, demos)),
        other_sources=(
            *_demo_sources(root, listings_by_script_path, demos, defaults),
            *citation_files(root),
            *import_record.watched_files(root, latex_records),
        ),
    )
    # `demos` lacks those that could not be read, and a reference to one of them is no further problem.
    listed_demo_names = {Path(path).stem for path in listings_by_script_path}
    return folder.resolve_references(dictionary, listed_demo_names)


def _reserve_former_addresses(folder: Folder, entries: Iterable[Entry]) -> None:
    """Reserve the addresses that the entries had under their former keys."""
    for entry in entries:
        for former_key in entry.former_keys:
            folder.reserve_address(addresses.entry(files.nfc(former_key)), former_key.place)


def _read_import_records(folder: Folder) -> dict[str, import_record.ImportRecord]:
    """Return the import records of all languages. If one is damaged, record that problem and return none."""
    with folder.collect_problems():
        return import_record.read_records(folder.root)
    return {}


def _script_paths(demos_folder: Path) -> dict[str, str]:
    """Return the path of each script and notebook below a folder, keyed by that path in Unicode form NFC."""
    paths = layout.paths_under(demos_folder)
    return {files.nfc(path): path for path in paths if path.endswith(SCRIPT_SUFFIXES)}


def _warnings(history: History, demos: dict[str, Demo]) -> Iterator[Problem]:
    """Yield a warning if the clone is shallow, and then the warnings about the demos' scripts."""
    if history.is_shallow:
        yield Problem(Place(layout.CONFIG), SHALLOW_CLONE_WARNING)
    for demo in demos.values():
        yield from demo.script.warnings


def _demo_listings(entry_files: list[EntryFile], defaults: DemoDefaults) -> Listings:
    """Return each demo as each of these entries lists it, keyed by script path and then by entry key."""
    listings: Listings = defaultdict(dict)
    for file in entry_files:
        for spec in file.demo_specs:
            path = script_path(spec.script, defaults.folder)
            listings[path][file.entry.key] = spec
    return listings


def _unused_scripts(
    scripts: Collection[str], entry_files: list[EntryFile], demos: dict[str, Demo], defaults: DemoDefaults
) -> tuple[str, ...]:
    """Return the paths of the scripts that no entry or draft lists, and that no demo has as an input.

    `scripts` are paths from the folder of the demos. The result has paths from the dictionary's root.
    """
    unused_scripts = set(scripts)
    for path in _listed_scripts_and_inputs(entry_files, demos, defaults):
        path_in_folder = files.nfc(path).removeprefix(f"{defaults.folder}/")
        stem, _ = os.path.splitext(path_in_folder)
        # Jupytext pairs a.py with a.ipynb, so both count as used if one is.
        unused_scripts -= {stem + suffix for suffix in SCRIPT_SUFFIXES}
    return tuple(f"{defaults.folder}/{script}" for script in sorted(unused_scripts))


def _listed_scripts_and_inputs(
    entry_files: list[EntryFile], demos: dict[str, Demo], defaults: DemoDefaults
) -> Iterator[str]:
    """Yield the path from the dictionary's root of each script that entries list, and of each demo input."""
    listings_by_script_path = _demo_listings(entry_files, defaults)
    yield from listings_by_script_path.keys()
    for demo in demos.values():
        for path_from_script in demo.inputs:
            yield os.path.normpath(f"{demo.folder}/{path_from_script}")


def _demo_sources(
    root: Path, listings_by_script_path: Listings, demos: dict[str, Demo], defaults: DemoDefaults
) -> Iterator[Path]:
    """Yield the paths at or below which a change can affect a demo."""
    for specs_by_entry_key in listings_by_script_path.values():
        for spec in specs_by_entry_key.values():
            # The option `inputs` names files within the dictionary, and the option `reads` files outside it.
            names_own_files = spec.inputs or spec.reads
            if names_own_files:
                yield from sources_of(root, spec, defaults)
    yield from shared_sources(root, defaults)  # These include the folder of the scripts.
    for demo in demos.values():
        yield from local_packages_of(root, demo)


def _read_entry_files(folder: Folder, scripts: dict[str, str]) -> Iterator[EntryFile]:
    """Yield each entry file that parses, and register every entry's names with the folder.

    The default demo of the entry `gd` is the script gd.py or gd.ipynb. It is looked up in `scripts`, which
    maps each script's path in Unicode form NFC to the path as it is spelled on disk.
    """
    for path in folder.entry_files():
        key = files.stem(path)
        default_script = scripts.get(f"{key}.py") or scripts.get(f"{key}.ipynb")
        try:
            file = folder.parse_file(path, parse_entry, default_script)
        except Problems as error:
            folder.problems += error.problems
            folder.register_name(key)  # Otherwise, each link to this entry would be a further problem.
        else:
            folder.register_entry(file.entry)
            yield file


def _read_demos(folder: Folder, listings: Listings, defaults: DemoDefaults) -> Iterator[Demo]:
    """Yield each listed demo that can be read, and reserve the addresses of its page and its embed."""
    for path in sorted(listings):
        with folder.collect_problems():
            demo = read_demo(folder.root, listings[path], defaults)
            folder.reserve_address(addresses.demo(demo.name), Place(demo.path))
            folder.reserve_address(addresses.embed(demo.name), Place(demo.path))
            yield demo
