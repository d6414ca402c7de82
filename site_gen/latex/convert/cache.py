"""The conversions of the last import, so that the next one converts only what has changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from site_gen.cache import DiskCache, hash_of
from site_gen.latex.convert import entries, symbol_list
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.convert.glossary import Findings, Glossary, Question
from site_gen.latex.convert.symbol_list import ImportedSymbol
from site_gen.latex.scan.source import Source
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
        self._store, self._name, self._glossary = store, name, glossary
        self._version = hash_of(glossary.document.settings, glossary.formulas.settings)
        # Both dictionaries list the conversions of each text, keyed by a hash of the text.
        self._known: dict[str, list[_Conversion]] = store.get(name, self._version) or {}
        self._used: dict[str, list[_Conversion]] = {}
        self._answers: dict[Question, object] = {}

    def entries(self) -> list[ImportedEntry]:
        """Return all entries, converted with the pictures and numbers that the glossary has now."""
        self._forget_changing_answers()
        converted = []
        for term in self._glossary.document.terms.values():
            inputs = [self._glossary.keys[term.label], term.label, term.is_sound]
            for name, value in term.fields.items():
                inputs += [name, value.text]
            convert = partial(entries.convert, term, self._glossary)
            entry = self._converted(term.source, inputs, convert)
            converted.append(replace(entry, term=term))
        return converted

    def symbols(self, problems: list[Problem]) -> list[ImportedSymbol]:
        """Return the converted rows of all lists of symbols."""
        self._forget_changing_answers()
        converted = []
        for row in symbol_list.rows(self._glossary.document, problems):
            _, _, meaning = row
            convert = partial(symbol_list.convert, row, glossary=self._glossary)
            symbol = self._converted(meaning, [cell.text for cell in row], convert)
            converted.append(replace(symbol, row=row))
        return converted

    def _converted(self, source: Source, inputs: object, convert: Callable[[], Converted]) -> Converted:
        """Return the result of `convert()`, or an earlier one for the same `source` text and `inputs`."""
        text_hash = hash_of(source.place.path, source.text.encode(), inputs)
        known = self._known.setdefault(text_hash, [])
        conversion = self._first_that_holds(known)
        if conversion is None:
            fresh = convert()
            if not _is_within(fresh.findings, source):
                return fresh  # This result is not stored, since its places could move unnoticed.
            conversion = _Conversion(source.place.line, fresh)
            known.append(conversion)
        used = self._used.setdefault(text_hash, [])
        if not any(other is conversion for other in used):
            used.append(conversion)
        result: Converted = conversion.result
        lines_moved = source.place.line - conversion.line
        return replace(result, findings=_moved(result.findings, lines_moved))

    def _first_that_holds(self, conversions: list[_Conversion]) -> _Conversion | None:
        """Return the first conversion whose questions the glossary still answers as it did, or None."""
        for conversion in conversions:
            if self._holds(conversion.result.findings):
                return conversion
        return None

    def save(self) -> None:
        """Store the conversions that this import has used."""
        self._store.set(self._name, self._used, self._version)

    def _forget_changing_answers(self) -> None:
        """Forget the answers about pictures and labels, which change from one pass to the next."""
        changing = Glossary.figure, Glossary.target
        self._answers = {
            (method, arguments): answer
            for (method, arguments), answer in self._answers.items()
            if method not in changing
        }

    def _holds(self, findings: Findings) -> bool:
        """Return whether the glossary still answers each question of a conversion as it did."""
        for question in findings.answers:
            if question not in self._answers:
                method, arguments = question
                self._answers[question] = method(self._glossary, *arguments)
        return findings.answers.items() <= self._answers.items()


def _is_within(findings: Findings, source: Source) -> bool:
    """Return whether all places in the findings are in the source, so that they move when it does."""
    places = list(findings.artwork.values())
    places += [problem.place for problem in (*findings.problems, *findings.notes)]
    return all(source.place <= place <= source.place_of(len(source.text)) for place in places)


def _moved(findings: Findings, lines: int) -> Findings:
    """Return the findings with their places moved down by some lines."""

    def moved(place: Place) -> Place:
        return Place(place.path, place.line + lines)

    return replace(
        findings,
        problems=[replace(each, place=moved(each.place)) for each in findings.problems],
        notes=[replace(each, place=moved(each.place)) for each in findings.notes],
        artwork={artwork: moved(place) for artwork, place in findings.artwork.items()},
    )
