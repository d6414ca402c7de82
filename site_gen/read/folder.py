"""Reads the folder of one language: entries/, or a folder of translations/, which has the same shape."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from site_gen import addresses, layout
from site_gen.problems import MAX_PROBLEMS, Place, Problem, Problems, capped, suggestion
from site_gen.read import files
from site_gen.read.citations.bibliography import Works, parse_works
from site_gen.read.model import Dictionary, Entry
from site_gen.read.parse_cache import Naming, ParseCache
from site_gen.read.prose import references
from site_gen.read.prose.names import Names
from site_gen.read.yaml.credit import Credit, read_credit
from site_gen.read.yaml.symbols import Symbol, parse_symbols
from site_gen.tex.macros import parse_macros
from site_gen.tex.typesetter import Typesetter

ENTRY_LIMIT_MB = 1
ASSET_LIMIT_MB = 20

Parsed = TypeVar("Parsed")


class Folder:
    """One read of a language's folder, which collects its entries' names, its addresses and its problems."""

    def __init__(self, root: Path, path: str, cache: ParseCache, resolves: bool = True) -> None:
        self.root, self.path, self.cache, self._resolves = root, path, cache, resolves
        self.contents = list(layout.paths_under(root / path))
        self.problems: list[Problem] = []
        self._namings: list[Naming] = []
        self._addresses: dict[str, Place] = {}
        self._top = f"{root}/"

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Catch `Problems` raised in the `with` block, and add them to `self.problems`."""
        try:
            yield
        except Problems as found:
            self.problems += found.problems

    def entry_files(self) -> list[str]:
        paths = (f"{self.path}/{path}" for path in self.contents if layout.is_entry(path))
        symbols = layout.symbols_of(self.path)
        return [path for path in paths if path != symbols]

    def unread_files(self) -> Iterator[Problem]:
        """Yield a warning for each file in the folder that nothing reads, such as a CSV file of terms."""
        for path in self.contents:
            is_read = layout.is_yaml(path) or path in ("macros.tex", "references.bib")
            is_figure = path.startswith("figures/")
            is_for_people = path.upper().startswith(("README", "LICENSE"))
            if not (is_read or is_figure or is_for_people):
                message = "this file is not read; an entry is a .yaml file, and a picture belongs in figures/"
                yield Problem(Place(f"{self.path}/{path}"), message)

    def learning_path_files(self) -> list[str]:
        return [f"{self.path}/{p}" for p in self.contents if p.startswith("paths/") and layout.is_yaml(p)]

    def parsed(self, path: str, parse: Callable[[str, str, Any], Parsed], given: object) -> Parsed:
        """Return `parse(path, text, given)`, from the cache if the file and `given` are unchanged."""
        return self.cache.parsed(
            self._top + path,
            given,
            lambda: parse(path, files.read_text(self.root, self.root / path, ENTRY_LIMIT_MB), given),
        )

    def reserve(self, address: str, place: Place) -> None:
        """Claim an address, and record a problem if it is taken. Case is ignored, as many disks ignore it."""
        earlier = self._addresses.setdefault(address.casefold(), place)
        if earlier is not place:
            message = f"this and {earlier.path} both want the address {address}; rename one"
            self.problems.append(Problem(place, message))

    def register_name(self, key: str, name: str = "", aliases: tuple[str, ...] = ()) -> None:
        """Register a key, name and aliases by which links can refer to an entry."""
        self._namings.append((key, name, aliases))

    def names(self) -> Names:
        """Return the index of all names that were registered with `register_name` or `register_entry`."""
        return self.cache.names(self._namings)

    def register_entry(self, entry: Entry, other_aliases: tuple[str, ...] = ()) -> None:
        """Register an entry's names for links, and reserve its address."""
        self.register_name(entry.key, entry.name.text, entry.aliases + other_aliases)
        self.reserve(addresses.entry(entry.key), entry.place)

    def optional_text(self, name: str) -> str:
        """Return the text of a file in this folder, or "" if it is missing or unreadable."""
        with self.collecting():
            if name in self.contents:
                return files.read_text(self.root, self.root / self.path / name, ASSET_LIMIT_MB)
        return ""

    def typesetter(self, macros: str, inherited: str = "") -> Typesetter:
        """Return a typesetter for the source of macros.tex, whose macros override the `inherited` ones."""
        typesetter, problems = _typesetter(macros, inherited)
        self.problems += self._located(problems, "macros.tex")
        return typesetter

    def works(self) -> Works:
        """Return the works in this folder's references.bib."""
        works, problems = _works(self.optional_text("references.bib"))
        self.problems += self._located(problems, "references.bib")
        return works

    def symbols(self) -> tuple[Symbol, ...]:
        """Return the symbols of this language, or none if its symbols.yaml is missing or has problems."""
        path = layout.symbols_of(self.path)
        with self.collecting():
            if os.path.lexists(self.root / path):
                return self.parsed(path, parse_symbols, None)
        return ()

    def credit(self) -> Credit:
        """Return the authors, DOI and year from CITATION.cff, which are empty if there is no such file."""
        with self.collecting():
            return read_credit(self.root)
        return Credit()

    def _located(self, problems: list[Problem], name: str) -> list[Problem]:
        """Return the problems with their paths changed to that of the file `name` in this folder."""
        return [
            replace(problem, place=Place(f"{self.path}/{name}", problem.place.line)) for problem in problems
        ]

    def resolve_references(self, dictionary: Dictionary, demo_names: set[str]) -> Dictionary:
        """Check the references in a dictionary's prose, and return it with its figures and backlinks.

        Learning paths that have only drafts are left out. `demo_names` includes demos with problems.
        """
        if not self._resolves:
            return _without_draft_paths(dictionary)
        self._check_references(dictionary, demo_names)
        dictionary = _without_draft_paths(dictionary)
        backlinks = self.cache.backlinks(dictionary.entries.values())
        return replace(dictionary, figures=self._figures(dictionary), backlinks=backlinks)

    def _check_references(self, dictionary: Dictionary, demo_names: set[str]) -> None:
        """Record a problem for each broken reference, skipping entries that the cache knows to be valid."""
        vocabulary = dictionary.names, dictionary.typesetter, dictionary.works.keys(), demo_names
        valid = self.cache.valid_entries if vocabulary == self.cache.vocabulary else set()
        unchecked = {key: entry for key, entry in dictionary.entries.items() if entry not in valid}
        found = references.dangling(replace(dictionary, entries=unchecked), demo_names)
        if dictionary.original:
            # What a translation inherits has been checked in the original, with the original's macros.
            found = (problem for problem in found if problem.place.path.startswith(self.path))
        problems = list(capped(found))
        self.problems += problems

        self.cache.vocabulary = vocabulary
        self.cache.valid_entries = valid.intersection(dictionary.entries.values())
        has_checked_all = len(problems) <= MAX_PROBLEMS
        if has_checked_all:
            broken_paths = {problem.place.path for problem in problems}
            for entry in unchecked.values():
                if entry.place.path not in broken_paths:
                    self.cache.valid_entries.add(entry)

    def _figures(self, dictionary: Dictionary) -> dict[str, bytes]:
        """Return the contents of the figures that texts refer to, keyed by path below figures/.

        A translation's figure overrides the original's of the same name.
        """
        present = {}
        for folder in (layout.ENTRIES, self.path):
            for name in layout.paths_under(self.root / folder / "figures"):
                present[files.nfc(name)] = f"{folder}/figures/{name}"
        demo_folders = addresses.folders_of_all(dictionary.demos)
        figures: dict[str, bytes] = {}
        for text in dictionary.texts("image"):
            for image in text.find("image"):
                path = references.figure_path(image)
                source = str(image.token.attrs["src"])
                if path in figures:
                    continue
                if addresses.resolved(source).startswith(demo_folders):
                    continue  # Whether a demo draws its picture is known only after its run.
                if len(self.problems) > 2 * MAX_PROBLEMS:
                    return figures  # Each missing figure costs a search for the name that was meant.
                file = present.get(files.nfc(path)) if path else None
                place = text.place_of(image)
                with self.collecting():
                    if not path or not file:
                        raise Problems.at(place, self._no_figure(source, present))
                    figures[path] = files.read_bytes(self.root, self.root / file, ASSET_LIMIT_MB, place)
        return figures

    def _no_figure(self, typed: str, present: Iterable[str]) -> str:
        """Return the error message for a figure that does not exist."""
        advice = f"put the file into {self.path}/figures/ and write ![caption](figures/NAME)"
        advice += ", or write ![caption](DEMO-files/NAME) for a file that a demo saves"
        known = [f"figures/{path}" for path in present]
        return f"there is no figure {typed}{suggestion(typed, known, advice)}"


