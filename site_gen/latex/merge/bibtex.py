"""The sources' bibliographies, as records that stand alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from pybtex import errors
from pybtex.bibtex.utils import split_name_list
from pybtex.database import Person

from site_gen.cache import DiskCache, hash_of
from site_gen.latex.languages.babel import without_babel
from site_gen.latex.scan.document import LatexDocument
from site_gen.latex.scan.folders import read_text, shown
from site_gen.latex.scan.source import ABSENT
from site_gen.problems import Place, Problem, Problems
from site_gen.read.citations.bibliography import BibTeX, RecordText, Unreadable, fields_of, records
from site_gen.read.citations.works import NAMED_PARTS

ADDRESSES = {"url", "doi", "eprint", "file"}


class SourceBibliography:
    """The records of the BibTeX files that the LaTeX sources name.

    As in BibTeX, an error such as an undefined string loses only a field, and the first of two records with
    one key wins.
    """

    def __init__(self, texts: dict[str, str], document: LatexDocument) -> None:
        """`texts` holds the text of each file, keyed by its path."""
        self._unreadable: list[Problem] = []
        self._flaws: dict[str, list[Problem]] = defaultdict(list)
        parser = BibTeX()
        for path, text in texts.items():
            for record in records(text):
                self._add(parser, record, Place(path, record.line))
        # Each record as BibTeX, keyed by its key in lower case. `_flaws` has a list for every such key.
        self.records = {key: _standing_alone(key, parser.entries, document) for key in self._flaws}

    @classmethod
    def of(cls, document: LatexDocument, store: DiskCache, name: str) -> "SourceBibliography":
        """Return a document's bibliography, from the cache if its files and its language are unchanged."""
        files = (file.resolve() for file in document.bibliographies)
        texts = {shown(file): read_text(file, document.encoding) for file in files}
        language = document.main_language, document.has_shorthands, document.has_active_acute
        version = hash_of(language, *texts, *map(str.encode, texts.values()))
        return store.get_or_make(name, version, lambda: cls(texts, document))

    def problems(self, cited: set[str]) -> Iterator[Problem]:
        """Yield a problem for each unreadable record, and for each error in a cited record."""
        yield from self._unreadable
        for key in cited:
            yield from self._flaws[key]

    def _add(self, parser: BibTeX, record: RecordText, place: Place) -> None:
        """Give a record to the parser, and note its flaws or that it is unreadable."""
        has_key = bool(record.key) and record.type not in ("string", "preamble")
        name = f"the BibTeX record {record.key}" if has_key else "this BibTeX record"
        try:
            parse_errors = parser.add(record)
        except Unreadable as error:
            self._unreadable.append(Problem(place, f"{name} cannot be read: {error}"))
            return
        key = record.key.lower()
        entry = parser.entries.get(key)
        if not has_key or entry is None:
            return
        for role in ("author", "editor"):
            parse_errors += _name_errors(entry.fields.get(role, ""))
        self._flaws[key] += [Problem(place, f"{name} has a flaw: {_reason(error)}") for error in parse_errors]


def _standing_alone(key: str, entries: Mapping[str, Any], document: LatexDocument) -> str:
    """Return a record as BibTeX, with its strings, cross-reference and babel shorthands expanded."""
    entry, fields = entries[key], fields_of(key, entries)
    language = document.language_named(fields.get("langid", document.main_language))
    for name in fields.keys() - ADDRESSES:
        with suppress(Problems):  # A field with an unclosed bracket stays as it is.
            fields[name] = without_babel(ABSENT.rewritten(fields[name]), language)
    for role in fields.keys() & {"author", "editor"}:
        if _name_errors(fields[role]):
            fields[role] = f"{{{fields[role]}}}"  # The braces make it one name, which is shown as typed.
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{entry.type}{{{entry.key},\n{lines}}}"


def _name_errors(names: str) -> list[Exception]:
    """Return the errors that pybtex finds in a list of people's names."""
    with errors.capture() as parse_errors:
        for name in split_name_list(names):
            if not NAMED_PARTS.search(name):
                Person(name)
    return list(parse_errors)


def _reason(parse_error: Exception) -> str:
    return re.sub(r" in line \d+", "", str(parse_error))
