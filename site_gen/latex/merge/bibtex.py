"""The sources' bibliographies, as records that stand alone."""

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
from site_gen.latex.scan.folders import display_path, read_text
from site_gen.latex.scan.source import Source
from site_gen.problems import Place, Problem, Problems
from site_gen.read.citations.bibliography import (
    KEYLESS_TYPES,
    BibTeX,
    RecordText,
    Unreadable,
    fields_of,
    message_without_line,
    records,
)
from site_gen.read.citations.works import BIBLATEX_FAMILY_NAME

VERBATIM_FIELDS = {"url", "doi", "eprint", "file"}  # These hold no prose, and thus no babel shorthands.
PEOPLE_FIELDS = ("author", "editor")


class SourceBibliography:
    """The records of the BibTeX files that the LaTeX sources name.

    As in BibTeX, an error such as an undefined string loses only a field, and the first of two records with
    one key wins.
    """

    def __init__(self, texts_by_path: dict[str, str], document: LatexDocument) -> None:
        """Parse the texts of the BibTeX files. The `document` decides which babel shorthands they have."""
        self._unreadable_record_problems: list[Problem] = []
        self._flaw_problems_by_key: dict[str, list[Problem]] = defaultdict(list)
        parser = BibTeX()
        citable_keys = []
        for path, text in texts_by_path.items():
            for record in records(text):
                key = self._parse_record(parser, record, Place(path, record.line))
                if key is not None:
                    citable_keys.append(key)

        unique_keys = dict.fromkeys(citable_keys)
        self.records = {key: _standalone_record(key, parser.entries, document) for key in unique_keys}

    @classmethod
    def of(cls, document: LatexDocument, cache: DiskCache, cache_name: str) -> "SourceBibliography":
        """Return a document's bibliography, from the cache if its files and its language are unchanged."""
        texts_by_path = {}
        for file in document.bibliographies:
            real_file = file.resolve()
            texts_by_path[display_path(real_file)] = read_text(real_file, document.encoding)

        language_settings = document.main_language, document.has_shorthands, document.has_active_acute
        paths = texts_by_path.keys()
        contents = [text.encode() for text in texts_by_path.values()]
        version = hash_of(language_settings, *paths, *contents)
        return cache.get_or_make(cache_name, version, lambda: cls(texts_by_path, document))

    def problems(self, cited_keys: set[str]) -> Iterator[Problem]:
        """Yield a problem for each unreadable record, and for each flaw in a cited record."""
        yield from self._unreadable_record_problems
        for key in cited_keys:
            yield from self._flaw_problems_by_key[key]

    def _parse_record(self, parser: BibTeX, record: RecordText, place: Place) -> str | None:
        """Add a record to the parser, store its problems, and return its lower-case key if it can be cited.

        An unreadable record is lost, whereas one with a flaw, such as an undefined string, can be cited.
        """
        has_key = bool(record.key) and record.type not in KEYLESS_TYPES
        subject = f"the BibTeX record {record.key}" if has_key else "this BibTeX record"
        try:
            flaws = parser.add(record)
        except Unreadable as error:
            self._unreadable_record_problems.append(Problem(place, f"{subject} cannot be read: {error}"))
            return None

        key = record.key.lower()
        entry = parser.entries.get(key)
        if not has_key or entry is None:  # A record such as @string is no work, and nothing can cite it.
            return None
        for field_name in PEOPLE_FIELDS:
            flaws += _name_errors(entry.fields.get(field_name, ""))
        problems = [Problem(place, f"{subject} has a flaw: {message_without_line(flaw)}") for flaw in flaws]
        self._flaw_problems_by_key[key] += problems
        return key


def _standalone_record(key: str, entries: Mapping[str, Any], document: LatexDocument) -> str:
    """Return one of pybtex's `entries` as BibTeX, with strings, cross-reference and shorthands expanded."""
    entry = entries[key]
    fields = fields_of(key, entries)
    _expand_babel_in(fields, document)

    for name in PEOPLE_FIELDS:
        if name in fields and _name_errors(fields[name]):
            # Names that cannot be parsed go into braces, so that they count as one and are shown as typed.
            fields[name] = "{" + fields[name] + "}"

    field_lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{entry.type}{{{entry.key},\n{field_lines}}}"


def _expand_babel_in(fields: dict[str, str], document: LatexDocument) -> None:
    """Replace babel's shorthands and commands in a record's fields by what they print in its language."""
    language_name = fields.get("langid", document.main_language)
    language = document.language_named(language_name)
    for name in fields.keys() - VERBATIM_FIELDS:
        source_without_place = Source(fields[name], Place(""))
        with suppress(Problems):  # A field with an unclosed bracket stays as it is.
            fields[name] = without_babel(source_without_place, language)


def _name_errors(names: str) -> list[Exception]:
    """Return the errors that pybtex finds in a list of people's names, such as "Berg, Eva and Li, Wei"."""
    with errors.capture() as parse_errors:
        for name in split_name_list(names):
            is_in_biblatex_form = BIBLATEX_FAMILY_NAME.search(name)  # pybtex does not know that form.
            if not is_in_biblatex_form:
                Person(name)  # Parsing the name reports its errors.
    return list(parse_errors)
