"""The files of a LaTeX book that have to agree with the demos: its numbers, and its pictures' data."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from site_gen.problems import Place, Problem
from site_gen.read.import_record import COMMAND, DEMOVALUES, Import
from site_gen.read.model import Dictionary
from site_gen.read.prose.syntax import VALUE
from site_gen.render.book_data import outdated_files
from site_gen.render.prose import quoting
from site_gen.render.prose.evidence import format_spec_of
from site_gen.run.result import Quotable, Result
from site_gen.tex.literal import as_literal


class BookQuotation(NamedTuple):
    """A demo's value that the book quotes."""

    formula: str  # The text around the value.
    reference: re.Match[str]  # The match of `VALUE` in that text.


def outdated_numbers(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[Problem]:
    """Yield a problem for each demovalues.sty in which a demo's value is missing or out of date."""
    for file, definition_by_name in value_definitions(dictionary, results).items():
        current_lines = []
        if file.is_file():
            current_lines = file.read_text("utf-8", errors="replace").splitlines()
        outdated_names = [name for name, line in definition_by_name.items() if line not in current_lines]
        if outdated_names:
            place = Place(os.path.relpath(file, dictionary.root))
            message = f"the book does not have the value that the demo gives for {', '.join(outdated_names)}"
            yield Problem(place, f"{message}; run {COMMAND}")


def quotations_by_file(dictionary: Dictionary) -> dict[Path, list[BookQuotation]]:
    """Return each quoted value with the formula around it, keyed by the demovalues.sty that defines it."""
    quotations: dict[Path, list[BookQuotation]] = defaultdict(list)
    for record in dictionary.latex_records.values():
        for book_import in record.imports:
            if book_import.loads_demovalues and book_import.is_present(dictionary.root):
                book_folder = book_import.book_folder(dictionary.root)
                quotations[book_folder / DEMOVALUES] += _quotations_in(book_import)
    return quotations


def _quotations_in(book_import: Import) -> Iterator[BookQuotation]:
    """Yield each value that an imported book quotes, such as `{{ gd.rate }}`."""
    # The import has stored only texts, such as `$x = {{ gd.rate }}$`, each of which may quote several values.
    for formula in book_import.quotations or ():
        for reference in VALUE.finditer(formula):
            yield BookQuotation(formula, reference)


def value_name(reference: re.Match[str]) -> str:
    """Return a quoted value as `demo.variable:format`, or without the colon if it has no format."""
    name = f"{reference['demo']}.{reference['variable']}:{format_spec_of(reference)}"
    return name.rstrip(":")


def value_definitions(dictionary: Dictionary, results: Mapping[str, Result]) -> dict[Path, dict[str, str]]:
    """Return the lines that each demovalues.sty needs, as `{file: {value's name: line that defines it}}`."""
    return {
        file: _definitions_for(quotations, results)
        for file, quotations in quotations_by_file(dictionary).items()
    }


def _definitions_for(quotations: list[BookQuotation], results: Mapping[str, Result]) -> dict[str, str]:
    """Return the line of demovalues.sty that defines each quoted value, keyed by its `value_name`.

    A value is left out if `results` lack it, or if its format does not fit it. A value has one spelling for
    all formulas, so it gets parentheses if any formula needs them.
    """
    definition_by_name: dict[str, str] = {}
    for formula, reference in quotations:
        result = results.get(reference["demo"])
        if not result or result.failure:
            continue
        variable = result.values.get(reference["variable"])
        if not variable or quoting.format_error(variable.value, format_spec_of(reference)):
            continue

        name = value_name(reference)
        definition = _definition_line(variable.value, formula, reference)
        earlier_definition = definition_by_name.get(name, "")
        # Two definitions of one value differ only in parentheses, so the longer one suits every formula.
        definition_by_name[name] = max(definition, earlier_definition, key=len)
    return definition_by_name


def _definition_line(value: Quotable, formula: str, reference: re.Match[str]) -> str:
    r"""Return the line of demovalues.sty that defines a value: `\demovalues@set{KEY}{IN TEXT}{IN MATH}`.

    `reference` is where `formula` quotes the value.
    """
    value_format = format_spec_of(reference)
    plain_text = quoting.format_as_text(value, value_format)
    tex_in_text = as_literal(plain_text)
    is_number = not isinstance(value, str) and quoting.NUMBER.fullmatch(plain_text.strip())
    if is_number:
        # The TeX around a number decides whether it needs parentheses.
        tex_before = formula[: reference.start()]
        tex_after = formula[reference.end() :]
        tex_in_math = quoting.format_as_tex(value, value_format, tex_before, tex_after)
    else:
        tex_in_math = r"\text{" + tex_in_text + "}"

    arguments = (_key_in_tex(reference), tex_in_text, tex_in_math)
    return r"\demovalues@set" + "".join("{" + argument + "}" for argument in arguments)


def _key_in_tex(reference: re.Match[str]) -> str:
    """Return the key under which demovalues.sty defines a quoted value: `demo.variable:format`."""
    key = f"{reference['demo']}.{reference['variable']}:{format_spec_of(reference)}"
    # TeX would take % for the start of a comment, and # for a macro's parameter.
    return key.replace("%", r"\%").replace("#", r"\#")


def outdated_pictures(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[Problem]:
    """Yield a problem for each imported picture that was made from another file than its demo writes."""
    for outdated_file in outdated_files(dictionary, results):
        yield from outdated_file.problems()
