"""A demo beside its result, block by block: what its page, script and notebook are made from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlencode

from site_gen import addresses
from site_gen.problems import Place
from site_gen.read.demos.parameters import Choice, Parameter
from site_gen.read.model import Demo
from site_gen.read.prose.parsed import label
from site_gen.read.yaml.text import Text
from site_gen.render.demo.artifacts import Artifact
from site_gen.render.demo.controls import Control, Position, control_for
from site_gen.render.demo.counterparts import check_counterparts, outcome_of_claim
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
    def default_run(self) -> "Showcase":
        """The showcase of the run with the values that the script has."""
        return self.variant_of or self

    @property
    def query(self) -> str:
        """The query with which a URL opens at this run's value, which is empty for the default run."""
        return f"?{urlencode({self.choice.name: self.choice.label})}" if self.choice else ""

    @cached_property
    def variants(self) -> dict[Choice, "Showcase"]:
        return {choice: self._variant(choice, result) for choice, result in self.variant_results.items()}

    def _variant(self, choice: Choice, result: Result) -> "Showcase":
        demo = replace(self.demo, script=self.demo.script.variants[choice])
        files_at, shown_at, *_ = addresses.folders_of(f"{self.name}.{choice.id}")
        outputs = Outputs(result, files_at, shown_at, published=self.artifacts)
        sections = sections_of(demo, result, outputs, default_run=self.sections)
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
        below = defaultdict[int, list[Parameter]](list)
        for control in self.controls.values():
            number, index = control.position
            if self.sections[number] is section:
                below[index].append(control.parameter)
        start = 0
        for index in sorted(below):
            found = section.counterparts.get(index)
            end = len(section.shown) if found is None else max(start, found + 1)
            yield section.shown[start:end], below[index]
            start = end
        yield section.shown[start:], []

    @cached_property
    def shown(self) -> dict[Position, Shown]:
        """The items of all sections, keyed by their positions."""
        shown = {}
        for number, section in enumerate(self.sections):
            for index, item in enumerate(section.shown):
                shown[number, index] = item
        return shown

    def position_of(self, artifact: Artifact | None) -> Position | None:
        """Return where the page shows a picture, or None if it does not."""
        if artifact:
            for position, item in self.shown.items():
                if artifact in (item.artifact, item.saved_as):
                    return position
        return None

    def parameters_changing(self, position: Position | None) -> list[Parameter]:
        """Return the parameters whose other values change the item at a position."""
        return [control.parameter for control in self.controls.values() if position in control.changes]

    def item_at(self, position: Position, same_file: bool = False) -> Shown | None:
        """Return this run's counterpart of the default run's item at a position, if it has one.

        With `same_file`, the counterpart must have the same file name, as prose that names the file requires.
        """
        number, default_index = position
        section = self.sections[number]
        if default_index not in section.counterparts:
            return None
        item = section.shown[section.counterparts[default_index]]
        if same_file and item.file_name != self.default_run.shown[position].file_name:
            return None
        return item

    @cached_property
    def all_checks(self) -> list[Check]:
        """The checks that a claim can cite, which include the hidden ones."""
        checks: list[Check] = []
        for block in self.result.blocks:
            checks += [*block.checks, *block.hidden_checks]
        return checks

    @cached_property
    def main_position(self) -> Position | None:
        """The position of the main picture, or else of the first output with a control, or of any figure."""
        figures = (position for position, item in self.shown.items() if item.is_figure)
        return self.position_of(self.main_picture) or min(self._changing, default=None) or next(figures, None)

    @property
    def changing_pictures(self) -> list[Position]:
        """The positions of the pictures that a control changes."""
        return [position for position in self._changing if self.shown[position].kind == "picture"]

    @property
    def _changing(self) -> list[Position]:
        positions = chain.from_iterable(control.changes for control in self.controls.values())
        return list(dict.fromkeys(positions))

    @property
    def passed_count(self) -> int:
        return sum(check.passed for check in self.result.checks)

    @property
    def failed_check_names(self) -> list[str]:
        return list(dict.fromkeys(check.name for check in self.result.checks if not check.passed))

    @property
    def misses_checks(self) -> bool:
        """Whether this run has fewer checks than the default run, or both exit before their checks."""
        default = self.default_run.result
        both_exit_early = self.result.exits_before_checks and default.exits_before_checks
        return len(self.result.checks) < len(default.checks) or both_exit_early

    @property
    def check_outcomes(self) -> Iterator[tuple[str, bool | None]]:
        """The name of each check of the default run, and its outcome here, or None if it was not reached."""
        for check in dict.fromkeys(self.default_run.result.checks):
            counterpart = self.check_counterparts.get(check)
            yield (counterpart.name, counterpart.passed) if counterpart else (check.name, None)

    @property
    def omits_code(self) -> bool:
        """Whether a tag removes code from the page."""
        return any(block.code and block.code_visibility == "removed" for block in self.demo.script.blocks)

    @cached_property
    def check_counterparts(self) -> dict[Check, Check]:
        """This run's counterpart of each check of the default run that it has reached."""
        return check_counterparts(self.default_run.all_checks, self.all_checks)

    def outcome_of(self, cited_words: str, check: Check) -> bool | None:
        """Return whether a claim that cites `check` in the default run holds here, or None if unknown."""
        return outcome_of_claim(cited_words, self.all_checks, self.check_counterparts.get(check))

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
        """The pictures that are pasted into a notebook's Markdown, by the link that is typed there."""
        shown_at = addresses.folders_of(self.name)[1]
        attachments = {}
        for number, (name, (mime_type, content)) in enumerate(self.demo.script.attachments.items(), start=1):
            if mime_type in SUFFIXES:
                address = f"{shown_at}attachment-{number}{SUFFIXES[mime_type]}"
                attachments[f"attachment:{name}"] = Artifact(None, address, content)
        return attachments

    @cached_property
    def files(self) -> dict[str, Artifact]:
        """The attachments, inputs and output files, keyed by the path that the demo's prose uses."""
        return self.attachments | self.input_at | self.outputs.files

    def is_in_downloads(self, section: Section) -> bool:
        """Return whether the downloads have a block. They have removed code only if a run may need it."""
        if section.block.code_visibility != "removed":
            return True
        may_run = section.is_reached or bool(self.parameters)
        return may_run and bool(section.block.statements)

    @property
    def artifacts(self) -> list[Artifact]:
        """Every file that the site has to publish for this run."""
        shown = chain.from_iterable(section.artifacts for section in self.sections)
        return [*self.inputs, *shown, *self.attachments.values(), *self.outputs.plotly_scripts]

    @cached_property
    def artifact_at(self) -> dict[str, Artifact]:
        """The artifacts, keyed by their addresses."""
        return {artifact.address: artifact for artifact in self.artifacts}

    @cached_property
    def pictures(self) -> list[Shown]:
        return [item for item in self.shown.values() if item.kind == "picture"]

    @cached_property
    def picture_files(self) -> set[str]:
        """The paths of the files that the page shows as pictures, whether or not it offers the files."""
        offered = {str(picture.saved_as.name) for picture in self.pictures if picture.saved_as}
        held_back = set(chain.from_iterable(block.held_back for block in self.result.blocks))
        return offered | held_back.intersection(self.outputs.figure_in)

    @cached_property
    def main_picture(self) -> Artifact | None:
        """The script's thumbnail, or else the picture that is named after the demo, or else the last one."""
        thumbnail = self.demo.script.thumbnail
        if thumbnail is not None and (from_thumbnail := self.pictures[thumbnail:]):
            return from_thumbnail[0].artifact
        for picture in self.pictures:
            if picture.saved_as and PurePosixPath(picture.saved_as.address).stem == self.name:
                return picture.artifact
        return self.pictures[-1].artifact if self.pictures else None

    @cached_property
    def check_anchors(self) -> dict[str, str]:
        """The HTML id of each check whose name is unique, keyed by that name. Claims can cite no others.

        The id of a hidden check does not give its name away.
        """
        counts = Counter(check.name for check in self.all_checks)
        names = [name for name, count in counts.items() if count == 1]
        shown_names = {check.name for check in self.result.checks}
        words = [name if name in shown_names else "hidden" for name in names]
        return dict(zip(names, anchors_for("check", words), strict=True))

    @property
    def first_fault(self) -> str:
        """The anchor of the block in which a run that did not pass went wrong."""
        if self.result.failure:
            return self.sections[self.result.failure.block].anchor
        for section in self.sections:
            if not all(check.passed for check in section.ran.checks):
                return section.anchor
        return ""

    @cached_property
    def columns(self) -> int:
        """The length of its longest line of code."""
        code = "\n".join(section.block.code for section in self.sections)
        return max(map(len, code.split("\n")))


