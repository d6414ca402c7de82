"""Whom `CITATION.cff` names as the dictionary's authors, and its DOI."""

import re
from dataclasses import dataclass

from site_gen import layout
from site_gen.problems import Place, Problems
from site_gen.read.citations.bibtex_text import DOI
from site_gen.read.yaml import loader
from site_gen.read.yaml.loader import Data, is_null
from site_gen.read.yaml.text import Text


@dataclass(frozen=True)
class Author:
    family: str  # An organization has its whole name here.
    given: str = ""
    particle: str = ""  # An example is "van den".
    suffix: str = ""  # An example is "Jr."


@dataclass(frozen=True)
class Credit:
    """The authors, DOI and year with which the dictionary is cited."""

    authors: tuple[Author, ...] = ()
    doi: str = ""
    year: str = ""  # The year of the release.


def parse_credit(source: str) -> Credit:
    """Return the credit in CITATION.cff. Other fields are ignored, so any version of the format works."""
    data = loader.load(layout.CITATION, source)
    if not isinstance(data, dict):
        raise Problems.at(Place(layout.CITATION), "this file has to hold fields, such as 'authors:'")
    identifiers = (item for item in _items(data, "identifiers") if _words(item, "type") == "doi")
    doi = re.search(DOI, " ".join([_words(data, "doi"), *(_words(item, "value") for item in identifiers)]))
    year = re.match(r"\d{4}", _words(data, "date-released"))
    authors = filter(None, map(_author, _items(data, "authors")))
    return Credit(tuple(authors), doi[0] if doi else "", year[0] if year else "")


def _author(fields: dict[Text, Data]) -> Author | None:
    """Return the person or organization that an item of `authors` names, or None if it has no name."""
    if family := _words(fields, "family-names"):
        return Author(
            family, *(_words(fields, key) for key in ("given-names", "name-particle", "name-suffix"))
        )
    name = _words(fields, "name") or _words(fields, "given-names") or _words(fields, "alias")
    return Author(name) if name else None


def _items(fields: dict[Text, Data], name: str) -> list[dict[Text, Data]]:
    """Return the mappings listed under a field, or raise `Problems` if the field holds anything else."""
    for key, listed in fields.items():
        if key == name and listed and not is_null(listed):
            items = [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []
            if len(items) != len(listed):
                example = "family-names: Berg" if name == "authors" else "type: doi"
                raise Problems.at(
                    key.place, f"'{name}' has to be a list whose items begin like '- {example}'"
                )
            return items
    return []


def _words(fields: dict[Text, Data], name: str) -> str:
    """Return a field's text on one line, or "" if it is missing, null or not text."""
    value = fields.get(Text(name))
    return " ".join(value.split()) if isinstance(value, Text) and not is_null(value) else ""
