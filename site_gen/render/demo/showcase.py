"""A demo beside its result, block by block: what its page, script and notebook are made from."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any

from site_gen import addresses
from site_gen.analysis.assignments import last_assigning_line
from site_gen.cache import hash_of
from site_gen.problems import Place
from site_gen.read.demos.parameters import Choice, Parameter
from site_gen.read.model import Demo
from site_gen.read.prose.parsed import parse_label
from site_gen.read.yaml.text import Text
from site_gen.render.demo.controls import Control, control_for
from site_gen.render.pages.terms import Label, Terms
from site_gen.render.prose.evidence import Evidence
from site_gen.render.results.artifacts import Artifact
from site_gen.render.results.outputs import PICTURE_SUFFIXES, OutputItem, Outputs
from site_gen.render.results.run_view import RunView
from site_gen.render.results.sections import Section, sections_of
from site_gen.render.results.slots import Position, Slots
from site_gen.run.checks import Check
from site_gen.run.result import BlockResult, Result
from site_gen.tex.typesetter import TexError


@dataclass(frozen=True)
class Showcase(RunView):
    """A demo together with its default run, from which its page, script and notebook are made."""

    demo: Demo
    inputs_by_path: dict[str, Artifact]  # The inputs, keyed by their paths relative to the script.
    make_title: Callable[[Demo], Label]
    variant_results: Mapping[Choice, Result]
    evidence: Evidence

    @cached_property
    def variants(self) -> dict[Choice, RunView]:
        """The run for each other value of a parameter, keyed by that choice."""
        return {choice: self._variant_view(choice, result) for choice, result in self.variant_results.items()}

    def _variant_view(self, choice: Choice, result: Result) -> RunView:
        """Return a variant's result laid out in sections. Its new files get folders of their own."""
        variant_name = f"{self.name}.{choice.id}"
        files_folder, displays_folder, *_input_folders = addresses.folders_of(variant_name)
        # A file that is the same as in the default run keeps the address at which it is published already.
        outputs = Outputs(result, files_folder, displays_folder, published=self.artifacts)
        blocks = self.demo.script.blocks
        sections = sections_of(blocks, self.demo.varies, result, outputs, default_sections=self.sections)
        return RunView(self.name, result, outputs, sections, compared_with=self)

    @cached_property
    def slots(self) -> Slots:
        """The places on all pages whose content depends on which run of this demo is shown."""
        quotations = self.evidence.quotations_of(self.name)
        quoted_variables = dict.fromkeys(quotation.variable for quotation in quotations)
        # The main figure is the main picture if the demo has one. Otherwise it may be a Plotly chart.
        main_figure = self._main_figure_position()
        return Slots(
            controls={name: control.position for name, control in self.controls.items()},
            pictures=[
                position for position, item in self.items_by_position.items() if item.kind == "picture"
            ],
            main_figure=main_figure,
            main_picture=self.position_of(self.main_picture),
            tables=self.evidence.tables_of(self.name),
            quotations=quotations,
            last_lines={variable: self._last_assigning_line(variable) for variable in quoted_variables},
            # A claim has a slot, and so has each check that an entry's page names.
            claims=self._check_of_each_claim(),
            checks=self.evidence.named_checks(self.name),
        )

    def _check_of_each_claim(self) -> dict[str, Check]:
        """Return the check that supports each claim on this demo, keyed by the words that the claim cites."""
        supported_claims = self.evidence.claims_on(self.name)
        return {claim.cited_words: support.check for claim, support in supported_claims}

    def _main_figure_position(self) -> Position | None:
        """Return the position of the figure that stands for the demo, or None if the demo shows no figure.

        That is the main picture, or else the first figure that a parameter changes, or else the first figure.
        """
        if picture_position := self.position_of(self.main_picture):
            return picture_position
        figure_positions = [position for position, item in self.items_by_position.items() if item.is_figure]
        for position in figure_positions:
            if self.parameters_changing(position):
                return position
        return figure_positions[0] if figure_positions else None

    def _last_assigning_line(self, variable: str) -> int:
        """Return the number of the last line that may assign a variable, or 0 if that is unknown."""
        script = self.demo.script
        if line := last_assigning_line(variable, script.source):
            return line

        # The source shows no assignment, so we take the last line of the block that set the value in the run.
        value = self.result.values.get(variable)
        if value is None:
            return 0
        assigning_block = script.blocks[value.block]
        return assigning_block.statement_lines.stop - 1

    @property
    def could_run_in_browser(self) -> bool:
        """Whether the demo ran without error, and needs no private data, network or other program."""
        # The evidence keeps only the results of the demos that finished without a failure.
        ran_without_error = self.name in self.evidence.results
        # The option `reads` lists paths outside the dictionary, which are not published.
        reads_private_data = bool(self.demo.policy.reads)
        # A run records a hash of the installed programs only if it has started one.
        has_started_programs = bool(self.result.programs_hash)
        needs_more_than_python = reads_private_data or self.demo.policy.network or has_started_programs
        return ran_without_error and not needs_more_than_python

    @property
    def code_digest(self) -> str:
        """A short hash of the blocks' code. A reader's edits are kept for as long as this stays the same."""
        return hash_of([section.block.code for section in self.sections])[:16]

    @cached_property
    def parameters(self) -> list[Parameter]:
        """The parameters whose values have all run. Only these get a control."""
        parameters = []
        for parameter in self.demo.script.parameters:
            if all(choice in self.variant_results for choice in parameter.other_choices):
                parameters.append(parameter)
        return parameters

    @cached_property
    def controls(self) -> dict[str, Control]:
        """The control of each parameter, keyed by the parameter's name."""
        sections_by_choice = {choice: variant.sections for choice, variant in self.variants.items()}
        controls = {}
        for parameter in self.parameters:
            controls[parameter.name] = control_for(parameter, self.sections, sections_by_choice)
        return controls

    def position_of(self, artifact: Artifact | None) -> Position | None:
        """Return where the page shows a picture, or None if it does not."""
        if artifact is None:
            return None
        for position, item in self.items_by_position.items():
            if artifact in (item.artifact, item.saved_as):
                return position
        return None

    def parameters_changing(self, position: Position | None) -> list[Parameter]:
        """Return the parameters that change the output at a position. For None, the list is empty."""
        return [control.parameter for control in self.controls.values() if position in control.changes]

    @property
    def omits_code(self) -> bool:
        """Whether a tag removes code from the page."""
        return any(block.code and block.code_visibility == "removed" for block in self.demo.script.blocks)

    @cached_property
    def title(self) -> Label:
        return self.make_title(self.demo)

    @property
    def inputs(self) -> list[Artifact]:
        return list(self.inputs_by_path.values())

    @property
    def displays_folder(self) -> str:
        """The site's folder for the demo's files that have no name of their own, such as a shown figure."""
        _files_folder, displays_folder, *_input_folders = addresses.folders_of(self.name)
        return displays_folder

    @cached_property
    def attachments(self) -> dict[str, Artifact]:
        """The pictures that are pasted into a notebook's Markdown, keyed by the link that is typed there."""
        attachments = {}
        for number, (name, attachment) in enumerate(self.demo.script.attachments.items(), start=1):
            mime_type, content = attachment
            if mime_type in PICTURE_SUFFIXES:
                address = f"{self.displays_folder}attachment-{number}{PICTURE_SUFFIXES[mime_type]}"
                attachments[f"attachment:{name}"] = Artifact(name=None, address=address, content=content)
        return attachments

    @cached_property
    def files(self) -> dict[str, Artifact]:
        """The attachments, inputs and output files, keyed by the path that the demo's prose uses."""
        return self.attachments | self.inputs_by_path | self.outputs.files

    def is_in_downloads(self, section: Section) -> bool:
        """Return whether the downloaded script and notebook have a block's code.

        Code that a tag removes from the page is in the downloads only if some run may execute that code.
        """
        if section.block.code_visibility != "removed":
            return True
        has_statements_to_execute = bool(section.block.statement_lines)
        # With another value of a parameter, a run may get further than the default run did.
        may_be_reached = section.is_reached or bool(self.parameters)
        return has_statements_to_execute and may_be_reached

    @property
    def artifacts(self) -> list[Artifact]:
        """Every file that the site has to publish for this run."""
        return [*self.inputs, *self.output_artifacts, *self.attachments.values()]

    @cached_property
    def artifact_by_address(self) -> dict[str, Artifact]:
        """The artifacts, keyed by their addresses."""
        return {artifact.address: artifact for artifact in self.artifacts}

    @cached_property
    def pictures(self) -> list[OutputItem]:
        """The pictures that the page shows, in order."""
        return [item for item in self.items_by_position.values() if item.kind == "picture"]

    @cached_property
    def picture_files(self) -> set[str]:
        """The paths of the files that the page shows as pictures, whether or not it offers the files."""
        offered_files = [picture.saved_as for picture in self.pictures if picture.saved_as]
        # The `name` of a file is its whole path, relative to the script.
        offered_paths = {str(file.name) for file in offered_files}

        # A file that the site does not offer is still seen on the page if a displayed figure was saved in it.
        unoffered_paths = {path for block in self.result.blocks for path in block.unoffered_paths}
        paths_of_displayed_figures = self.outputs.display_by_saved_path.keys()
        return offered_paths | unoffered_paths.intersection(paths_of_displayed_figures)

    @cached_property
    def main_picture(self) -> Artifact | None:
        """The picture that stands for the demo, or None if it shows no picture.

        That is the one that the script names as its thumbnail, or else the one whose file is named after the
        demo, or else the last one.
        """
        if not self.pictures:
            return None

        thumbnail_index = self.demo.script.thumbnail
        if thumbnail_index is not None and thumbnail_index < len(self.pictures):
            if thumbnail_index < -len(self.pictures):  # The index counts back past the first picture.
                return self.pictures[0].artifact
            return self.pictures[thumbnail_index].artifact

        for picture in self.pictures:
            if picture.saved_as and PurePosixPath(picture.saved_as.address).stem == self.name:
                return picture.artifact
        return self.pictures[-1].artifact

    @cached_property
    def columns(self) -> int:
        """The width of the demo's code in columns, which is the length of its longest line."""
        code = "\n".join(section.block.code for section in self.sections)
        return max(len(line) for line in code.split("\n"))


