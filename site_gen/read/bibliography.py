"""The works in `references.bib`."""

import codecs
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from site_gen import layout
from site_gen.problems import Place, Problem

FONTS = re.compile(r"\\(?:text(?:it|bf|sc|tt|rm|sf)|math[a-z]+|emph|url|mbox|em|it|bf|rm|sc|tt|relax)\b\s*")
VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "howpublished")


@dataclass(frozen=True)
class Work:
    """A BibTeX record as plain text. Only cited works are ever converted."""

    key: str
    record: Any  # pybtex's

    @cached_property
    def authors(self) -> str:
        people = self.record.persons.get("author") or self.record.persons.get("editor") or []
        names = [
            _plain(
                " ".join(p.first_names + p.middle_names + p.prelast_names + p.last_names + p.lineage_names)
            )
            for p in people
        ]
        if names[-1:] == ["others"]:
            return ", ".join(names[:-1]) + " et al."
        return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))

    @cached_property
    def title(self) -> str:
        return self._field("title") or self.key

    @cached_property
    def details(self) -> str:
        """Where and when it appeared."""
        forms = {"volume": "vol. {}", "number": "no. {}", "pages": "pp. {}", "edition": "{} edition"}
        names = [*VENUES, *forms, "publisher", "note", "year" if "year" in self.record.fields else "date"]
        return ", ".join(
            forms.get(name, "{}").format(self._field(name)) for name in names if self._field(name)
        )

    @cached_property
    def url(self) -> str | None:
        doi, url = (self.record.fields.get(name, "").replace("\\", "") for name in ("doi", "url"))
        address: str = f"https://doi.org/{doi}" if doi.startswith("10.") else doi or url
        return address if address.startswith(("https://", "http://")) else None

    def _field(self, name: str) -> str:
        return _plain(self.record.fields.get(name, ""))


def parse_works(source: str, problems: list[Problem]) -> dict[str, Work]:
    """The works by their key in lower case, as BibTeX matches them. A bad record costs only itself."""
    from pybtex.database.input.bibtex import Parser  # slow to import, and many dictionaries cite nothing
    from pybtex.exceptions import PybtexError

    parser = Parser()
    line = 1
    for record in re.split(r"(?m)^(?=[ \t]*@)", source):
        try:
            parser.parse_string(re.sub(r"(?m)^[ \t]*%.*", "", record))
        except PybtexError as error:
            place = Place(layout.REFERENCES, line + (getattr(error, "lineno", None) or 1) - 1)
            reason = re.sub(r" in line \d+", "", str(error))
            problems.append(Problem(place, f"bad BibTeX record: {reason}; check its key, commas and braces"))
        line += record.count("\n")
    return {key.lower(): Work(key, record) for key, record in parser.data.entries.items()}


def _plain(latex: str) -> str:
    """Accents, dashes and symbols as Unicode; braces and font commands dropped."""
    import latexcodec  # noqa: F401 (registers the codec)

    # In a record, % is nearly always meant as itself.
    text = codecs.decode(re.sub(r"(?<!\\)%", r"\\%", FONTS.sub("", latex)), "ulatex")
    return " ".join(re.sub(r"[\\{}$]", "", text).split())
