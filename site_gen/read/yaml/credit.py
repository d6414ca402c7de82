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
from site_gen.read.yaml.loader import Data, is_null
from site_gen.read.yaml.text import Text

LIMIT_MB = 1


@dataclass(frozen=True)
class Author:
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
        """The names of the authors, or else of the editors, as a title page has them."""
        full_names = []
        for person in self.authors or self.editors:
            parts = [person.given, person.particle, person.family, person.suffix]
            full_names.append(" ".join(filter(None, parts)))
        names = ", ".join(full_names)
        if self.authors or not names:
            return names
        return f"{names} (eds.)" if len(self.editors) > 1 else f"{names} (ed.)"


def citation_files(root: Path) -> list[Path]:
    """Return where CITATION.cff may lie: in the dictionary's folder, or at the top of its git repository."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return [folder / layout.CITATION for folder in dict.fromkeys([root, top])]


def read_credit(root: Path) -> Credit:
    """Return the credit of the dictionary in a folder, which is empty if there is no CITATION.cff."""
    for file in citation_files(root):
        if os.path.lexists(file):
            source = files.read_text(file.parent, file, LIMIT_MB)
            return parse_credit(source, os.path.relpath(file, root))
    return Credit()


def parse_credit(source: str, path: str = layout.CITATION) -> Credit:
    """Return the credit in CITATION.cff. Other fields are ignored, so any version of the format works.

    The format names editors only in `preferred-citation`, whose authors also replace the file's own.
    Its DOI and year are not used, since it can be another work, such as a paper about the dictionary.
    """
    data = loader.load(path, source)
    if not isinstance(data, dict):
        raise Problems.at(Place(path), "this file has to hold fields, such as 'authors:'")
    preferred = data.get(Text("preferred-citation"))
    preferred = preferred if isinstance(preferred, dict) else {}
    editors = _people(preferred, "editors") or _people(data, "editors")
    authors = _people(preferred, "authors") or _people(data, "authors")
    identifiers = (item for item in _items(data, "identifiers") if _words(item, "type") == "doi")
    dois = [_words(data, "doi"), *(_words(item, "value") for item in identifiers)]
    doi = re.search(DOI, " ".join(dois))
    year = re.match(r"\d{4}", _words(data, "date-released"))
    # The format requires authors, so the editors of an edited work are often listed as its authors too.
    if set(authors) <= set(editors):
        authors = ()
    return Credit(
        authors=authors,
        doi=doi[0] if doi else "",
        year=year[0] if year else "",
        editors=editors,
        title=_words(data, "title"),
    )


def _people(fields: dict[Text, Data], name: str) -> tuple[Author, ...]:
    return tuple(filter(None, map(_author, _items(fields, name))))


def _author(fields: dict[Text, Data]) -> Author | None:
    """Return the person or organization that an item of `authors` names, or None if it has no name."""
    if family := _words(fields, "family-names"):
        return Author(
            family=family,
            given=_words(fields, "given-names"),
            particle=_words(fields, "name-particle"),
            suffix=_words(fields, "name-suffix"),
        )
    name = _words(fields, "name") or _words(fields, "given-names") or _words(fields, "alias")
    return Author(name) if name else None


def _items(fields: dict[Text, Data], name: str) -> list[dict[Text, Data]]:
    """Return the mappings listed under a field, or raise `Problems` if the field holds anything else."""
    # The field is searched for, since only the key in the mapping knows its place.
    for key, listed in fields.items():
        if key != name or not listed or is_null(listed):
            continue
        items = [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []
        if len(items) != len(listed):
            example = "type: doi" if name == "identifiers" else "family-names: Berg"
            raise Problems.at(key.place, f"'{name}' has to be a list whose items begin like '- {example}'")
        return items
    return []


def _words(fields: dict[Text, Data], name: str) -> str:
    """Return a field's text on one line, or "" if it is missing, null or not text."""
    value = fields.get(Text(name))
    return " ".join(value.split()) if isinstance(value, Text) and not is_null(value) else ""