class Showcases(Mapping[str, Showcase]):
    """The showcases by name, in the order of their entries. One is made only when it is asked for."""

    def __init__(
        self, terms: Terms, words: Callable[[], Any], variants: Mapping[str, Mapping[Choice, Result]]
    ) -> None:
        self._terms = terms
        self._text = terms.text
        self._demos = terms.text.dictionary.demos
        self._words = words
        self._variants = variants
        self._showcase = cache(self._make)

    def __getitem__(self, name: str) -> Showcase:
        return self._showcase(name)

    def __iter__(self) -> Iterator[str]:
        entries = self._text.dictionary.entries.values()
        terms = self._terms.in_order(self._terms[entry.key] for entry in entries if entry.demos)
        names = chain.from_iterable(term.entry.demos for term in terms)
        return iter(dict.fromkeys(names))

    def __len__(self) -> int:
        return len(self._demos)

    def owner_of(self, address: str) -> Showcase | None:
        """Return the showcase of the demo in whose folders a picture lies, or None if it is in figures/."""
        name = addresses.demo_owning(address)
        return self[name] if name in self._demos else None

    def _make(self, name: str) -> Showcase:
        """Return a demo's showcase, with an address for each input and output."""
        demo, result = self._demos[name], self._text.evidence.results.get(name)
        # A preview shows the code of a demo that is still running.
        result = result or Result(tuple(BlockResult() for _ in demo.script.blocks))
        files_at, shown_at, overwritten_at, shared_at = addresses.folders_of(name)
        outputs = Outputs(result, files_at, shown_at)

        def address_of(path: str) -> str:
            if path.startswith("../"):
                return shared_at + demo.download_path(path)
            return (overwritten_at if path in outputs.files else files_at) + path

        inputs = {
            path: Artifact(demo.download_path(path), address_of(path), content)
            for path, content in demo.inputs.items()
        }
        sections = sections_of(demo, result, outputs)
        return Showcase(demo, result, sections, inputs, outputs, self._title, self._variants.get(name, {}))

    def _title(self, demo: Demo) -> Label:
        """Return a demo's title from its options or its docstring, or else from its first entry's name."""
        title = demo.script.docstring.title
        if demo.title:
            return self._terms.label(demo.title)
        if title and "$" in title and "{{" not in title:
            with suppress(TexError):
                return self._terms.label(label(Text.at(Place(demo.path), title)))
        if title:
            plain = Label.of([title])
            return replace(plain, html=self._text.with_original_lang(plain.html))
        owner = self._terms[demo.entries[0]]
        kind = self._words().demo() if len(owner.entry.demos) == 1 else PurePosixPath(demo.path).name
        return Label(owner.name.html + f": {kind}", f"{owner.name.plain}: {kind}")