def _without_draft_paths(dictionary: Dictionary) -> Dictionary:
    """Return a dictionary without the learning paths whose entries are all drafts in its language."""

    def is_draft(target: str) -> bool:
        return not dictionary.names.error_in(target) and dictionary.names[target] in dictionary.drafts

    paths = {}
    for identifier, path in dictionary.paths.items():
        has_only_drafts = bool(path.terms) and all(map(is_draft, path.terms))
        if not has_only_drafts:
            paths[identifier] = path
    return replace(dictionary, paths=paths)


@lru_cache(maxsize=32)
def _typesetter(source: str, inherited: str) -> tuple[Typesetter, list[Problem]]:
    """Return a typesetter for the inherited macros and those in `source`, and the problems of the latter."""
    problems: list[Problem] = []
    own = parse_macros(source, problems)
    by_name = {macro.name: macro for macro in (*parse_macros(inherited, []), *own)}
    typesetter = Typesetter(list(by_name.values()))
    # A problem in an inherited macro is reported when the original is read.
    for problem in typesetter.problems:
        if any(problem.place is macro.place for macro in own):
            problems.append(problem)
    return typesetter, problems


@lru_cache(maxsize=32)
def _works(source: str) -> tuple[Works, list[Problem]]:
    """Return the works in the text of a references.bib, and its problems."""
    if not source:
        return Works({}, {}), []
    problems: list[Problem] = []
    works = parse_works(source, problems)
    return works, problems
