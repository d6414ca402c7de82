"""A demo beside its result, block by block: what its page, script and notebook are made from."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

from site_gen import addresses
from site_gen.analysis.assignments import last_assigning_line
from site_gen.cache import hash_of
from site_gen.problems import Place
from site_gen.read.demos.parameters import Choice, Parameter
from site_gen.read.model import Demo
from site_gen.read.prose.parsed import label
from site_gen.read.yaml.text import Text
from site_gen.render.demo.controls import Control, control_for
from site_gen.render.pages.terms import Label, Terms
from site_gen.render.prose.evidence import Evidence
from site_gen.render.results.artifacts import Artifact
from site_gen.render.results.outputs import PICTURE_SUFFIXES, Outputs, Shown
from site_gen.render.results.run_view import RunView
from site_gen.render.results.sections import Section, sections_of
from site_gen.render.results.slots import Position, Slots
from site_gen.run.result import BlockResult, Result
from site_gen.tex.typesetter import TexError


@dataclass(frozen=True)
class Showcase(RunView):
    """A demo together with its default run, from which its page, script and notebook are made."""

    demo: Demo
    input_at: dict[str, Artifact]  # The inputs, keyed by their paths relative to the script.
    make_title: Callable[[Demo], Label]
    variant_results: Mapping[Choice, Result]
    evidence: Evidence

    @cached_property
    def variants(self) -> dict[Choice, RunView]:
        return {choice: self._variant(choice, result) for choice, result in self.variant_results.items()}

    def _variant(self, choice: Choice, result: Result) -> RunView:
        files_at, shown_at, *_ = addresses.folders_of(f"{self.name}.{choice.id}")
        outputs = Outputs(result, files_at, shown_at, published=self.artifacts)
        sections = sections_of(self.demo.script.blocks, self.demo.varies, result, outputs, self.sections)
        return RunView(self.name, result, outputs, sections, compared_with=self)

    @cached_property
    def slots(self) -> Slots:
        quotations = self.evidence.quotations_of(self.name)
        claims = {claim.cited_words: support.check for claim, support in self.evidence.claims_on(self.name)}
        figures = [position for position, item in self.shown.items() if item.is_figure]
        changing_figures = sorted(set(figures).intersection(self._changing))
        main_picture = self.position_of(self.main_picture)
        variables = dict.fromkeys(quotation.variable for quotation in quotations)
        return Slots(
            controls={name: control.position for name, control in self.controls.items()},
            pictures=[position for position in figures if self.shown[position].kind == "picture"],
            main_figure=main_picture or next(iter(changing_figures or figures), None),
            main_picture=main_picture,
            tables=self.evidence.tables_of(self.name),
            quotations=quotations,
            last_lines={variable: self._last_line(variable) for variable in variables},
            claims=claims,
            checks=self.evidence.named_checks(self.name),
        )

    def _last_line(self, variable: str) -> int:
        """Return the last line of the script that may assign a variable."""
        script = self.demo.script
        value = self.result.values.get(variable)
        end_of_block = script.blocks[value.block].statements.stop - 1 if value else 0
        return last_assigning_line(variable, script.source) or end_of_block

    @property
    def could_run_in_browser(self) -> bool:
        """Whether the demo has passed, and needs neither private data, the network nor another program."""
        policy = self.demo.policy
        needs_more = policy.reads or policy.network or self.result.programs
        return self.name in self.evidence.results and not needs_more

    @property
    def code_digest(self) -> str:
        """A short hash of the blocks' code. A reader's edits are kept for as long as this stays the same."""
        return hash_of([section.block.code for section in self.sections])[:16]

    @cached_property
    def parameters(self) -> list[Parameter]:
        """The parameters whose values have all run. Only these get a control."""
        have_run = self.variant_results.keys()
        return [parameter for parameter in self.demo.script.parameters if have_run >= set(parameter.others)]

    @cached_property
    def controls(self) -> dict[str, Control]:
        """The control of each parameter, keyed by the parameter's name."""
        variants = {choice: variant.sections for choice, variant in self.variants.items()}
        return {each.name: control_for(each, self.sections, variants) for each in self.parameters}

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

    @property
    def _changing(self) -> list[Position]:
        positions = chain.from_iterable(control.changes for control in self.controls.values())
        return list(dict.fromkeys(positions))

    @property
    def omits_code(self) -> bool:
        """Whether a tag removes code from the page."""
        return any(block.code and block.code_visibility == "removed" for block in self.demo.script.blocks)

    @cached_property
    def title(self) -> Label:
        return self.make_title(self.demo)

    @property
    def inputs(self) -> list[Artifact]:
        return list(self.input_at.values())

    @cached_property
    def attachments(self) -> dict[str, Artifact]:
        """The pictures that are pasted into a notebook's Markdown, by the link that is typed there."""
        shown_at = addresses.folders_of(self.name)[1]
        attachments = {}
        for number, (name, (mime_type, content)) in enumerate(self.demo.script.attachments.items(), start=1):
            if mime_type in PICTURE_SUFFIXES:
                address = f"{shown_at}attachment-{number}{PICTURE_SUFFIXES[mime_type]}"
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
        return [*self.inputs, *self.output_artifacts, *self.attachments.values()]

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
        return offered | held_back.intersection(self.outputs.figure_in_file)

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
        demo = self._demos[name]
        result = self._text.evidence.results.get(name)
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
        return Showcase(
            name=name,
            result=result,
            outputs=outputs,
            sections=sections_of(demo.script.blocks, demo.varies, result, outputs),
            compared_with=None,
            demo=demo,
            input_at=inputs,
            make_title=self._title,
            variant_results=self._variants.get(name, {}),
            evidence=self._text.evidence,
        )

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
