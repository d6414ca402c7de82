"""The records of `references.bib`, read by pybtex."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from site_gen import layout
from site_gen.problems import MAX_PROBLEMS, Place, Problem
from site_gen.read.works import MONTHS, Work

MAX_RECORD = 100_000  # A record may have this many characters, with the strings that it uses.
MAX_STRINGS = 20_000_000  # All records together may use this many characters of strings.
NOT_INHERITED = {"title", "subtitle", "doi", "eprint"}


class TooLong(Exception):
    """A record is past a limit."""


class BibTeX:
    """pybtex's parser, which here cannot be made to fill the memory by `@string`s that use each other."""

    def __init__(self) -> None:
        # It is slow to import, and many dictionaries cite nothing.
        from pybtex.database.input.bibtex import Parser

        self._parser = Parser(person_fields=[])
        self._parser.macros = self
        self._strings: dict[str, str] = {}
        self._used = self._limit = 0
        self.entries: Mapping[str, Any] = self._parser.data.entries

    def add(self, record: str) -> None:
        if len(record) > MAX_RECORD:
            raise TooLong(f"it is longer than {MAX_RECORD:,} characters")
        self._limit = min(self._used + MAX_RECORD, MAX_STRINGS)
        self._parser.parse_string(record)

    def __setitem__(self, name: str, value: str) -> None:
        self._strings[name.lower()] = value

    def __getitem__(self, name: str) -> str:
        """A string's value. Reference managers leave any spelling of a month unquoted."""
        month = name.lower().removesuffix(".")
        if name.lower() not in self._strings and len(month) > 2 and any(m.startswith(month) for m in MONTHS):
            return name
        value = self._strings[name.lower()]
        self._used += len(value)
        if self._used > self._limit:
            raise TooLong(f"its @strings expand to over {MAX_RECORD:,} characters, or all to {MAX_STRINGS:,}")
        return value


def records(source: str) -> Iterator[tuple[int, str]]:
    """Each record with its first line, and without the lines that are commented out."""
    line = 1
    for record in re.split(r"(?m)^(?=[ \t]*@)", source):
        yield line, re.sub(r"(?m)^[ \t]*%.*", "", record)
        line += record.count("\n")


def parse_works(source: str, problems: list[Problem]) -> dict[str, Work]:
    """The works by their key in lower case, as BibTeX matches them. A bad record costs only itself."""
    from pybtex.exceptions import PybtexError

    bibtex = BibTeX()
    for line, record in records(source):
        try:
            bibtex.add(record)
        except TooLong as error:
            problems.append(Problem(Place(layout.REFERENCES, line), f"bad BibTeX record: {error}"))
        except PybtexError as error:
            place = Place(layout.REFERENCES, line + (getattr(error, "lineno", None) or 1) - 1)
            reason = re.sub(r" in line \d+", "", str(error))
            problems.append(Problem(place, f"bad BibTeX record: {reason}; check its key, commas and braces"))
        if len(problems) >= MAX_PROBLEMS:
            break
    return {key.lower(): Work(key, fields_of(key, bibtex.entries)) for key in bibtex.entries}


def fields_of(key: str, entries: Mapping[str, Any]) -> dict[str, str]:
    """A record's fields by their names in lower case, with those that it inherits by `crossref`."""
    own = _own_fields(entries[key])
    parent = entries.get(own.pop("crossref", ""))
    whole = _own_fields(parent) if parent else {}
    inherited = {name: value for name, value in whole.items() if name not in NOT_INHERITED}
    return {f"book{name}": whole[name] for name in ("title", "subtitle") if name in whole} | inherited | own


def _own_fields(entry: Any) -> dict[str, str]:
    return {name.lower(): value for name, value in entry.fields.items()}
