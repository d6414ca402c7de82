"""A demo beside its result, block by block: what its page, script and notebook are made from."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from site_gen import addresses
from site_gen.problems import Place
from site_gen.read.demos.parameters import Choice, Parameter
from site_gen.read.model import Demo
from site_gen.read.prose.parsed import label
from site_gen.read.yaml.text import Text
from site_gen.render.demo.artifacts import Artifact
from site_gen.render.demo.controls import Control, Position, control_for
from site_gen.render.demo.highlighting import cached_highlighter
from site_gen.render.demo.outputs import SUFFIXES, Outputs, Shown
from site_gen.render.demo.sections import Section, anchors_for, sections_of
from site_gen.render.pages.terms import Label, Terms
from site_gen.run.checks import Check
from site_gen.run.result import BlockResult, Result
from site_gen.tex.typesetter import TexError


@dataclass(frozen=True)
class Showcase:
    """A demo together with its result, from which its page, script and notebook are made."""

    demo: Demo
    result: Result
    sections: list[Section]
    input_at: dict[str, Artifact]  # The inputs, keyed by their paths relative to the script.
    outputs: Outputs
    make_title: Callable[[Demo], Label]
    variant_results: Mapping[Choice, Result]
    variant_of: "Showcase | None" = None
    choice: Choice | None = None  # The value with which a variant ran.

    @property
    def written(self) -> "Showcase":
        """The showcase of the run with the values that the script has."""
        return self.variant_of or self

    @cached_property
    def variants(self) -> dict[Choice, "Showcase"]:
        return {choice: self._variant(choice, result) for choice, result in self.variant_results.items()}

    def _variant(self, choice: Choice, result: Result) -> "Showcase":
        demo = replace(self.demo, script=self.demo.script.variants[choice])
        files_at, shown_at, *_ = addresses.folders_of(f"{self.name}.{choice.id}")
        outputs = Outputs(result, files_at, shown_at, published=self.artifacts)
        sections = sections_of(demo, result, outputs, written=self.sections)
        return replace(
            self, demo=demo, result=result, sections=sections, outputs=outputs, variant_of=self, choice=choice
        )

    @cached_property
    def parameters(self) -> list[Parameter]:
        """The parameters whose values have all run. Only these get a control."""
        have_run = self.variant_results.keys()
        return [parameter for parameter in self.demo.script.parameters if have_run >= set(parameter.others)]

    @cached_property
    def controls(self) -> dict[str, Control]:
        """The control of each parameter, keyed by the parameter's name."""
        if self.variant_of:
            return self.variant_of.controls
        variants = {choice: variant.sections for choice, variant in self.variants.items()}
        return {each.name: control_for(each, self.sections, variants) for each in self.parameters}

    def with_controls(self, section: Section) -> Iterator[tuple[list[Shown], list[Parameter]]]:
        """Yield a section's items in groups, each with the parameters whose controls stand below it."""
        controls = [c for c in self.controls.values() if self.sections[c.position[0]] is section]
        start, usual = 0, (section.written or section).shown
        for index in sorted({control.position[1] for control in controls}):
            found = section.index_like(index) if index < len(usual) else None
            end = len(section.shown) if found is None else max(start, found + 1)
            yield section.shown[start:end], [c.parameter for c in controls if c.position[1] == index]
            start = end
        yield section.shown[start:], []

    def position_of(self, artifact: Artifact | None) -> Position | None:
        """Return where the page shows a picture, or None if it does not."""
        items = ((n, i, item) for n, each in enumerate(self.sections) for i, item in enumerate(each.shown))
        return next(
            ((n, i) for n, i, item in items if artifact and artifact in (item.artifact, item.saved_as)), None
        )

    def parameters_changing(self, position: Position | None) -> list[Parameter]:
        return [control.parameter for control in self.controls.values() if position in control.changes]

    def item_at(self, position: Position) -> Shown | None:
        """Return what this run shows in the place of the written run's item at a position, if anything."""
        section = self.sections[position[0]]
        index = section.index_like(position[1])
        return None if index is None else section.shown[index]

    @cached_property
    def main_position(self) -> Position | None:
        """The position of the main picture, or else of the first output with a control, or of any figure."""
        controlled = (position for control in self.controls.values() for position in control.changes)
        figures = (
            (n, i) for n, each in enumerate(self.sections) for i, x in enumerate(each.shown) if x.is_figure
        )
        return self.position_of(self.main_picture) or min(controlled, default=None) or next(figures, None)

    def check_like(self, check: Check) -> Check | None:
        """Return this run's outcome of a check of the written run, or None if the run did not reach it.

        A check's name can have a computed number in it, so the lines that printed a check also identify it.
        """
        same_name = [other for other in self.result.checks if other.name == check.name]
        usual = [other for other in self.written.result.checks if other.lines == check.lines]
        same_lines = [other for other in self.result.checks if other.lines == check.lines]
        if len(same_name) != 1 and len(usual) == len(same_lines):
            return same_lines[usual.index(check)]
        return same_name[0] if same_name else None

    @cached_property
    def title(self) -> Label:
        return self.make_title(self.demo)

    @property
    def name(self) -> str:
        return self.demo.name

    @property
    def inputs(self) -> list[Artifact]:
        return list(self.input_at.values())

    @cached_property
    def attachments(self) -> dict[str, Artifact]:
        """The pictures that are pasted into a notebook's Markdown, by the address that is typed there."""
        shown_at = addresses.folders_of(self.name)[1]
        return {
            f"attachment:{name}": Artifact(None, f"{shown_at}attachment-{number}{SUFFIXES[kind]}", content)
            for number, (name, (kind, content)) in enumerate(self.demo.script.attachments.items(), start=1)
            if kind in SUFFIXES
        }

    @cached_property
    def files(self) -> dict[str, Artifact]:
        """The attachments, inputs and written files, keyed by the path that the demo's prose uses."""
        return self.attachments | self.input_at | self.outputs.files

    @property
    def artifacts(self) -> list[Artifact]:
        """Every file that the site has to publish for this run."""
        shown = (artifact for section in self.sections for artifact in section.artifacts)
        return [*self.inputs, *shown, *self.attachments.values(), *self.outputs.plotly_scripts]

    @cached_property
    def pictures(self) -> list[Shown]:
        return [item for section in self.sections for item in section.shown if item.kind == "picture"]

    @cached_property
    def picture_files(self) -> set[str]:
        """The paths of the files that the page shows as pictures, whether or not it offers the files."""
        offered = {str(picture.saved_as.name) for picture in self.pictures if picture.saved_as}
        held_back = {path for block in self.result.blocks for path in block.held_back}
        return offered | held_back.intersection(self.outputs.figure_in)

    @cached_property
    def main_picture(self) -> Artifact | None:
        """The picture that represents the demo: the script's thumbnail, or else the one named after the demo,
        or else the last.
        """
        named = [
            p for p in self.pictures if p.saved_as and PurePosixPath(p.saved_as.address).stem == self.name
        ]
        thumbnail = self.demo.script.thumbnail
        chosen = self.pictures[thumbnail:][:1] if thumbnail is not None else []
        return next((picture.artifact for picture in [*chosen, *named, *self.pictures[::-1]]), None)

    @cached_property
    def check_anchors(self) -> dict[str, str]:
        """The HTML id of each check whose name is unique, keyed by that name. Claims can cite no others."""
        counts = Counter(check.name for check in self.result.checks)
        names = [name for name, count in counts.items() if count == 1]
        return dict(zip(names, anchors_for("check", names), strict=True))

    @property
    def first_fault(self) -> str:
        """The anchor of the block in which a run that did not pass went wrong."""
        if self.result.failure:
            return self.sections[self.result.failure.block].anchor
        return next(s.anchor for s in self.sections if not all(check.passed for check in s.ran.checks))

    @cached_property
    def columns(self) -> int:
        """The length of its longest line of code."""
        return max(len(line) for section in self.sections for line in section.block.code.split("\n"))


