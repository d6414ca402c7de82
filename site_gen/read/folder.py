"""Reads the folder of one language: entries/, or a folder of translations/, which has the same shape."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from site_gen import addresses, layout
from site_gen.problems import MAX_PROBLEMS, Place, Problem, Problems, limit_problems, suggestion
from site_gen.read import files
from site_gen.read.citations.bibliography import Works, parse_works
from site_gen.read.model import Dictionary, Entry
from site_gen.read.parse_cache import EntryNames, ParseCache, ReferenceTargets
from site_gen.read.prose import references
from site_gen.read.prose.captions import image_address
from site_gen.read.prose.names import Names
from site_gen.read.prose.parsed import InlineReference, Prose
from site_gen.read.yaml.credit import Credit, read_credit
from site_gen.read.yaml.symbols import Symbol, parse_symbols
from site_gen.read.yaml.text import Text
from site_gen.tex.macros import parse_macros
from site_gen.tex.typesetter import Typesetter

ASSET_LIMIT_MB = 20
# Broken references are found first and may use up `MAX_PROBLEMS`, so this leaves room for missing figures.
MAX_PROBLEMS_WITH_FIGURES = 2 * MAX_PROBLEMS

Parsed = TypeVar("Parsed")


class Folder:
    """One read of a language's folder, which collects its entries' names, its addresses and its problems."""

    def __init__(self, root: Path, path: str, cache: ParseCache, resolves_references: bool = True) -> None:
        """`path` leads from `root` to the folder, as "entries" and "translations/es" do."""
        self.root = root
        self.path = path
        self.cache = cache
        self.relative_paths = list(layout.paths_under(root / path))  # Each file's path from this folder.
        self.problems: list[Problem] = []
        self._resolves_references = resolves_references
        self._entry_names: list[EntryNames] = []
        self._places_by_address: dict[str, Place] = {}

    @contextmanager
    def collect_problems(self) -> Iterator[None]:
        """Catch `Problems` raised in the `with` block, and add them to `self.problems`."""
        try:
            yield
        except Problems as error:
            self.problems += error.problems

    def entry_files(self) -> list[str]:
        """Return the paths of the folder's entries, from the dictionary's root."""
        paths = (f"{self.path}/{path}" for path in self.relative_paths if layout.is_entry(path))
        symbols_path = layout.symbols_of(self.path)
        return [path for path in paths if path != symbols_path]

    def unread_file_warnings(self) -> Iterator[Problem]:
        """Yield a warning for each file in the folder that nothing reads, such as a CSV file of terms."""
        for path in self.relative_paths:
            is_read = layout.is_yaml(path) or path in ("macros.tex", "references.bib")
            is_figure = path.startswith("figures/")
            is_for_people = path.upper().startswith(("README", "LICENSE"))
            if not (is_read or is_figure or is_for_people):
                message = "this file is not read; an entry is a .yaml file, and a picture belongs in figures/"
                yield Problem(Place(f"{self.path}/{path}"), message)

    def learning_path_files(self) -> list[str]:
        """Return the paths of the YAML files below paths/, from the dictionary's root."""
        paths = [path for path in self.relative_paths if path.startswith("paths/") and layout.is_yaml(path)]
        return [f"{self.path}/{path}" for path in paths]

    def parse_file(
        self, path: str, parse: Callable[[str, str, Any], Parsed], dependency: object = None
    ) -> Parsed:
        """Read and parse a file, or return the cached result if the file and `dependency` are unchanged.

        `dependency` is what `parse` needs besides the file, such as a translation's original entry.
        """

        def read_and_parse() -> Parsed:
            """Parse the file anew. The cache calls this only if it has no valid result."""
            text = files.read_text(self.root, self.root / path, files.YAML_LIMIT_MB)
            return parse(path, text, dependency)

        absolute_path = f"{self.root}/{path}"
        return self.cache.parse_if_changed(absolute_path, dependency, read_and_parse)

    def reserve_address(self, address: str, place: Place) -> None:
        """Reserve an address for what is defined at `place`, and record a problem if it is taken."""
        # Many file systems ignore case, so two addresses that differ only in case would be one file.
        first_place = self._places_by_address.setdefault(address.casefold(), place)
        was_already_taken = first_place is not place
        if was_already_taken:
            message = f"this and {first_place.path} both want the address {address}; rename one"
            self.problems.append(Problem(place, message))

    def register_name(self, key: str, name: str = "", aliases: tuple[str, ...] = ()) -> None:
        """Register a key, name and aliases by which links can refer to an entry."""
        self._entry_names.append((key, name, aliases))

    def names(self) -> Names:
        """Return the index of all names that were registered with `register_name` or `register_entry`."""
        return self.cache.names(self._entry_names)

    def register_entry(self, entry: Entry, other_aliases: tuple[str, ...] = ()) -> None:
        """Register an entry's names for links, and reserve its address."""
        self.register_name(entry.key, entry.name.text, entry.aliases + other_aliases)
        self.reserve_address(addresses.entry(entry.key), entry.place)

    def optional_text(self, name: str) -> str:
        """Return the text of a file in this folder, or "" if it is missing or unreadable."""
        with self.collect_problems():
            if name in self.relative_paths:
                return files.read_text(self.root, self.root / self.path / name, ASSET_LIMIT_MB)
        return ""

    def typesetter(self, macros: str, inherited_macros: str = "") -> Typesetter:
        """Return a typesetter for the text of this folder's macros.tex, and record that file's problems.

        `inherited_macros` is the text of the original's macros.tex, which a translation's macros override.
        """
        typesetter, problems = _make_typesetter(macros, inherited_macros)
        self.problems += self._placed_in_file(problems, "macros.tex")
        return typesetter

    def works(self) -> Works:
        """Return the works in this folder's references.bib, and record that file's problems."""
        source = self.optional_text("references.bib")
        works, problems = _parse_bibliography(source)
        self.problems += self._placed_in_file(problems, "references.bib")
        return works

    def symbols(self) -> tuple[Symbol, ...]:
        """Return the symbols of this language, or none if its symbols.yaml is missing or has problems."""
        path = layout.symbols_of(self.path)
        with self.collect_problems():
            # `lexists` is also true for a broken link, which `parse_file` then reports.
            if os.path.lexists(self.root / path):
                return self.parse_file(path, parse_symbols)
        return ()

    def credit(self) -> Credit:
        """Return the authors, DOI and year from CITATION.cff, which are empty if it is missing or faulty."""
        try:
            return read_credit(self.root)
        except Problems as error:
            self.problems += error.problems
            return Credit()

    def _placed_in_file(self, problems: list[Problem], name: str) -> list[Problem]:
        """Return the problems with their paths changed to that of the file `name` in this folder."""
        path = f"{self.path}/{name}"
        return [replace(problem, place=Place(path, problem.place.line)) for problem in problems]

    def resolve_references(self, dictionary: Dictionary, demo_names: set[str]) -> Dictionary:
        """Check the references in a dictionary's prose, and return it with its figures and backlinks.

        The result lacks the learning paths that have only drafts. `demo_names` are the demos that the prose
        may name, including those that could not be read.
        """
        public_dictionary = _without_draft_paths(dictionary)
        if not self._resolves_references:
            return public_dictionary
        # The whole dictionary is checked, so that learning paths of drafts get checked too.
        self._check_references(dictionary, demo_names)
        backlinks = self.cache.backlinks(public_dictionary)
        figures = self._read_figures(public_dictionary)
        return replace(public_dictionary, figures=figures, backlinks=backlinks)

    def _check_references(self, dictionary: Dictionary, demo_names: set[str]) -> None:
        """Record a problem for each broken reference, skipping entries that the cache knows to be valid."""
        reference_targets = ReferenceTargets(
            dictionary.names, dictionary.typesetter, dictionary.works.keys(), demo_names
        )
        cached_entries = self.cache.valid_entries(reference_targets)
        own_entries = dictionary.own_entries  # An untranslated entry has been checked in the original.
        entries_to_check = {key: entry for key, entry in own_entries.items() if entry not in cached_entries}

        problems = self._broken_references(replace(dictionary, entries=entries_to_check), demo_names)
        self.problems += problems

        still_valid_entries = cached_entries.intersection(dictionary.entries.values())
        newly_valid_entries = _entries_found_valid(entries_to_check.values(), problems)
        self.cache.remember_valid_entries(still_valid_entries | newly_valid_entries, reference_targets)

    def _broken_references(self, dictionary: Dictionary, demo_names: set[str]) -> list[Problem]:
        """Return a problem for each broken reference in this folder's texts, up to the limit of problems."""
        problems = references.reference_problems(dictionary, demo_names)
        is_translation = dictionary.original is not None
        if is_translation:
            # Texts from outside this folder are inherited, and were checked when the original was read.
            problems = (problem for problem in problems if problem.place.path.startswith(self.path))
        return list(limit_problems(problems))

    def _read_figures(self, dictionary: Dictionary) -> dict[str, bytes]:
        """Return the contents of the figures that texts refer to, keyed by their names below figures/."""
        paths_by_name = self._figure_files()
        contents_by_name: dict[str, bytes] = {}
        for prose, image in _images_not_from_demos(dictionary):
            name = references.figure_path(image)  # The name is None for an image outside figures/.
            if name in contents_by_name:
                continue
            if len(self.problems) > MAX_PROBLEMS_WITH_FIGURES:
                break  # Suggesting a name for each of very many missing figures would be slow.

            place = prose.place_of(image)
            if name is None or files.nfc(name) not in paths_by_name:
                url = str(image.token.attrs["src"])
                message = self._missing_figure_message(url, paths_by_name)
                self.problems.append(Problem(place, message))
                continue
            file = self.root / paths_by_name[files.nfc(name)]
            with self.collect_problems():
                contents_by_name[name] = files.read_bytes(self.root, file, ASSET_LIMIT_MB, place)
        return contents_by_name

    def _figure_files(self) -> dict[str, str]:
        """Return each figure's path from the root, keyed by its path below figures/ in Unicode form NFC.

        A translation's figure overrides the original's of the same name.
        """
        figure_files = {}
        for folder in (layout.ENTRIES, self.path):
            for name in layout.paths_under(self.root / folder / "figures"):
                figure_files[files.nfc(name)] = f"{folder}/figures/{name}"
        return figure_files

    def _missing_figure_message(self, url: str, existing_paths: Iterable[str]) -> str:
        """Return the error message for an image's URL that is none of the paths below figures/."""
        advice = f"put the file into {self.path}/figures/ and write ![caption](figures/NAME)"
        advice += ", or write ![caption](DEMO-files/NAME) for a file that a demo saves"
        valid_urls = [f"figures/{path}" for path in existing_paths]
        return f"there is no figure {url}{suggestion(url, valid_urls, advice)}"


