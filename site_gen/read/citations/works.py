"""A cited work in words. citeproc-py formats it, in the style of `works.csl`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from site_gen.read.citations.bibtex_text import ADDRESS, DOI, address_in, as_pieces, as_plain

STYLE = Path(__file__).with_suffix(".csl")
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
# The variables of CSL, and the fields of BibTeX and biblatex that each is made of.
VARIABLES = {
    "container-title": ("journal", "journaltitle", "booktitle", "booksubtitle", "howpublished"),
    "volume": ("volume",),
    "issue": ("number",),
    "page": ("pages",),
    "edition": ("edition",),
    "publisher": ("school", "institution", "organization", "publisher"),
    "note": ("note",),
}
ARCHIVES = {"arxiv": "arXiv", "pubmed": "PMID", "pmid": "PMID", "jstor": "JSTOR", "hdl": "hdl"}
RESOLVERS = {
    "arXiv": "https://arxiv.org/abs/",
    "PMID": "https://pubmed.ncbi.nlm.nih.gov/",
    "JSTOR": "https://www.jstor.org/stable/",
    "hdl": "https://hdl.handle.net/",
}
ARXIV_NUMBER = re.compile(r"\d{4}\.\d{4,5}(?:v\d+)?|[a-z.A-Z-]+/\d{7}")
LINKABLE = re.compile(
    rf"(?P<url>https?://\S*[^\s.,;)])|(?P<doi>{DOI})"
    rf"|\b(?P<archive>{'|'.join(RESOLVERS)}): ?(?P<number>[\w./-]*\d)"
)
DATE = re.compile(r"([1-9]\d{3})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12]\d|3[01]))?)?")
NAMED_PARTS = re.compile(r"\bfamily *=")
NAME_PARTS = {"family": "family", "given": "given", "prefix": "non-dropping-particle", "suffix": "suffix"}


@dataclass(frozen=True)
class Work:
    """A BibTeX record, whose parts are formatted on first use so that uncited works cost nothing."""

    key: str
    fields: Mapping[str, str]  # The fields as they were typed, keyed by lower-case name.
    language: str = "en"  # Words such as "and" and "vol." are in this language.

    @cached_property
    def authors(self) -> str:
        """The formatted names of the authors, or else those of the editors, followed by "(eds.)"."""
        from pybtex.bibtex.utils import split_name_list

        typed = split_name_list(self.fields.get("author") or self.fields.get("editor", ""))
        parsed = [_person(name) for name in typed if name != "others"]
        people = list(filter(None, parsed))
        if not people:
            return ""
        role = "editor" if "others" in typed else "author"  # works.csl ends a list of this role in "et al."
        names = self._formatted({role: people})
        if names and not self.fields.get("author"):
            # works.csl turns these two variables into the language's words for "eds." and "ed.".
            label = {"genre": "editors"} if len(typed) > 1 else {"medium": "editor"}
            names += f" ({self._formatted(label)})"
        return names

    @cached_property
    def family_names(self) -> list[str]:
        """The family names of the authors, or else of the editors. BibTeX's "others" counts as two more."""
        from pybtex.bibtex.utils import split_name_list

        names = []
        for typed in split_name_list(self.fields.get("author") or self.fields.get("editor", "")):
            person = _person(typed)
            if typed == "others":
                names += [typed, typed]
            elif person:
                names.append(" ".join(filter(None, [person.get("non-dropping-particle"), person["family"]])))
        return names

    @cached_property
    def title(self) -> str:
        return as_plain(self._title)

    @cached_property
    def title_html(self) -> Markup:
        return Markup().join(as_pieces(self._title))

    @cached_property
    def details(self) -> str:
        """The formatted text that says where and when the work appeared."""
        item: dict[str, Any] = {}
        for variable, names in VARIABLES.items():
            texts = filter(None, map(self._field, names))
            item[variable] = ", ".join(dict.fromkeys(texts))
        item["edition"] = re.sub(r"(?i)^(\d+)(?:st|nd|rd|th)$", r"\1", item["edition"])
        if re.search(r"(?i)\b(ed\b|edition)", item["edition"]):
            item["version"] = item.pop("edition")  # The field already includes a word for "edition".
        shown = " ".join(item.values()).casefold()
        identifiers = []
        for identifier in self._identifiers():
            _, _, number = identifier.partition(":")
            if number.casefold() not in shown:
                identifiers.append(identifier)
        return self._formatted(item | {"archive": ", ".join(identifiers), "issued": self._date()})

    @property
    def linked_details(self) -> Iterator[tuple[str, str | None]]:
        """The details in pieces, each with the address that it leads to, if any."""
        cursor = 0
        for found in LINKABLE.finditer(self.details):
            yield self.details[cursor : found.start()], None
            yield found[0], _address(found)
            cursor = found.end()
        yield self.details[cursor:], None

    @cached_property
    def url(self) -> str | None:
        """The address at which the work can be found, if the record gives one.

        Classic BibTeX has no field for it, so records also give it in `howpublished` or `note`.
        """
        for name in ("doi", "url", "howpublished", "note", "eprint"):
            typed = self.fields.get(name, "")
            found = ADDRESS.search(typed)
            address = address_in(found) if found else typed.replace("\\", "")
            if name == "url" and typed.startswith("http"):
                address = typed.replace("\\", "")  # The URL may end in a bracket or a full stop.
            if address.startswith("www."):
                return f"https://{address}"
            if address.startswith(("https://", "http://")):
                return address
            if name == "doi" and (doi := LINKABLE.search(address)):
                return _address(doi)
        note = as_plain(self.fields.get("note", ""))
        named = LINKABLE.search(" ".join([note, *self._identifiers()]))
        return _address(named) if named else None

    @property
    def _title(self) -> str:
        parts = [self.fields.get("title"), self.fields.get("subtitle")]
        return ": ".join(filter(None, parts)) or self.key

    def _field(self, name: str) -> str:
        """Return a field as plain text, or "" if it is missing or only repeats the work's URL."""
        text = as_plain(self.fields[name]) if name in self.fields else ""
        return "" if self.url in (text, f"https://{text}") else text  # The link shows the URL already.

    def _identifiers(self) -> Iterator[str]:
        """Yield the work's DOI and eprint number, as in `doi:10.1/x` and `arXiv:1234.5678`."""
        if doi := re.search(DOI, self.fields.get("doi", "").replace("\\", "")):
            yield f"doi:{doi[0]}"
        eprint = as_plain(self.fields.get("eprint", "")).removeprefix("arXiv:")
        archive = as_plain(self.fields.get("eprinttype") or self.fields.get("archiveprefix", ""))
        archive = ARCHIVES.get(archive.lower(), archive)
        if not archive and ARXIV_NUMBER.fullmatch(eprint):
            archive = "arXiv"
        if eprint and not eprint.startswith("http"):
            yield f"{archive}:{eprint}".removeprefix(":")

    def _date(self) -> dict[str, Any] | None:
        """Return the date of publication as a CSL-JSON date, or None if the record has none."""
        typed = self._field("year") or self._field("date")
        date = DATE.fullmatch(typed)
        if not date:
            return {"literal": typed} if typed else None
        parts = [int(part) for part in date.groups() if part]
        if len(parts) == 1:
            month = self._field("month").lower().rstrip(".")
            for number, name in enumerate(MONTHS, 1):
                is_named = len(month) > 2 and name.startswith(month)
                if is_named or month.lstrip("0") == str(number):
                    parts.append(number)
        return {"date-parts": [parts]}

    def _formatted(self, variables: dict[str, Any]) -> str:
        """Return the text that citeproc-py makes of these CSL variables."""
        from citeproc import Citation, CitationItem, CitationStylesBibliography, formatter
        from citeproc.source.json import CiteProcJSON

        given = {name: value for name, value in variables.items() if value}
        item = {"id": "work", "type": "document", **given}
        listing = CitationStylesBibliography(_style(self.language), CiteProcJSON([item]), formatter.plain)
        listing.register(Citation([CitationItem("work")]))
        return "".join(map(str, listing.bibliography()))


