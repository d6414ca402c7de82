"""A folder into a `Dictionary`, with every problem that it has."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from site_gen import addresses, layout
from site_gen.limits import Limits
from site_gen.problems import Place, Problem, Problems, suggestion
from site_gen.read import files, references, specs
from site_gen.read.bibliography import Work, parse_works
from site_gen.read.demos import read_demo, script_path
from site_gen.read.macros import parse_macros
from site_gen.read.model import Claim, Demo, Dictionary, Entry, LearningPath
from site_gen.read.names import Names
from site_gen.read.prose import label, prose
from site_gen.read.specs import DemoSpec, EntrySpec, PathSpec
from site_gen.read.tex import Typesetter
from site_gen.read.text import Text

ENTRY_LIMIT_MB = 1
ASSET_LIMIT_MB = 20


def read_dictionary(root: Path, limits: Limits) -> tuple[Dictionary, list[Problem]]:
    """All that is sound, and the problems of the rest."""
    reader = _Reader(root.resolve(), limits)
    return reader.read(), reader.problems


class _Reader:
    def __init__(self, root: Path, limits: Limits) -> None:
        self.root, self.limits = root, limits
        self.problems: list[Problem] = []
        self.names = Names()
        self.listings: dict[str, dict[str, DemoSpec]] = defaultdict(dict)  # by script, then by entry
        self.addresses: dict[str, Place] = {}
        self.scripts = {
            files.composed(files.relative(root, file)): file
            for file in layout.files_under(root / layout.DEMOS)
            if file.suffix == ".py"
        }

    def read(self) -> Dictionary:
        entries, paths = {}, {}
        for file in layout.entry_files(self.root):
            with self.collecting():
                key = files.key_of(self.root, file)
                entries[key] = self.entry(key, file)
        for file in layout.yaml_files(self.root / layout.PATHS):
            with self.collecting():
                key = files.key_of(self.root, file)
                paths[key] = self.path(key, file)
        demos = {demo.name: demo for demo in self.demos()}
        macros = self.optional_text(layout.MACROS)
        typesetter, macro_problems = _typesetter(macros)
        works, work_problems = _works(self.optional_text(layout.REFERENCES))
        dictionary = Dictionary(
            self.root, entries, demos, paths, self.names, works, {}, typesetter, macros, self.unused(demos)
        )
        self.problems += macro_problems + work_problems
        self.problems += references.dangling(dictionary, {Path(script).stem for script in self.listings})
        return replace(dictionary, figures=self.figures(dictionary))

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except Problems as found:
            self.problems += found.problems

    def optional_text(self, path: str) -> str:
        with self.collecting():
            if os.path.lexists(self.root / path):
                return files.read_text(self.root, self.root / path, ASSET_LIMIT_MB)
        return ""

    def reserve(self, address: str, place: Place) -> None:
        """Case does not tell addresses apart, since many disks ignore it."""
        if (earlier := self.addresses.setdefault(address.casefold(), place)) != place:
            raise Problems.at(place, f"this and {earlier.path} both want the address {address}; rename one")

    def entry(self, key: str, file: Path) -> Entry:
        place = Place(files.relative(self.root, file))
        self.reserve(addresses.entry(key), place)
        try:
            entry, listed = _entry(key, place, files.read_text(self.root, file, ENTRY_LIMIT_MB))
        except Problems:
            self.names.add(key)  # links to it are not at fault
            raise
        aliases = filter(None, [entry.plural, *entry.synonyms])
        self.names.add(key, entry.name.text, (alias.text for alias in aliases))
        if listed is None:
            default = self.scripts.get(f"{layout.DEMOS}/{key}.py")
            listed = [DemoSpec(script=Text.at(place, default.name))] if default else []
        for spec in listed:
            self.listings[script_path(spec.script)][key] = spec
        names = (files.composed(Path(script_path(spec.script)).stem) for spec in listed)
        return replace(entry, demos=tuple(dict.fromkeys(names)))

    def path(self, key: str, file: Path) -> LearningPath:
        place = Place(files.relative(self.root, file))
        self.reserve(addresses.path(key), place)
        spec = specs.parse(PathSpec, place.path, files.read_text(self.root, file, ENTRY_LIMIT_MB))
        introduction = prose(spec.introduction) if spec.introduction else None
        return LearningPath(key, place, label(spec.title), introduction, tuple(spec.terms))

    def demos(self) -> Iterator[Demo]:
        for _, listings in sorted(self.listings.items()):
            with self.collecting():
                demo = read_demo(self.root, listings, self.limits)
                self.reserve(addresses.demo(demo.name), Place(demo.path))
                yield demo

    def unused(self, demos: dict[str, Demo]) -> tuple[str, ...]:
        used = {f"{os.path.dirname(demo.path)}/{name}" for demo in demos.values() for name in demo.inputs}
        return tuple(sorted(self.scripts.keys() - map(files.composed, [*used, *self.listings])))

    def figures(self, dictionary: Dictionary) -> dict[str, bytes]:
        folder = self.root / layout.FIGURES
        present = {files.composed(files.relative(folder, file)): file for file in layout.files_under(folder)}
        figures = {}
        for text in dictionary.texts():
            for image in text.find("image"):
                with self.collecting():
                    path, place = references.figure_path(image), text.place_of(image)
                    if not path or files.composed(path) not in present:
                        raise Problems.at(place, _no_figure(str(image.token.attrs["src"]), present))
                    figures[path] = files.read_bytes(
                        self.root, present[files.composed(path)], ASSET_LIMIT_MB, place
                    )
        return figures


def _no_figure(address: str, present: Iterable[str]) -> str:
    advice = f"put the file into {layout.FIGURES}/ and write ![caption](figures/NAME)"
    return f"there is no figure {address}" + suggestion(address, (f"figures/{p}" for p in present), advice)


# The three below are remembered, so that `serve` reads again only what was edited.


@lru_cache(maxsize=20_000)
def _entry(key: str, place: Place, source: str) -> tuple[Entry, list[DemoSpec] | None]:
    """An entry without its demos, and the demos as it lists them, if it does."""
    spec = specs.parse(EntrySpec, place.path, source)
    entry = Entry(
        key=key,
        place=place,
        name=label(spec.name),
        plural=label(spec.plural) if spec.plural else None,
        synonyms=tuple(map(label, spec.synonyms)),
        topic=label(spec.topic) if spec.topic else None,
        abstract=prose(spec.abstract) if spec.abstract else None,
        description=prose(spec.description),
        see_also=tuple(spec.see_also),
        claims=tuple(Claim(prose(claim.text), claim.check) for claim in spec.claims),
        demos=(),
    )
    return entry, spec.demos if "demos" in spec.model_fields_set else None


@lru_cache(maxsize=1)
def _typesetter(source: str) -> tuple[Typesetter, list[Problem]]:
    problems: list[Problem] = []
    typesetter = Typesetter(parse_macros(source, problems))
    return typesetter, problems + typesetter.problems


@lru_cache(maxsize=1)
def _works(source: str) -> tuple[dict[str, Work], list[Problem]]:
    problems: list[Problem] = []
    return parse_works(source, problems) if source else {}, problems