def _entries_found_valid(entries: Iterable[Entry], problems: list[Problem]) -> set[Entry]:
    """Return the entries in whose files a check found no problem, or none if the check stopped early."""
    has_stopped_early = len(problems) > MAX_PROBLEMS
    if has_stopped_early:
        return set()
    broken_paths = {problem.place.path for problem in problems}
    return {entry for entry in entries if entry.place.path not in broken_paths}


def _images_not_from_demos(dictionary: Dictionary) -> Iterator[tuple[Prose, InlineReference]]:
    """Yield each image with the text that holds it, except the pictures that a demo saves when it runs."""
    demo_folders = addresses.folders_of_all(dictionary.demos)
    for prose in dictionary.texts(with_reference="image"):
        for image in prose.find("image"):
            address = image_address(image.token)
            if not address.startswith(demo_folders):
                yield prose, image


def _without_draft_paths(dictionary: Dictionary) -> Dictionary:
    """Return a dictionary without the learning paths whose entries are all drafts in its language."""

    def is_draft(term: Text) -> bool:
        """Return whether a term in a learning path names an entry that is a draft."""
        names = dictionary.names_at(term.place)
        if names.error_in(term):  # The term means no entry, or several.
            return False
        return names[term] in dictionary.drafts

    public_paths = {}
    for path_id, path in dictionary.paths.items():
        has_only_drafts = bool(path.terms) and all(map(is_draft, path.terms))
        if not has_only_drafts:
            public_paths[path_id] = path
    return replace(dictionary, paths=public_paths)


