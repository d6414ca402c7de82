"""The files of a LaTeX book that have to agree with the demos: its numbers, and its pictures' data."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from site_gen.problems import Place, Problem
from site_gen.read.import_record import COMMAND, DEMOVALUES
from site_gen.read.model import Dictionary
from site_gen.read.prose.syntax import VALUE
from site_gen.render.book_data import outdated_files
from site_gen.render.prose import quoting
from site_gen.render.prose.evidence import form_of
from site_gen.run.result import Quotable, Result
from site_gen.tex.literal import as_literal


def outdated_numbers(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[Problem]:
    """Yield a problem for each demovalues.sty that lacks a number as the demos give it."""
    for file, definitions in value_definitions(dictionary, results).items():
        present = file.read_text("utf-8", "replace").splitlines() if file.is_file() else []
        if names := [name for name, line in definitions.items() if line not in present]:
            message = f"the book does not have the value that the demo gives for {', '.join(names)}"
            yield Problem(Place(os.path.relpath(file, dictionary.root)), f"{message}; run {COMMAND}")


def quotations_by_file(dictionary: Dictionary) -> dict[Path, list[tuple[str, re.Match[str]]]]:
    """Return each quoted value with the formula around it, keyed by the demovalues.sty that defines it."""
    quotations: dict[Path, list[tuple[str, re.Match[str]]]] = defaultdict(list)
    imports = chain.from_iterable(record.imports for record in dictionary.latex_records.values())
    for imported in imports:
        if imported.quotations is None or not imported.is_present(dictionary.root):
            continue
        of_book = quotations[imported.home(dictionary.root) / DEMOVALUES]
        for formula in imported.quotations:
            of_book += [(formula, value) for value in VALUE.finditer(formula)]
    return quotations


def value_name(quoted: re.Match[str]) -> str:
    """Return a quoted value as `demo.variable:format`, or without the colon if it has no format."""
    return f"{quoted['demo']}.{quoted['variable']}:{form_of(quoted)}".rstrip(":")


def value_definitions(dictionary: Dictionary, results: Mapping[str, Result]) -> dict[Path, dict[str, str]]:
    """Return the lines that each demovalues.sty needs, keyed by the values' names and formats.

    A value that `results` lack is left out. A value has one spelling for all formulas, so it gets
    parentheses if any formula needs them.
    """
    files: dict[Path, dict[str, str]] = {}
    for file, quotations in quotations_by_file(dictionary).items():
        lines: dict[str, str] = {}
        for formula, quoted in quotations:
            result = results.get(quoted["demo"])
            if not result or result.failure:
                continue
            found = result.values.get(quoted["variable"])
            if not found or quoting.format_error(found.value, form_of(quoted)):
                continue
            name = value_name(quoted)
            line = _definition(found.value, formula, quoted)
            # Of two spellings, the longer is the one with parentheses.
            if len(line) >= len(lines.get(name, "")):
                lines[name] = line
        files[file] = lines
    return files


def _definition(value: Quotable, formula: str, quoted: re.Match[str]) -> str:
    """Return the line of demovalues.sty that spells a value in text, and at its place in a formula."""
    form = form_of(quoted)
    text = quoting.in_text(value, form)
    in_text = as_literal(text)
    if isinstance(value, str) or not quoting.NUMBER.fullmatch(text.strip()):
        in_math = rf"\text{{{in_text}}}"
    else:
        in_math = quoting.in_tex(value, form, formula[: quoted.start()], formula[quoted.end() :])
    key = re.sub("[%#]", r"\\\g<0>", f"{quoted['demo']}.{quoted['variable']}:{form}")
    return rf"\demovalues@set{{{key}}}{{{in_text}}}{{{in_math}}}"


def outdated_pictures(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[Problem]:
    """Yield a problem for each imported picture that was made from another file than its demo writes."""
    for outdated in outdated_files(dictionary, results):
        yield from outdated.problems()
