"""A cited work in words. citeproc-py formats it, in the style of `works.csl`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from site_gen.read.citations.bibtex_text import DOI, URL, to_plain_text, to_text_and_mathml, url_in

STYLE = Path(__file__).with_suffix(".csl")
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MIN_MONTH_LETTERS = 3  # An abbreviation of a month has at least this many letters.
MONTH_NUMBER_BY_DIGITS = {str(number): number for number in range(1, len(MONTHS) + 1)}
ET_AL_NAME = "others"  # BibTeX writes "et al." as one more name, as in "Berg, Eva and others".
# works.csl gives these variables of CSL a meaning of its own.
NAMES_VARIABLE = "author"  # It prints these names as a complete list.
NAMES_ET_AL_VARIABLE = "editor"  # It prints these names with "et al." after them.
PLURAL_LABEL_VARIABLE = "genre"  # It prints the language's word for "eds." if this has any value.
SINGULAR_LABEL_VARIABLE = "medium"  # It prints the language's word for "ed." if this has any value.
# The variables of CSL, and the fields of BibTeX and biblatex that each is made of.
FIELDS_BY_CSL_VARIABLE = {
    "container-title": ("journal", "journaltitle", "booktitle", "booksubtitle", "howpublished"),
    "volume": ("volume",),
    "issue": ("number",),
    "page": ("pages",),
    "edition": ("edition",),
    "publisher": ("school", "institution", "organization", "publisher"),
    "note": ("note",),
}
ARCHIVE_NAMES = {"arxiv": "arXiv", "pubmed": "PMID", "pmid": "PMID", "jstor": "JSTOR", "hdl": "hdl"}
ARCHIVE_URLS = {
    "arXiv": "https://arxiv.org/abs/",
    "PMID": "https://pubmed.ncbi.nlm.nih.gov/",
    "JSTOR": "https://www.jstor.org/stable/",
    "hdl": "https://hdl.handle.net/",
}
# This matches an eprint number of arXiv, such as "1706.03762v5" or the older "cs.LG/0601001".
ARXIV_NUMBER = re.compile(r"\d{4}\.\d{4,5}(?:v\d+)?|[a-z.A-Z-]+/\d{7}")
# This matches what can become a link, such as "https://a.org", "10.1000/xyz123" or "arXiv:1706.03762".
URL_OR_IDENTIFIER = re.compile(
    rf"(?P<url>https?://\S*[^\s.,;)])|(?P<doi>{DOI})"
    rf"|\b(?P<archive>{'|'.join(ARCHIVE_URLS)}): ?(?P<number>[\w./-]*\d)"
)
# This matches "2020", "2020-05" and "2020-05-31".
ISO_DATE = re.compile(r"(?P<year>[1-9]\d{3})(?:-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>0[1-9]|[12]\d|3[01]))?)?")
ORDINAL_NUMBER = re.compile(r"^(?P<number>\d+)(?:st|nd|rd|th)$", re.I)  # This matches "2nd".
WORD_FOR_EDITION = re.compile(r"\b(?:ed\b|edition)", re.I)  # This matches the "ed" of "rev. ed.".
# This matches the "family=" of a name in biblatex's form, such as "family=Berg, given=Eva".
BIBLATEX_FAMILY_NAME = re.compile(r"\bfamily *=")
MAX_NAME_PARTS = 3  # BibTeX's longest form of a name is "Family, Suffix, Given".
# The name in CSL for each part of a person's name in biblatex.
CSL_NAME_PARTS = {"family": "family", "given": "given", "prefix": "non-dropping-particle", "suffix": "suffix"}


@dataclass(frozen=True)
class Work:
    """A BibTeX record, whose parts are formatted on first use so that uncited works cost nothing."""

    key: str
    fields: Mapping[str, str]  # The fields as they were typed, keyed by lower-case name.
    language: str = "en"  # Words such as "and" and "vol." are in this language.

    @cached_property
    def authors(self) -> str:
        """The formatted names of the authors, or else those of the editors, followed by "(eds.)"."""
        bibtex_names = self._bibtex_names()
        names_text = self._format_names(bibtex_names)
        are_editors = not self.fields.get("author")
        if names_text and are_editors:
            return f"{names_text} ({self._editor_label(len(bibtex_names))})"
        return names_text

    def _format_names(self, bibtex_names: list[str]) -> str:
        """Return names as a phrase such as "Eva Berg and Li Wu" or "Eva Berg et al.", or "" for no names."""
        parsed_names = [_parse_name(name) for name in bibtex_names if name != ET_AL_NAME]
        people = [name_parts for name_parts in parsed_names if name_parts]
        if not people:
            return ""
        if ET_AL_NAME in bibtex_names:
            return self._format_with_csl({NAMES_ET_AL_VARIABLE: people})
        return self._format_with_csl({NAMES_VARIABLE: people})

    def _editor_label(self, editor_count: int) -> str:
        """Return the language's word for "eds." if there are several editors, or else for "ed."."""
        # citeproc-py has the translations. Our style, works.csl, prints nothing but one of these two words
        # for a work that has the variable below, and ignores the variable's value.
        variable = PLURAL_LABEL_VARIABLE if editor_count > 1 else SINGULAR_LABEL_VARIABLE
        return self._format_with_csl({variable: "any value"})

    def _bibtex_names(self) -> list[str]:
        """Return the name of each author, or else of each editor, as the record spells it."""
        from pybtex.bibtex.utils import split_name_list

        name_list = self.fields.get("author") or self.fields.get("editor", "")
        return list(split_name_list(name_list))

    @cached_property
    def family_names(self) -> list[str]:
        """The family names of the authors, or else of the editors."""
        family_names = []
        for name in self._bibtex_names():
            if name == ET_AL_NAME:
                # Prose says "Berg et al." only for three names or more, so "and others" counts as two.
                family_names += [ET_AL_NAME, ET_AL_NAME]
                continue
            person = _parse_name(name)
            if "non-dropping-particle" in person:  # This is a prefix such as "van".
                family_names.append(f"{person['non-dropping-particle']} {person['family']}")
            elif person:
                family_names.append(person["family"])
        return family_names

    @cached_property
    def title(self) -> str:
        """The title and subtitle as plain text."""
        return to_plain_text(self._title_latex)

    @cached_property
    def title_html(self) -> Markup:
        """The title and subtitle as HTML, with their formulas as MathML."""
        return Markup().join(to_text_and_mathml(self._title_latex))

    @cached_property
    def details(self) -> str:
        """The formatted text that says where and when the work appeared."""
        variables = self._publication_variables()

        # An identifier is left out if another field, such as the journal, shows its number already.
        other_details = " ".join(variables.values()).casefold()
        identifiers = []
        for identifier in self._identifiers():
            number = identifier.split(":", maxsplit=1)[-1]  # "arXiv:1234" and "1234" both give "1234".
            if number.casefold() not in other_details:
                identifiers.append(identifier)

        all_variables = {**variables, "archive": ", ".join(identifiers), "issued": self._csl_date()}
        return self._format_with_csl(all_variables)

    def _publication_variables(self) -> dict[str, str]:
        """Return the CSL variables that say where the work appeared, such as its journal and volume."""
        variables = {}
        for variable, field_names in FIELDS_BY_CSL_VARIABLE.items():
            texts = [self._plain_field(name) for name in field_names]
            distinct_texts = dict.fromkeys(text for text in texts if text)
            variables[variable] = ", ".join(distinct_texts)

        # "2nd" becomes "2", from which works.csl makes "2nd edition" in the page's language.
        variables["edition"] = ORDINAL_NUMBER.sub(r"\g<number>", variables["edition"])
        # A text such as "rev. ed." needs no second "edition". As a "version", it is printed as it is.
        if WORD_FOR_EDITION.search(variables["edition"]):
            variables["version"] = variables.pop("edition")
        return variables

    @property
    def linked_details(self) -> Iterator[tuple[str, str | None]]:
        """The `details` in pieces, each with the URL that it links to, or with None if it is plain text."""
        cursor = 0
        for link in URL_OR_IDENTIFIER.finditer(self.details):
            yield self.details[cursor : link.start()], None
            yield link.group(), _url_of(link)
            cursor = link.end()
        yield self.details[cursor:], None

    @cached_property
    def url(self) -> str | None:
        """The URL at which the work can be found, or None if the record gives none.

        Classic BibTeX has no field for it, so records also give it in `howpublished` or `note`.
        """
        for field_name in ("doi", "url", "howpublished", "note", "eprint"):
            url = self._url_in_field(field_name)
            if url:
                return url

        # An identifier such as "arXiv:1706.03762" gives a URL too.
        note = to_plain_text(self.fields.get("note", ""))
        identifier = URL_OR_IDENTIFIER.search(" ".join([note, *self._identifiers()]))
        return _url_of(identifier) if identifier else None

    def _url_in_field(self, field_name: str) -> str | None:
        """Return the URL that a field holds, or that the field `doi` stands for, or else None."""
        candidate = self._url_candidate(field_name)
        if candidate.startswith("www."):
            return f"https://{candidate}"
        if candidate.startswith(("https://", "http://")):
            return candidate
        if field_name == "doi":
            identifier = URL_OR_IDENTIFIER.search(candidate)
            if identifier:
                return _url_of(identifier)
        return None

    def _url_candidate(self, field_name: str) -> str:
        """Return the first URL in a field, or else the whole field, without LaTeX's backslashes."""
        latex = self.fields.get(field_name, "")
        field_without_backslashes = latex.replace("\\", "")
        if field_name == "url" and latex.startswith("http"):
            # The pattern `URL` would cut off a bracket or full stop that ends this URL.
            return field_without_backslashes
        # The search needs the backslash of `\url{…}`. `url_in` then removes those within the URL.
        url_match = URL.search(latex)
        return url_in(url_match) if url_match else field_without_backslashes

    @property
    def _title_latex(self) -> str:
        """The LaTeX of "Title: Subtitle", or the key if the record has neither of these fields."""
        parts = [self.fields[name] for name in ("title", "subtitle") if self.fields.get(name)]
        return ": ".join(parts) if parts else self.key

    def _plain_field(self, name: str) -> str:
        """Return a field as plain text, or "" if it is missing or only repeats the work's URL."""
        if name not in self.fields:
            return ""
        text = to_plain_text(self.fields[name])
        repeats_url = self.url in (text, f"https://{text}")  # The work's link shows the URL already.
        return "" if repeats_url else text

    def _identifiers(self) -> Iterator[str]:
        """Yield the work's DOI and eprint number, as in `doi:10.1/x` and `arXiv:1234.5678`."""
        doi_field = self.fields.get("doi", "").replace("\\", "")
        doi = re.search(DOI, doi_field)
        if doi:
            yield f"doi:{doi.group()}"

        eprint = to_plain_text(self.fields.get("eprint", "")).removeprefix("arXiv:")
        archive = self._archive_name(eprint)
        is_url = eprint.startswith("http")  # Some records have a URL in this field, in place of a number.
        if eprint and not is_url:
            yield f"{archive}:{eprint}" if archive else eprint

    def _archive_name(self, eprint: str) -> str:
        """Return the archive that an eprint number belongs to, such as "arXiv", or "" if it is unknown."""
        archive_field = self.fields.get("eprinttype") or self.fields.get("archiveprefix", "")
        archive = to_plain_text(archive_field)
        if archive:
            return ARCHIVE_NAMES.get(archive.lower(), archive)
        return "arXiv" if ARXIV_NUMBER.fullmatch(eprint) else ""

    def _csl_date(self) -> dict[str, Any] | None:
        """Return the date of publication as a CSL-JSON date, or None if the record has none."""
        date_text = self._plain_field("year") or self._plain_field("date")
        if not date_text:
            return None
        date = ISO_DATE.fullmatch(date_text)
        if not date:
            return {"literal": date_text}  # A text such as "in press" is shown as it is.

        date_parts = [int(part) for part in date.group("year", "month", "day") if part]
        if not date["month"]:
            month = _parse_month(self._plain_field("month"))
            if month:
                date_parts.append(month)
        return {"date-parts": [date_parts]}

    def _format_with_csl(self, variables: dict[str, Any]) -> str:
        """Return the text that citeproc-py makes of these CSL variables."""
        from citeproc import Citation, CitationItem, CitationStylesBibliography, formatter
        from citeproc.source.json import CiteProcJSON

        non_empty_variables = {name: value for name, value in variables.items() if value}
        item = {"id": "work", "type": "document", **non_empty_variables}
        style = _style(self.language)
        # citeproc-py lists only the works that were cited, so we cite this one in a bibliography of its own.
        bibliography = CitationStylesBibliography(style, CiteProcJSON([item]), formatter.plain)
        bibliography.register(Citation([CitationItem("work")]))
        return "".join(str(entry) for entry in bibliography.bibliography())


