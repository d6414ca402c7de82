"""Tells the page about a run in the browser, with the templates that a build uses for its variants."""

import base64
import re
import sys
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import jinja2
from markupsafe import Markup

from site_gen import addresses
from site_gen.read.demos.block import Block
from site_gen.render.results.allowed_html import fitted_to_page, with_inline_styles
from site_gen.render.results.block_results import results_by_block
from site_gen.render.results.environment import TEMPLATES, PageEnvironment, chained_catalogs
from site_gen.render.results.manifest import Manifest
from site_gen.render.results.outputs import OutputItem, Outputs
from site_gen.render.results.run_view import RunView
from site_gen.render.results.sections import sections_of
from site_gen.render.results.slots import Quotation
from site_gen.run.asserts import without_asserts_if_checks_are_printed
from site_gen.run.output.comparison import comparable_output
from site_gen.run.result import BlockResult, Result

NUMBER = re.compile(r"-?\d+(?:\.\d+)?")  # This matches a number, such as "12" or "-0.5".
# The addresses of a run's files and displays start with these folders, which exist only in the page's memory.
FILES_FOLDER, DISPLAYS_FOLDER = "run/files/", "run/shown/"


class Reporter:
    """Compares the browser's runs of one demo with the built one, and renders them."""

    def __init__(self, manifest: Manifest, language: dict[str, Any]) -> None:
        """Set up the templates in the page's language, and the view of the build's run.

        `language` has the language's "tag", the page's "original_lang", and translation "catalogs" in base64.
        """
        self.manifest = manifest
        catalogs = [base64.b64decode(catalog) for catalog in language["catalogs"]]
        loader = jinja2.FileSystemLoader(TEMPLATES)
        self.environment = PageEnvironment(loader, chained_catalogs(catalogs), addresses.url)
        self.environment.globals["language"] = SimpleNamespace(tag=language["tag"])
        self.environment.globals["original_lang"] = Markup(language["original_lang"])

        outputs = Outputs(manifest.default_result, FILES_FOLDER, DISPLAYS_FOLDER)
        sections = sections_of(manifest.blocks, manifest.varies, manifest.default_result, outputs)
        self.built_run = RunView(
            manifest.job.name, manifest.default_result, outputs, sections, compared_with=None
        )

    def comparison(self, result: Result) -> dict[str, object]:
        """Return whether a run of the unchanged demo agrees with the build's, and its error and files."""
        run = self._run_view(result, self.manifest.blocks)
        contents = [_to_base64(file.content) for file in run.output_artifacts]
        failure = run.result.failure
        if failure:
            return {
                "agrees": False,
                "error": failure.summary,
                "missingPackage": failure.missing_module,
                "files": contents,
            }
        agrees = self._has_same_results(run)
        return {"agrees": agrees, "error": None, "missingPackage": None, "files": contents}

    def parts(
        self, result: Result, blocks: Sequence[Block], unedited_contents_base64: list[str]
    ) -> dict[str, object]:
        """Return the HTML that fills the page's slots for a run, and the files that it refers to by URL.

        `blocks` are those of the edited script. `unedited_contents_base64` has the content of each file that
        the unedited demo writes in this browser. A file with the same content is not marked as changed.
        """
        unedited_contents = {base64.b64decode(content) for content in unedited_contents_base64}
        run = self._run_view(result, blocks, unedited_contents)

        # The reader's edits may have moved the line that last assigns each quoted variable.
        last_lines = {}
        for variable, line in self.manifest.slots.last_lines.items():
            last_lines[variable] = _line_after_edits(line, self.manifest.blocks, blocks)
        slots = replace(self.manifest.slots, last_lines=last_lines)

        template = self.environment.get_template("run.html")
        block_results = results_by_block(run, slots)
        html = template.render(run=run, slots=slots, blocks=block_results, displayed=self._displayed_html)
        files = {addresses.url(file.address): _to_base64(file.content) for file in run.output_artifacts}
        return {"html": html, "files": files}

    def _run_view(
        self, result: Result, blocks: Sequence[Block], unedited_contents: Collection[bytes] = ()
    ) -> RunView:
        """Return a run as templates see it: without hidden output, and compared with the build's run.

        A file is not marked as changed if its content is among the `unedited_contents`.
        """
        result = self._public_result(result)
        outputs = Outputs(result, FILES_FOLDER, DISPLAYS_FOLDER)
        sections = sections_of(
            blocks, self.manifest.varies, result, outputs, default_sections=self.built_run.sections
        )

        shown_sections = []
        for section in sections:
            # A Plotly figure needs a script, and the page runs no script that comes from a reader's run.
            items = [_without_plotly(item) for item in section.output_items]
            shown_sections.append(replace(section, output_items=items, unedited_contents=unedited_contents))
        return RunView(self.manifest.job.name, result, outputs, shown_sections, compared_with=self.built_run)

    def _public_result(self, result: Result) -> Result:
        """Return a result with only the checks and the output that the page may show."""
        # If the demo prints its checks, then this run's `assert` statements must not count as checks.
        result = without_asserts_if_checks_are_printed(result, self.manifest.default_result)
        return self.manifest.privacy.public_result(result)

    def _has_same_results(self, run: RunView) -> bool:
        """Return whether a run has the built run's printed text, quoted values, tables and cited checks."""
        return (
            self._has_same_text(run.result)
            and self._has_same_values(run.result)
            and self._has_same_tables(run)
            and self._passes_cited_checks(run)
        )

    def _has_same_tables(self, run: RunView) -> bool:
        """Return whether each table that an entry shows is the same in a run as in the build's.

        The files of a block whose output may vary are not compared.
        """
        varying_files: set[str] = set()
        for section in self.built_run.sections:
            if section.varies:
                varying_files.update(section.block_result.files)

        for path in set(self.manifest.slots.tables) - varying_files:
            file = run.outputs.files.get(path)
            if not file:
                return False
            built_file = self.built_run.outputs.files[path]
            if file.entry_table != built_file.entry_table:
                return False
        return True

    def _passes_cited_checks(self, run: RunView) -> bool:
        """Return whether none of the checks that entries cite has failed in a run.

        Comparing the printed text does not show this, since a check can be an `assert`, which prints nothing.
        """
        for check in self.manifest.slots.checks:
            _, has_passed = run.outcome_of_check(check)
            if has_passed is False:  # None means that the run has not reached the check.
                return False
        return True

    def _has_same_text(self, result: Result) -> bool:
        """Return whether each block prints and displays what it did in the build, unless that may vary."""
        for section, block_result in zip(self.built_run.sections, result.blocks, strict=True):
            built_result = section.block_result
            built_lines = comparable_output(built_result.printed, section.varies)
            lines = comparable_output(block_result.printed, section.varies)
            if lines != built_lines:
                return False
            if not section.varies and _displayed_numbers(block_result) != _displayed_numbers(built_result):
                return False
        return True

    def _has_same_values(self, result: Result) -> bool:
        """Return whether each value that prose quotes reads the same in a run as in the build's."""
        for quotation in self.manifest.slots.quotations:
            if _quoted_text(quotation, result) != _quoted_text(quotation, self.built_run.result):
                return False
        return True

    def _displayed_html(self, item: OutputItem) -> Markup:
        """Return the HTML for something that a block displayed."""
        html = Markup()
        if item.kind == "html":
            unclean_html = fitted_to_page(with_inline_styles(item.text))
            # The page's JavaScript sanitizes this attribute's text, and replaces the `div` with it.
            html = Markup('<div data-unclean="{}"></div>').format(unclean_html)
        elif item.text:
            # Markdown is shown as plain text too, since the browser has no converter for it.
            html = Markup('<pre class="demo-output"><samp>{}</samp></pre>').format(item.text)
        if item.is_incomplete:
            macros: Any = self.environment.get_template("parts/outputs.html").module
            html += macros.unavailable()
        return html