class Showcases(Mapping[str, Showcase]):
    """The showcases by name, in the order of their entries. One is made only when it is asked for."""

    def __init__(
        self, terms: Terms, get_phrases: Callable[[], Any], variants: Mapping[str, Mapping[Choice, Result]]
    ) -> None:
        """`get_phrases` returns the templates' translated phrases. `variants` is keyed by a demo's name."""
        self._terms = terms
        self._prose_text = terms.text_converter
        self._demos = terms.text_converter.dictionary.demos
        self._get_phrases = get_phrases
        self._variants = variants
        self._cached_showcase = cache(self._make_showcase)

    def __getitem__(self, name: str) -> Showcase:
        return self._cached_showcase(name)

    def __iter__(self) -> Iterator[str]:
        """Return an iterator over the demos' names, each once, in the order of their entries."""
        entries = self._prose_text.dictionary.entries.values()
        terms_with_demos = [self._terms[entry.key] for entry in entries if entry.demos]
        names: list[str] = []
        for term in self._terms.in_order(terms_with_demos):
            names += term.entry.demos
        return iter(dict.fromkeys(names))

    def __len__(self) -> int:
        return len(self._demos)

    def owner_of(self, address: str) -> Showcase | None:
        """Return the showcase of the demo in whose folders an address lies, or None if no demo owns it."""
        name = addresses.demo_owning(address)
        return self[name] if name in self._demos else None

    def _make_showcase(self, name: str) -> Showcase:
        """Return a demo's showcase, with an address for each input and output."""
        demo = self._demos[name]
        result = self._prose_text.evidence.results.get(name)
        if result is None:  # A preview shows the code of a demo that is still running.
            empty_blocks = tuple(BlockResult() for _ in demo.script.blocks)
            result = Result(empty_blocks)

        files_folder, displays_folder, *_input_folders = addresses.folders_of(name)
        outputs = Outputs(result, files_folder, displays_folder)
        return Showcase(
            name=name,
            result=result,
            outputs=outputs,
            sections=sections_of(demo.script.blocks, demo.varies, result, outputs),
            compared_with=None,
            demo=demo,
            inputs_by_path=_input_artifacts(name, demo, outputs),
            make_title=self._title,
            variant_results=self._variants.get(name, {}),
            evidence=self._prose_text.evidence,
        )

    def _title(self, demo: Demo) -> Label:
        """Return a demo's title from its options or its docstring, or else from its first entry's name."""
        if demo.title:
            return self._terms.label(demo.title)
        if demo.script.docstring.title:
            return self._title_from_docstring(demo.script.docstring.title, Place(demo.path))
        return self._title_from_entry(demo)

    def _title_from_docstring(self, title: str, place: Place) -> Label:
        """Return a docstring's title with its formulas typeset, or as plain text if they are not valid."""
        # A title with `{{` stays plain, since the parser would take that for the start of a quoted value.
        if "$" in title and "{{" not in title:
            with suppress(TexError):
                title_prose = parse_label(Text.at(place, title))
                return self._terms.label(title_prose)
        # A docstring is not translated, so its HTML has to name the original's language.
        plain_label = Label.of([title])
        return replace(plain_label, html=self._prose_text.with_original_lang(plain_label.html))

    def _title_from_entry(self, demo: Demo) -> Label:
        """Return the name of a demo's first entry, followed by the word for "demo".

        If the entry has several demos, the name of the demo's file follows instead.
        """
        term = self._terms[demo.entries[0]]
        is_only_demo = len(term.entry.demos) == 1
        file_name = PurePosixPath(demo.path).name
        subtitle = self._get_phrases().demo() if is_only_demo else file_name
        return Label(html=term.name.html + f": {subtitle}", plain=f"{term.name.plain}: {subtitle}")


def _input_artifacts(name: str, demo: Demo, outputs: Outputs) -> dict[str, Artifact]:
    """Return the inputs of the demo with this name, keyed by their paths relative to the script."""
    files_folder, _displays_folder, overwritten_folder, shared_folder = addresses.folders_of(name)
    artifacts = {}
    for path, content in demo.inputs.items():
        download_path = demo.download_path(path)
        if path.startswith("../"):  # The input lies outside the demo's own folder.
            address = shared_folder + download_path
        elif path in outputs.files:  # The run wrote over this input, and the output has the usual address.
            address = overwritten_folder + path
        else:
            address = files_folder + path
        artifacts[path] = Artifact(download_path, address, content)
    return artifacts
