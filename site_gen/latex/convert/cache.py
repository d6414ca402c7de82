"""The conversions of the last import, so that the next one converts only what has changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from site_gen.cache import DiskCache, hash_of
from site_gen.latex.convert import entries as entries_module
from site_gen.latex.convert import symbol_list
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.convert.glossary import Findings, Glossary, Question
from site_gen.latex.convert.symbol_list import ImportedSymbol
from site_gen.latex.scan.source import Source
from site_gen.latex.scan.terms import GlossaryTerm
from site_gen.problems import Place, Problem

Converted = TypeVar("Converted", ImportedEntry, ImportedSymbol)


class _Conversion(NamedTuple):
    """A converted entry or symbol, and the line on which its LaTeX began when it was converted."""

    line: int
    result: Any


class ConversionCache:
    """Converts entries and symbols, or reuses an earlier conversion of the same LaTeX.

    A conversion holds while the preamble is the same, and the glossary gives the same answers to its
    questions. A text with pictures or references therefore has one conversion for each pass of an import.
    """

    def __init__(self, store: DiskCache, name: str, glossary: Glossary) -> None:
        self._store = store
        self._name = name  # All conversions are stored as one value, under this name.
        self._glossary = glossary
        self._version = hash_of(glossary.document.settings, glossary.formulas.cache_inputs)
        # All known conversions of each text, keyed by a hash of the text, its file and its other inputs.
        self._conversions_by_hash: dict[str, list[_Conversion]] = store.get(name, self._version) or {}
        # The conversions that this import has used. Only these are saved.
        self._used_conversions_by_hash: dict[str, list[_Conversion]] = {}
        # The results of the calls to the glossary so far, each keyed by the called method and its arguments.
        self._memoized_answers: dict[Question, object] = {}

    def entries(self) -> list[ImportedEntry]:
        """Return all entries, converted with the pictures and numbers that the glossary has now."""
        self._start_new_pass()
        imported_entries = []
        for term in self._glossary.document.terms.values():
            convert = partial(entries_module.convert, term, self._glossary)
            entry = self._convert_or_reuse(term.source, self._inputs_besides_source(term), convert)
            # A reused entry still has the term of an earlier import, whose line numbers may be outdated.
            imported_entries.append(replace(entry, term=term))
        return imported_entries

    def _inputs_besides_source(self, term: GlossaryTerm) -> list[str | bool]:
        """Return what has to be unchanged, apart from a term's source, for its entry to be reused."""
        entry_key = self._glossary.keys[term.label]
        inputs: list[str | bool] = [entry_key, term.label, term.is_sound]
        for field_name, value in term.fields.items():
            inputs += [field_name, value.text]
        return inputs

    def symbols(self, problems: list[Problem]) -> list[ImportedSymbol]:
        """Return the converted rows of all lists of symbols."""
        self._start_new_pass()
        imported_symbols = []
        for row in symbol_list.find_rows(self._glossary.document, problems):
            convert = partial(symbol_list.convert, row, glossary=self._glossary)
            # The cell with the meaning serves as the row's source. A reused row must match in all its cells.
            cell_texts = [cell.text for cell in row]
            symbol = self._convert_or_reuse(source=row.meaning, other_inputs=cell_texts, convert=convert)
            # A reused symbol still has the row of an earlier import, whose line numbers may be outdated.
            imported_symbols.append(replace(symbol, row=row))
        return imported_symbols

    def _convert_or_reuse(
        self, source: Source, other_inputs: object, convert: Callable[[], Converted]
    ) -> Converted:
        """Return the result of `convert()`, or an earlier one for the same `source` and `other_inputs`.

        A result also depends on what `convert` looks up in the glossary, such as the number of a label. The
        same inputs can thus have several results, and one is reused only if its lookups give the same now.
        """
        inputs_hash = hash_of(source.place.path, source.text.encode(), other_inputs)
        earlier_conversions = self._conversions_by_hash.setdefault(inputs_hash, [])
        conversion = self._first_with_same_answers(earlier_conversions)
        if conversion is None:
            new_result = convert()
            # A line number outside the source could not be corrected later, so such a result is not stored.
            if not _has_all_places_within(new_result.findings, source):
                return new_result
            conversion = _Conversion(source.place.line, new_result)
            earlier_conversions.append(conversion)
        self._mark_as_used(inputs_hash, conversion)

        # The same text may now stand on another line than when it was converted.
        result: Converted = conversion.result
        lines_moved = source.place.line - conversion.line
        return replace(result, findings=_move_places(result.findings, lines_moved))

    def _mark_as_used(self, inputs_hash: str, conversion: _Conversion) -> None:
        """Add a conversion to those that `save` will store, unless it is among them."""
        used_conversions = self._used_conversions_by_hash.setdefault(inputs_hash, [])
        if not any(other is conversion for other in used_conversions):
            used_conversions.append(conversion)

    def _first_with_same_answers(self, conversions: list[_Conversion]) -> _Conversion | None:
        """Return the first conversion whose questions the glossary still answers as it did, or None."""
        for conversion in conversions:
            if self._has_same_answers(conversion.result.findings):
                return conversion
        return None

    def save(self) -> None:
        """Store the conversions that this import has used."""
        self._store.set(self._name, self._used_conversions_by_hash, self._version)

    def _start_new_pass(self) -> None:
        """Forget the glossary's answers on pictures and labels, which are drawn and numbered between passes.

        An outdated answer would make an outdated conversion seem reusable.
        """
        for method, arguments in list(self._memoized_answers):
            if method in (Glossary.figure_name, Glossary.label_target):
                del self._memoized_answers[method, arguments]

    def _has_same_answers(self, findings: Findings) -> bool:
        """Return whether the glossary still answers each question of a conversion as it did."""
        current_answers = {question: self._current_answer(question) for question in findings.answers}
        return current_answers == findings.answers

    def _current_answer(self, question: Question) -> object:
        """Return the glossary's answer to a question, and remember it for the next time."""
        if question not in self._memoized_answers:
            method, arguments = question
            self._memoized_answers[question] = method(self._glossary, *arguments)
        return self._memoized_answers[question]


def _has_all_places_within(findings: Findings, source: Source) -> bool:
    """Return whether all places in the findings are in the source, so that they move when it does."""
    picture_places = list(findings.place_by_picture.values())
    problem_places = [problem.place for problem in findings.problems + findings.notes]
    end_place = source.place_of(len(source.text))
    return all(source.place <= place <= end_place for place in picture_places + problem_places)


def _move_places(findings: Findings, line_count: int) -> Findings:
    """Return the findings with their places moved down by some lines."""

    def move(place: Place) -> Place:
        return Place(place.path, place.line + line_count)

    return replace(
        findings,
        problems=[replace(problem, place=move(problem.place)) for problem in findings.problems],
        notes=[replace(note, place=move(note.place)) for note in findings.notes],
        place_by_picture={picture: move(place) for picture, place in findings.place_by_picture.items()},
    )