class Showcases(Mapping[str, Showcase]):
    """The showcases by name, in the order of their entries. One is made only when it is asked for."""

    def __init__(
        self, terms: Terms, words: Callable[[], Any], variants: Mapping[str, Mapping[Choice, Result]]
    ) -> None:
        self._terms, self._text, self._words, self._variants = terms, terms.text, words, variants
        self._made: dict[str, Showcase] = {}
        entries = self._text.dictionary.entries
        # A translation has pages for the demos of its own entries.
        self.names = [n for n, demo in self._text.dictionary.demos.items() if entries.keys() & demo.entries]

    def __getitem__(self, name: str) -> Showcase:
        if name not in self._made:
            demo, result = self._text.dictionary.demos[name], self._text.evidence.results.get(name)
            # A preview shows the code of a demo that is still running.
            result = result or Result(tuple(BlockResult() for _ in demo.script.blocks))
            variants = self._variants.get(name, {})
            self._made[name] = showcase(demo, result, variants, self._title, self._text.dictionary.root)
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        entries = self._text.dictionary.entries.values()
        terms = self._terms.in_order(self._terms[entry.key] for entry in entries if entry.demos)
        return iter(dict.fromkeys(name for term in terms for name in term.entry.demos))

    def __len__(self) -> int:
        return len(self.names)

    def _title(self, demo: Demo) -> Label:
        """Return a demo's title from its options or its docstring, or else from its first entry's name."""
        title = demo.script.docstring.title
        if demo.title:
            return Label.of(self._text.pieces(demo.title))
        if title and "$" in title and "{{" not in title:
            with suppress(TexError):
                return Label.of(self._text.pieces(label(Text.at(Place(demo.path), title))))
        if title:
            return Label.of([title])
        owner = self._text.dictionary.entry(demo.entries[0])
        kind = self._words().demo() if len(owner.demos) == 1 else PurePosixPath(demo.path).name
        return Label.of([*self._text.name(owner.key), f": {kind}"])


def showcase(
    demo: Demo,
    result: Result,
    variants: Mapping[Choice, Result],
    make_title: Callable[[Demo], Label],
    root: Path,
) -> Showcase:
    """Return the `Showcase` of a demo and its result, with an address for each input and output."""
    files_at, shown_at, overwritten_at, shared_at = addresses.folders_of(demo.name)
    outputs = Outputs(result, files_at, shown_at)

    def address_of(path: str) -> str:
        if path.startswith("../"):
            return shared_at + demo.download_path(path)
        return (overwritten_at if path in outputs.files else files_at) + path

    inputs = {
        path: Artifact(demo.download_path(path), address_of(path), data) for path, data in demo.inputs.items()
    }
    sections = sections_of(demo, result, outputs, cached_highlighter(demo, root))
    return Showcase(demo, result, sections, inputs, outputs, make_title, variants)