def _quoted_text(quotation: Quotation, result: Result) -> str | None:
    """Return the text that prose shows for a quoted value in a run, or None if the run lacks the value."""
    recorded_value = result.values.get(quotation.variable)
    if not recorded_value:
        return None
    return quotation.text(recorded_value.value)


def _displayed_numbers(block: BlockResult) -> list[list[str]]:
    """Return the numbers in each text that a block displayed.

    Only these are compared, since another version of a library may lay the text out in another way.
    """
    numbers_by_display = []
    for display in block.displays:
        if "text/plain" in display.data:
            text = str(display.data["text/plain"])
            numbers_by_display.append(NUMBER.findall(text))
    return numbers_by_display


def _line_after_edits(line: int, built_blocks: Sequence[Block], edited_blocks: Sequence[Block]) -> int:
    """Return the number that a line of the built script has in the edited script.

    If the reader has edited the line's own block, return the last line of that block.
    """
    started_block_count = bisect_right(built_blocks, line, key=lambda block: block.line)
    if started_block_count == 0:  # The line stands before all blocks.
        return line
    index = started_block_count - 1
    built_block, edited_block = built_blocks[index], edited_blocks[index]
    if built_block.code == edited_block.code:
        shift = edited_block.line - built_block.line
        return line + shift

    is_last_block = index == len(edited_blocks) - 1
    if is_last_block:
        return sys.maxsize  # This stands for the end of the script.
    next_block = edited_blocks[index + 1]
    return next_block.line - 1


def _without_plotly(item: OutputItem) -> OutputItem:
    """Return an output item as it is, or the note "unavailable" if it is a Plotly figure."""
    if item.kind == "plotly":
        return OutputItem("unavailable", item.output)
    return item


def _to_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