@lru_cache(maxsize=32)
def _make_typesetter(own_source: str, inherited_source: str) -> tuple[Typesetter, list[Problem]]:
    """Return a typesetter for a language's own and inherited macros, and the problems of its own.

    Both arguments are the text of a macros.tex. An own macro overrides an inherited one of the same name.
    """
    problems: list[Problem] = []
    own_macros = parse_macros(own_source, problems)
    # A problem in an inherited macro is reported when the original is read.
    ignored_problems: list[Problem] = []
    inherited_macros = parse_macros(inherited_source, ignored_problems)
    macros_by_name = {macro.name: macro for macro in (*inherited_macros, *own_macros)}
    typesetter = Typesetter(list(macros_by_name.values()))

    for problem in typesetter.problems:
        # The typesetter gives a problem the very `Place` object of its macro. Only that object's identity
        # tells an own macro from an inherited one on the same line of the other macros.tex.
        is_about_own_macro = any(problem.place is macro.place for macro in own_macros)
        if is_about_own_macro:
            problems.append(problem)
    return typesetter, problems


@lru_cache(maxsize=32)
def _parse_bibliography(source: str) -> tuple[Works, list[Problem]]:
    """Return the works in the text of a references.bib, and its problems."""
    if not source:
        return Works({}, unreadable={}), []  # This saves importing the BibTeX parser, which is slow.
    problems: list[Problem] = []
    works = parse_works(source, problems)
    return works, problems