@cache
def _style(language: str) -> Any:
    from citeproc import CitationStylesStyle

    return CitationStylesStyle(str(STYLE), locale=language, validate=False)


def _person(name: str) -> dict[str, str]:
    """Return the CSL parts of a name in one of BibTeX's forms, or in biblatex's `family=Berg, given=Eva`."""
    from pybtex.bibtex.utils import split_tex_string
    from pybtex.database import Person

    listed = split_tex_string(name, ",")
    if NAMED_PARTS.search(name):
        named = (part.partition("=") for part in listed)
        parts = {NAME_PARTS[key.strip()]: value for key, _, value in named if key.strip() in NAME_PARTS}
    elif len(listed) > 3:  # No form of BibTeX has so many commas.
        parts = {"family": name}
    else:
        person = Person(name)
        given = person.first_names + person.middle_names
        family = person.prelast_names + person.last_names
        parts = {
            "given": " ".join(given),
            "family": " ".join(family),
            "suffix": " ".join(person.lineage_names),
        }
    plain_parts = {key: as_plain(value) for key, value in parts.items()}
    parts = {key: words for key, words in plain_parts.items() if words}
    if parts and "family" not in parts:
        return {"family": " ".join(parts.values())}
    return parts


def _address(found: re.Match[str]) -> str:
    """Return the URL that a match of `LINKABLE` leads to."""
    if found["doi"]:
        return f"https://doi.org/{quote(found['doi'], safe='/:;()')}"
    return found["url"] or RESOLVERS[found["archive"]] + found["number"]
