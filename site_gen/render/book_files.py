"""The files of a LaTeX book that have to agree with the demos: its numbers, and its pictures' data."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from posixpath import basename

from site_gen.problems import Place, Problem
from site_gen.read.import_record import COMMAND, DEMOVALUES, content_hash
from site_gen.read.model import Dictionary, Entry
from site_gen.read.prose.references import figure_path
from site_gen.read.prose.syntax import VALUE
from site_gen.render.prose import quoting
from site_gen.render.prose.evidence import form_of
from site_gen.run.result import Result
from site_gen.tex.from_unicode import as_latex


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
    for imported in (each for record in dictionary.latex_records.values() for each in record.imports):
        if imported.quotations is not None and imported.is_present(dictionary.root):
            found = ((typed, value) for typed in imported.quotations for value in VALUE.finditer(typed))
            quotations[imported.home(dictionary.root) / DEMOVALUES] += found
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
        lines = files[file] = {}
        for typed, quoted in quotations:
            result, form = results.get(quoted["demo"]), form_of(quoted)
            found = result.values.get(quoted["variable"]) if result and not result.failure else None
            if found and not quoting.format_error(found.value, form):
                name = value_name(quoted)
                text = as_latex(quoting.in_text(found.value, form))
                tex = quoting.in_tex(found.value, form, typed[: quoted.start()], typed[quoted.end() :])
                key = re.sub("[%#]", r"\\\g<0>", name) + ":" * (not form)
                line = rf"\demovalues@set{{{key}}}{{{text}}}{{{tex}}}"
                lines[name] = max(line, lines.get(name, ""), key=len)
    return files


def outdated_pictures(dictionary: Dictionary, results: Mapping[str, Result]) -> Iterator[Problem]:
    """Yield a problem for each imported picture that was made from another file than its demo writes."""
    for place, source, _ in outdated_data(dictionary, results):
        message = f"this picture was made from another {basename(source)} than the demo writes"
        yield Problem(place, f"{message}; run 'site-gen import-latex --update' to replace {source}")


def outdated_data(
    dictionary: Dictionary, results: Mapping[str, Result]
) -> Iterator[tuple[Place, str, bytes]]:
    """Yield a picture's place, the path of a file that it was made from, and what its demo writes instead."""
    for entry, place, sources in pictures_from_files(dictionary):
        for source, recorded_hash in sources.items():
            namesakes = list(_written(dictionary, entry, results, basename(source)))
            if namesakes and recorded_hash not in map(content_hash, namesakes):
                yield place, source, namesakes[-1]


def pictures_from_files(dictionary: Dictionary) -> Iterator[tuple[Entry, Place, dict[str, str]]]:
    """Yield the entry, the place and the files' hashes of each picture that a demo could write a file of."""
    for folder, record in dictionary.latex_records.items():
        language = dictionary.translations.get(basename(folder), dictionary)
        for entry in language.entries.values() if record.drawn_from else ():
            for prose in entry.texts() if entry.demos else ():
                for image in prose.find("image"):
                    if sources := record.drawn_from.get(f"{folder}/figures/{figure_path(image)}"):
                        yield entry, prose.place_of(image), sources


def _written(
    dictionary: Dictionary, entry: Entry, results: Mapping[str, Result], name: str
) -> Iterator[bytes]:
    """Yield the content of each file of this name that an entry's demos wrote.

    A block that `varies` is left out, since its files always differ.
    """
    for demo in map(dictionary.demos.__getitem__, entry.demos):
        if demo.name not in results or results[demo.name].failure:
            continue
        files = {
            path: None if block.name in demo.varies else content
            for block, ran in zip(demo.script.blocks, results[demo.name].blocks, strict=True)
            for path, content in ran.files.items()
        }
        for path, content in files.items():
            if content is not None and basename(path) == name:
                yield content
