"""Whom `CITATION.cff` names as the dictionary's authors, and its DOI."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from site_gen import layout
from site_gen.problems import Place, Problems
from site_gen.read import files
from site_gen.read.citations.bibtex_text import DOI
from site_gen.read.yaml import loader
from site_gen.read.yaml.loader import is_null
from site_gen.read.yaml.text import Data, Text

MAX_FILE_SIZE_MB = 1
YEAR = re.compile(r"\d{4}")  # This matches the start of a date such as 2024-05-31.


@dataclass(frozen=True)
class Author:
    """A person or an organization, with the parts of a name that CITATION.cff distinguishes."""

    family: str  # An organization has its whole name here.
    given: str = ""
    particle: str = ""  # An example is "van den".
    suffix: str = ""  # An example is "Jr."


@dataclass(frozen=True)
class Credit:
    """The authors, editors, DOI and year with which the dictionary is cited."""

    authors: tuple[Author, ...] = ()
    doi: str = ""
    year: str = ""  # The year of the release.
    editors: tuple[Author, ...] = ()
    title: str = ""

    @property
    def names(self) -> str:
        """The names of the authors, or else of the editors, as on a title page: "Ann Aho, Bo Berg (eds.)"."""
        full_names = []
        for person in self.authors or self.editors:
            parts = [person.given, person.particle, person.family, person.suffix]
            full_names.append(" ".join(part for part in parts if part))
        names = ", ".join(full_names)

        has_only_editors = bool(self.editors) and not self.authors
        if has_only_editors:
            abbreviation = "eds." if len(self.editors) > 1 else "ed."
            return f"{names} ({abbreviation})"
        return names


def citation_files(root: Path) -> list[Path]:
    """Return where CITATION.cff may lie: in the dictionary's folder, or at the top of its git repository."""
    repository_root = _repository_root(root)
    if repository_root == root:
        return [root / layout.CITATION]
    return [root / layout.CITATION, repository_root / layout.CITATION]


def _repository_root(start: Path) -> Path:
    """Return the top folder of the git repository that holds `start`, or `start` if there is none."""
    for folder in (start, *start.parents):
        if (folder / ".git").exists():
            return folder
    return start


def read_credit(root: Path) -> Credit:
    """Return the credit of the dictionary in a folder, which is empty if there is no CITATION.cff."""
    for file in citation_files(root):
        if os.path.lexists(file):
            source = files.read_text(file.parent, file, MAX_FILE_SIZE_MB)
            return parse_credit(source, os.path.relpath(file, root))
    return Credit()


def parse_credit(source: str, path: str = layout.CITATION) -> Credit:
    """Return the credit in CITATION.cff. Other fields are ignored, so any version of the format works.

    The authors and editors under `preferred-citation` replace those at the top level. The DOI and year under
    it are not used, since they can belong to another work, such as a paper about the dictionary.
    """
    fields = loader.load(path, source)
    if not isinstance(fields, dict):
        raise Problems.at(Place(path), "this file has to hold fields, such as 'authors:'")
    preferred_citation = fields.get(Text("preferred-citation"))
    if not isinstance(preferred_citation, dict):
        preferred_citation = {}

    editors = _people_in(preferred_citation, "editors") or _people_in(fields, "editors")
    authors = _people_in(preferred_citation, "authors") or _people_in(fields, "authors")
    # The format requires authors, so the editors of an edited work are often listed as its authors too.
    if set(authors).issubset(editors):
        authors = ()

    return Credit(
        authors=authors,
        doi=_first_doi(fields),
        year=_release_year(fields),
        editors=editors,
        title=_text_in(fields, "title"),
    )


def _first_doi(fields: dict[Text, Data]) -> str:
    """Return the DOI in the field `doi`, or else the first one in `identifiers`, or "" if there is none."""
    candidates = [_text_in(fields, "doi")]
    for identifier in _mappings_in(fields, "identifiers"):
        if _text_in(identifier, "type") == "doi":
            candidates.append(_text_in(identifier, "value"))

    for candidate in candidates:
        doi = re.search(DOI, candidate)  # The DOI may be part of a URL.
        if doi:
            return doi.group()
    return ""


def _release_year(fields: dict[Text, Data]) -> str:
    """Return the year of the field `date-released`, or "" if there is none."""
    year = YEAR.match(_text_in(fields, "date-released"))
    return year.group() if year else ""


def _people_in(fields: dict[Text, Data], field_name: str) -> tuple[Author, ...]:
    """Return the people and organizations that a field such as `authors` lists, without the nameless."""
    people = []
    for item in _mappings_in(fields, field_name):
        person = _parse_author(item)
        if person:
            people.append(person)
    return tuple(people)


def _parse_author(fields: dict[Text, Data]) -> Author | None:
    """Return the person or organization that an item of `authors` names, or None if it has no name."""
    family_names = _text_in(fields, "family-names")
    if family_names:
        return Author(
            family=family_names,
            given=_text_in(fields, "given-names"),
            particle=_text_in(fields, "name-particle"),
            suffix=_text_in(fields, "name-suffix"),
        )
    whole_name = _text_in(fields, "name") or _text_in(fields, "given-names") or _text_in(fields, "alias")
    return Author(family=whole_name) if whole_name else None


def _mappings_in(fields: dict[Text, Data], field_name: str) -> list[dict[Text, Data]]:
    """Return the mappings listed under a field, or raise `Problems` if the field holds anything else.

    A field that is missing, empty or null lists none.
    """
    value = fields.get(Text(field_name))
    if not value or is_null(value):
        return []
    if isinstance(value, list):
        mappings = [item for item in value if isinstance(item, dict)]
        if len(mappings) == len(value):
            return mappings

    # Unlike `field_name`, the equal key in `fields` is a `Text`, which knows the line at which it was typed.
    [typed_name] = [key for key in fields if key == field_name]
    example = "type: doi" if field_name == "identifiers" else "family-names: Berg"
    message = f"'{field_name}' has to be a list whose items begin like '- {example}'"
    raise Problems.at(typed_name.place, message)


def _text_in(fields: dict[Text, Data], field_name: str) -> str:
    """Return a field's text on one line, or "" if it is missing, null or not text."""
    value = fields.get(Text(field_name))
    if not isinstance(value, Text) or is_null(value):
        return ""
    return " ".join(value.split())