@cache
def _style(language: str) -> Any:
    """Return the style of `works.csl` as citeproc-py reads it, with the words of a language such as "en"."""
    from citeproc import CitationStylesStyle

    return CitationStylesStyle(str(STYLE), locale=language, validate=False)


def month_number(word: str) -> int | None:
    """Return the number of the month that a lower-case word such as "sept" names, or else None."""
    if len(word) < MIN_MONTH_LETTERS:
        return None
    for number, name in enumerate(MONTHS, start=1):
        if name.startswith(word):
            return number
    return None


def _parse_month(text: str) -> int | None:
    """Return the number of the month in a field such as "Sept." or "09", or None if it has no month."""
    word = text.lower().rstrip(".")
    without_leading_zeros = word.lstrip("0")
    return MONTH_NUMBER_BY_DIGITS.get(without_leading_zeros) or month_number(word)


def _parse_name(name: str) -> dict[str, str]:
    """Return the parts of a person's name as plain text, keyed as in CSL. Empty parts are left out.

    "Berg, Eva" gives `{"given": "Eva", "family": "Berg"}`, and so does biblatex's "family=Berg, given=Eva".
    """
    parts = {}
    for part_name, latex in _split_name(name).items():
        text = to_plain_text(latex)
        if text:
            parts[part_name] = text

    if parts and "family" not in parts:  # Callers rely on a family name, so the whole name serves as one.
        return {"family": " ".join(parts.values())}
    return parts


