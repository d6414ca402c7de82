"""The works in `references.bib`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from site_gen import layout
from site_gen.problems import Place, Problem
from site_gen.read.tex import TexError, Typesetter, as_text

MATH = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$")
COMMAND = re.compile(r"\\([a-zA-Z]{2,})\s*")
ADDRESS = re.compile(
    r"\\(?:url\{(?P<url>[^{}]*)\}|href\{(?P<href>[^{}]*)\})|(?P<bare>https?://[^\s{}]*[^\s{}.,;)])"
)
ORDINALS = {1: "st", 2: "nd", 3: "rd"}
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
        forms = {"volume": "vol. {}", "number": "no. {}", "pages": "pp. {}"}
        parts = [
            *map(self._field, VENUES),
            *(form.format(self._field(name)) for name, form in forms.items() if self._field(name)),
            _edition(self._field("edition")),
            *map(self._field, ("publisher", "note")),
            self._field("year") or self._field("date"),
        ]
        return ", ".join(filter(None, parts))

    @cached_property
    def url(self) -> str | None:
        """Classic BibTeX has no field for it, so records also give it in `howpublished` or `note`."""
        fields = self.record.fields
        doi, url = (fields.get(name, "").replace("\\", "") for name in ("doi", "url"))
        typed = ADDRESS.search(" ".join(fields.get(name, "") for name in ("url", "howpublished", "note")))
        address: str = f"https://doi.org/{doi}" if doi.startswith("10.") else doi or url
        if typed and not address.startswith(("https://", "http://")):
            address = _address(typed)
        address = f"https://{address}" if address.startswith("www.") else address
        return address if address.startswith(("https://", "http://")) else None

    def _field(self, name: str) -> str:
        text = _plain(self.record.fields.get(name, ""))
        return "" if self.url in (text, f"https://{text}") else text  # the link says it


def records(source: str) -> Iterator[tuple[int, str]]:
    """Each record with its first line, and without the lines that are commented out."""
    line = 1
    for record in re.split(r"(?m)^(?=[ \t]*@)", source):
        yield line, re.sub(r"(?m)^[ \t]*%.*", "", record)
        line += record.count("\n")


def parse_works(source: str, problems: list[Problem]) -> dict[str, Work]:
    """The works by their key in lower case, as BibTeX matches them. A bad record costs only itself."""
    from pybtex.database.input.bibtex import Parser  # slow to import, and many dictionaries cite nothing
    from pybtex.exceptions import PybtexError

    parser = Parser()
    for line, record in records(source):
        try:
            parser.parse_string(record)
        except PybtexError as error:
            place = Place(layout.REFERENCES, line + (getattr(error, "lineno", None) or 1) - 1)
            reason = re.sub(r" in line \d+", "", str(error))
            problems.append(Problem(place, f"bad BibTeX record: {reason}; check its key, commas and braces"))
    return {key.lower(): Work(key, record) for key, record in parser.data.entries.items()}


def _address(found: re.Match[str]) -> str:
    return (found["url"] or found["href"] or found["bare"] or "").replace("\\", "").strip()


def _edition(typed: str) -> str:
    if typed.isdecimal():
        typed += "th" if int(typed) % 100 in (11, 12, 13) else ORDINALS.get(int(typed) % 10, "th")
    return typed if not typed or re.search(r"\bed(\.|ition)", typed, re.I) else f"{typed} edition"


def _plain(latex: str) -> str:
    """Accents, dashes, symbols and formulas as Unicode; braces and font commands dropped."""
    import latexcodec  # noqa: F401 (registers the codec)

    if found := ADDRESS.search(latex):  # in which ~, -- and _ mean themselves
        shown = "" if found["href"] else _address(found)
        before, after = latex[: found.start()], latex[found.end() :]
        spaces = " " * before[-1:].isspace(), " " * after[:1].isspace()
        return f"{_plain(before)}{spaces[0]}{shown}{spaces[1]}{_plain(after)}".strip()
    parts = MATH.split(latex)
    # In a record, % is nearly always meant as itself.
    parts[::2] = (_decoded(re.sub(r"(?<!\\)%", r"\\%", part)) for part in parts[::2])
    parts[1::2] = map(_formula, parts[1::2])
    return " ".join("".join(parts).split())


def _decoded(latex: str) -> str:
    # Braces shield the space at either end, which the codec would drop.
    text = f"{{{latex}}}".encode().decode("latex+utf8")
    return re.sub(r"[\\{}]", "", COMMAND.sub(_unknown_command, text))


def _unknown_command(match: re.Match[str]) -> str:
    r"""A logo such as `\LaTeX` reads as its name. The others set fonts or space."""
    return match[1] if match[1][0].isupper() else ""


def _formula(tex: str) -> str:
    try:
        return as_text(Typesetter(()).typeset(((tex, False),))[0])
    except TexError:
        return re.sub(r"[\\{}]", "", tex)
