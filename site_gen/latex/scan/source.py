"""Stretches of LaTeX that know where they were typed, and the arguments of commands in them."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from site_gen.problems import Place, Problems
from site_gen.tex.macros import joined

VERBATIM = (
    r"\\(?:url|href)\{[^{}\n]*\}|\\verb\*?(?P<bar>[^a-zA-Z\s])[^\n]*?(?P=bar)"
    r"|\\begin\{(?P<listing>verbatim|lstlisting|minted|comment)\}.*?\\end\{(?P=listing)\}"
)
TOKEN = re.compile(rf"{VERBATIM}|\\(?P<command>[a-zA-Z]+|.)|[{{}}\[\]),;=]", re.S)
COMMENT = re.compile(rf"{VERBATIM}|\\.|(?P<comment>%[^\n]*)", re.S)
# An empty line is no space, since it ends a paragraph.
SPACE = re.compile(r"[ \t]*(?:%\n[ \t]*|\n(?!\n)[ \t]*)*")
SINGLE_TOKEN = re.compile(r"\\[a-zA-Z@]+[ \t]*|\\.|[^\s}]", re.S)
AT = "atSIGN"  # In a package @ is a letter, so it is spelled out in the names of commands.
CLOSERS = {"{": "}", "[": "]", "(": ")"}


@dataclass(frozen=True)
class Source:
    text: str  # Of each comment, only the % is left.
    place: Place

    @classmethod
    def of_file(cls, text: str, path: str) -> "Source":
        lines = "\n".join(line.replace("\f", " ").rstrip(" \t") for line in re.split(r"\r\n?|\n", text))
        return cls(COMMENT.sub(lambda token: "%" if token["comment"] else token[0], lines), Place(path))

    def __getitem__(self, span: slice) -> "Source":
        return Source(self.text[span], self.place_of(span.start or 0))

    def __bool__(self) -> bool:
        return bool(self.tex)

    def rewritten(self, text: str) -> "Source":
        """Other LaTeX that stands in for this."""
        return Source(text, self.place)

    def place_of(self, offset: int) -> Place:
        return Place(self.place.path, self.place.line + self.text.count("\n", 0, offset))

    @property
    def tex(self) -> str:
        """The text without comments and outer space."""
        return re.sub(r"(\\.)|(?<![^\n])[ \t]*%\n|%(?=\n|\Z)", r"\1", self.text).strip()

    @property
    def word(self) -> str:
        """The text as a key, a label or a file's name."""
        return " ".join(re.sub(r"%\n\s*", "", self.text).split())

    @property
    def words(self) -> list[str]:
        return [item.word for item in self.split(",") if item]

    def split(self, separator: str) -> list["Source"]:
        """The parts between the separators that no braces hide."""
        cuts = [token.start() for token, depth in _nested(self, 0) if token[0] == separator and not depth]
        return [self[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, None], strict=True)]


ABSENT = Source("", Place(""))  # This stands for an optional argument that was not given.


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Source, ...]
    start: int
    end: int


def arguments(source: Source, start: int, signature: str) -> tuple[tuple[Source, ...], int]:
    """A command's arguments and their end. A signature such as `*[{` has each one's first character.

    A `]` is an optional argument that no space may precede.
    """
    found, end = [], start
    for opener in signature:
        at, opener = (end, "[") if opener == "]" else (after_space(source, end), opener)
        if source.text.startswith(opener, at) and opener in CLOSERS:
            end = _closing(source, at) + 1
            found.append(source[at + 1 : end - 1])
        elif opener == ";":  # A TikZ statement is a group, or all up to a semicolon.
            ends = (token.end() for token, depth in _nested(source, at) if token[0] == ";" and not depth)
            end = _closing(source, at) + 1 if source.text.startswith("{", at) else next(ends, at)
            found.append(source[at:end])
        elif source.text.startswith(opener, at):
            end = at + 1
            found.append(source[at:end])
        elif opener == "{" and (token := SINGLE_TOKEN.match(source.text, at)):
            end = token.end()
            found.append(source[at:end])
        else:
            found.append(ABSENT)
    return tuple(found), end


def after_space(source: Source, start: int) -> int:
    space = SPACE.match(source.text, start)
    return space.end() if space else start


def options(source: Source) -> dict[str, Source]:
    """The values of a list such as `name={a, b}, sort=c`."""
    values = {}
    for item in filter(None, source.split(",")):
        name = item.split("=")[0]
        value = item[len(name.text) + 1 :]
        if value.tex.startswith("{"):
            (inside,), end = arguments(value, value.text.index("{"), "{")
            value = value if value[end:] else inside
        values[name.word] = value
    return values


def calls(source: Source, signatures: Mapping[str, str]) -> Iterator[Call]:
    """The outermost uses of some commands."""
    cursor = 0
    while token := TOKEN.search(source.text, cursor):
        cursor = token.end()
        if (name := token["command"]) in signatures:
            args, cursor = arguments(source, cursor, signatures[name])
            yield Call(name, args, token.start(), cursor)


def substitute(source: Source, signatures: Mapping[str, str], replacement: Callable[[Call], str]) -> Source:
    text, cursor = "", 0
    for call in calls(source, signatures):
        text = joined(text, source.text[cursor : call.start], replacement(call))
        cursor = call.end
    return Source(joined(text, source.text[cursor:]), source.place)


def stray_brace(source: Source) -> int | None:
    """The offset of the first brace that closes nothing."""
    return next((token.start() for token, depth in _nested(source, 0) if token[0] == "}" and not depth), None)


def _nested(source: Source, start: int) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, with the number of braces that are open before it."""
    depth = 0
    for token in TOKEN.finditer(source.text, start):
        yield token, depth
        depth += {"{": 1, "}": -1}.get(token[0], 0)


def _closing(source: Source, opening: int) -> int:
    opener = source.text[opening]
    for token, depth in _nested(source, opening + 1):
        if token[0] == CLOSERS[opener] and not depth:
            return token.start()
    raise Problems.at(source.place_of(opening), f"unbalanced {opener}: it is never closed")
