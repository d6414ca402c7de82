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
from site_gen.render.results.outputs import Outputs, Shown
from site_gen.render.results.run_view import RunView
from site_gen.render.results.sections import sections_of
from site_gen.render.results.slots import Quotation
from site_gen.run.asserts import without_asserts
from site_gen.run.output.comparison import comparable_output
from site_gen.run.result import BlockResult, Result

NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
FILES_AT, SHOWN_AT = "run/files/", "run/shown/"  # The page has these files in its memory alone.


class Reporter:
    """Compares the browser's runs of one demo with the built one, and renders them."""

    def __init__(self, manifest: Manifest, language: dict[str, Any]) -> None:
        self.manifest = manifest
        catalog = chained_catalogs(list(map(base64.b64decode, language["catalogs"])))
        self.environment = PageEnvironment(jinja2.FileSystemLoader(TEMPLATES), catalog, addresses.url)
        self.environment.globals["language"] = SimpleNamespace(tag=language["tag"])
        self.environment.globals["original_lang"] = Markup(language["original_lang"])
        outputs = Outputs(manifest.built, FILES_AT, SHOWN_AT)
        sections = sections_of(manifest.blocks, manifest.varies, manifest.built, outputs)
        self.built = RunView(manifest.job.name, manifest.built, outputs, sections, compared_with=None)

    def comparison(self, result: Result) -> dict[str, object]:
        """Return whether a run of the unchanged demo agrees with the build's, and the run's files."""
        run = self._view(result, self.manifest.blocks, unchanged_files=())
        failure = run.result.failure
        return {
            "agrees": not failure and self._has_same_results(run),
            "error": failure.summary if failure else None,
            "missingPackage": failure.missing_module if failure else None,
            "files": [base64.b64encode(file.content).decode() for file in run.output_artifacts],
        }

    def parts(self, result: Result, blocks: Sequence[Block], unchanged_files: list[str]) -> dict[str, object]:
        """Return the HTML that fills the page's slots, and the files that it refers to by their URLs.

        `unchanged_files` are those that `comparison` has given.
        """
        run = self._view(result, blocks, set(map(base64.b64decode, unchanged_files)))
        last_lines = {}
        for variable, line in self.manifest.slots.last_lines.items():
            last_lines[variable] = _line_after_edits(line, self.manifest.blocks, blocks)
        slots = replace(self.manifest.slots, last_lines=last_lines)
        template = self.environment.get_template("run.html")
        html = template.render(
            run=run, slots=slots, blocks=results_by_block(run, slots), displayed=self._displayed
        )
        files = {}
        for file in run.output_artifacts:
            files[addresses.url(file.address)] = base64.b64encode(file.content).decode()
        return {"html": html, "files": files}

    def _view(self, result: Result, blocks: Sequence[Block], unchanged_files: Collection[bytes]) -> RunView:
        manifest = self.manifest
        public = manifest.privacy.public_result(without_asserts(result, manifest.built))
        outputs = Outputs(public, FILES_AT, SHOWN_AT)
        sections = sections_of(blocks, manifest.varies, public, outputs, self.built.sections)
        compared = []
        for section in sections:
            shown = list(map(_without_iframe, section.shown))
            compared.append(replace(section, shown=shown, unchanged_files=unchanged_files))
        return RunView(manifest.job.name, public, outputs, compared, compared_with=self.built)

    def _has_same_results(self, run: RunView) -> bool:
        """Return whether a run has the built run's printed text, quoted values, tables and cited checks."""
        return (
            self._has_same_text(run.result)
            and self._has_same_values(run.result)
            and self._has_same_tables(run)
            and self._passes_cited_checks(run)
        )

    def _has_same_tables(self, run: RunView) -> bool:
        varying_files: set[str] = set()
        for section in self.built.sections:
            if section.varies:
                varying_files.update(section.ran.files)
        for path in set(self.manifest.slots.tables) - varying_files:
            file = run.outputs.files.get(path)
            if not file or file.entry_table != self.built.outputs.files[path].entry_table:
                return False
        return True

    def _passes_cited_checks(self, run: RunView) -> bool:
        """Return whether no check that an entry names has failed. Such a check may print nothing."""
        outcomes = map(run.outcome_of_check, self.manifest.slots.checks)
        return all(passed is not False for _, passed in outcomes)

    def _has_same_text(self, result: Result) -> bool:
        for section, ran in zip(self.built.sections, result.blocks, strict=True):
            expected = comparable_output(section.ran.printed, section.varies)
            if comparable_output(ran.printed, section.varies) != expected:
                return False
            if not section.varies and _displayed_texts(ran) != _displayed_texts(section.ran):
                return False
        return True

    def _has_same_values(self, result: Result) -> bool:
        for quotation in self.manifest.slots.quotations:
            if _quoted_text(quotation, result) != _quoted_text(quotation, self.built.result):
                return False
        return True

    def _displayed(self, shown: Shown) -> Markup:
        """Return displayed HTML for the page to clean. Markdown stays text, for lack of a converter here."""
        html = Markup()
        if shown.kind == "html":
            unclean = fitted_to_page(with_inline_styles(shown.text))
            html = Markup('<div data-unclean="{}"></div>').format(unclean)
        elif shown.text:
            html = Markup('<pre class="demo-output"><samp>{}</samp></pre>').format(shown.text)
        if shown.is_incomplete:
            macros: Any = self.environment.get_template("parts/outputs.html").module
            html += macros.unavailable()
        return html


def _quoted_text(quotation: Quotation, result: Result) -> str | None:
    value = result.values.get(quotation.variable)
    return quotation.text(value.value) if value else None


def _displayed_texts(block: BlockResult) -> list[list[str]]:
    """Return the numbers in each displayed text. Another version of a library may lay them out otherwise."""
    texts = [str(output.data["text/plain"]) for output in block.displays if "text/plain" in output.data]
    return [NUMBER.findall(text) for text in texts]


def _line_after_edits(line: int, built: Sequence[Block], edited: Sequence[Block]) -> int:
    """Return where a line of the built script is in the edited one. In an edited block, that is its end."""
    index = bisect_right(built, line, key=lambda block: block.line) - 1
    if index < 0:
        return line
    if built[index].code == edited[index].code:
        return line + edited[index].line - built[index].line
    is_last_block = index == len(edited) - 1
    return sys.maxsize if is_last_block else edited[index + 1].line - 1


def _without_iframe(shown: Shown) -> Shown:
    """Return an item, or a note in place of a Plotly figure, since a page runs no script of a worker's."""
    return Shown("unavailable", shown.output) if shown.kind == "plotly" else shown