def _split_name(name: str) -> dict[str, str]:
    """Return the LaTeX of each part of a name in one of BibTeX's forms or in biblatex's, keyed as in CSL."""
    from pybtex.bibtex.utils import split_tex_string
    from pybtex.database import Person

    comma_separated_parts = split_tex_string(name, ",")
    if BIBLATEX_FAMILY_NAME.search(name):
        return _biblatex_name_parts(comma_separated_parts)
    if len(comma_separated_parts) > MAX_NAME_PARTS:  # No form of BibTeX has so many commas.
        return {"family": name}

    person = Person(name)
    return {
        "given": " ".join(person.first_names + person.middle_names),
        "family": " ".join(person.prelast_names + person.last_names),  # A "prelast" name is one like "van".
        "suffix": " ".join(person.lineage_names),  # A "lineage" name is one like "Jr.".
    }


def _biblatex_name_parts(assignments: list[str]) -> dict[str, str]:
    """Return the parts of a name that texts such as "family=Berg" assign, keyed as in CSL."""
    parts = {}
    for assignment in assignments:
        key, _, value = assignment.partition("=")
        csl_key = CSL_NAME_PARTS.get(key.strip())
        if csl_key:
            parts[csl_key] = value
    return parts


def _url_of(match: re.Match[str]) -> str:
    """Return the URL that a match of `URL_OR_IDENTIFIER` leads to."""
    if match["doi"]:
        escaped_doi = quote(match["doi"], safe="/:;()")
        return f"https://doi.org/{escaped_doi}"
    if match["url"]:
        return match["url"]
    return ARCHIVE_URLS[match["archive"]] + match["number"]
