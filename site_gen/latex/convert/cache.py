"""The conversions of the last import, so that the next one converts only what has changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from site_gen.cache import DiskCache, hash_of
from site_gen.latex.convert import entries, symbol_list
from site_gen.latex.convert.entries import ImportedEntry
from site_gen.latex.convert.glossary import Findings, Glossary, Question
from site_gen.latex.convert.symbol_list import ImportedSymbol
from site_gen.latex.scan.source import Source
from site_gen.problems import Place, Problem

Converted = TypeVar("Converted", ImportedEntry, ImportedSymbol)


class ConversionCache:
    """Converts entries and symbols, or reuses an earlier conversion of the same LaTeX.

    A conversion holds while the preamble is the same, and the glossary gives the same answers to its
    questions. A text with pictures or references therefore has one conversion for each pass of an import.
    """

    def __init__(self, store: DiskCache, name: str, glossary: Glossary) -> None:
        self._store, self._name, self._glossary = store, name, glossary
        self._version = hash_of(glossary.document.settings, glossary.formulas.settings)
        # For the hash of each text, these are its conversions, each with the line on which the text began.
        self._known: dict[str, list[tuple[int, Any]]] = store.get(name, self._version) or {}
        self._used: dict[str, list[tuple[int, Any]]] = {}
        self._answers: dict[Question, object] = {}

    def entries(self) -> list[ImportedEntry]:
        """Return all entries, converted with the pictures and numbers that the glossary has now."""
        self._forget_changing_answers()
        converted = []
        for term in self._glossary.document.terms.values():
            given = [self._glossary.keys[term.label], term.label, term.is_sound]
            for name, value in term.fields.items():
                given += [name, value.text]
            entry = self._converted(term.source, given, partial(entries.convert, term, self._glossary))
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

    def _converted(self, source: Source, given: object, convert: Callable[[], Converted]) -> Converted:
        """Return the result of `convert()`, which depends on the text of `source` and on `given`."""
        name = hash_of(source.place.path, source.text.encode(), given)
        # Each conversion is stored with the line at which its source then started.
        known = self._known.setdefault(name, [])
        stored = next((each for each in known if self._holds(each[1].findings)), None)
        if not stored:
            fresh = convert()
            if not _is_within(fresh.findings, source):
                return fresh
            stored = source.place.line, fresh
            known.append(stored)
        used = self._used.setdefault(name, [])
        if not any(each is stored for each in used):
            used.append(stored)
        old_line, result = stored
        moved: Converted = replace(result, findings=_moved(result.findings, source.place.line - old_line))
        return moved

    def save(self) -> None:
        """Store the conversions that this import has used."""
        self._store.set(self._name, self._used, self._version)

    def _forget_changing_answers(self) -> None:
        """Forget the answers about pictures and labels, which change from one pass to the next."""
        changing = Glossary.figure, Glossary.target
        self._answers = {asked: answer for asked, answer in self._answers.items() if asked[0] not in changing}

    def _holds(self, findings: Findings) -> bool:
        """Return whether the glossary still answers each question of a conversion as it did."""
        for question in findings.answers:
            if question not in self._answers:
                method, arguments = question
                self._answers[question] = method(self._glossary, *arguments)
        return findings.answers.items() <= self._answers.items()


def _is_within(findings: Findings, source: Source) -> bool:
    """Return whether all places in the findings are in the source, so that they move when it does."""
    places = [*findings.artwork.values(), *(each.place for each in (*findings.problems, *findings.notes))]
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
