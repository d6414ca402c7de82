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
COMMENT = re.compile(rf"{VERBATIM}|\\[\\%]|(?P<comment>%[^\n]*)", re.S)
# An empty line is no space, since it ends a paragraph.
SPACE = re.compile(r"[ \t]*(?:%\n[ \t]*|\n(?!\n)[ \t]*)*")
SINGLE_TOKEN = re.compile(r"\\[a-zA-Z@]+[ \t]*|\\.|[^\s}]", re.S)
AT = "atSIGN"  # In a package @ is a letter, so it is spelled out in the names of commands.
CLOSERS = {"{": "}", "[": "]", "(": ")"}


@dataclass(frozen=True)
class Source:
    """A stretch of LaTeX with the place where it starts. A slice keeps track of its line."""

    text: str  # Of each comment, only the % is left.
    place: Place

    @classmethod
    def of_file(cls, text: str, path: str) -> "Source":
        """Return a file's text as a source, with normalized line ends and each comment reduced to its %."""
        lines = "\n".join(line.replace("\f", " ").rstrip(" \t") for line in re.split(r"\r\n?|\n", text))
        return cls(COMMENT.sub(lambda token: "%" if token["comment"] else token[0], lines), Place(path))

    def __getitem__(self, span: slice) -> "Source":
        return Source(self.text[span], self.place_of(span.start or 0))

    def __bool__(self) -> bool:
        return bool(self.tex)

    def rewritten(self, text: str) -> "Source":
        """Return a source with other text at the same place."""
        return Source(text, self.place)

    def place_of(self, offset: int) -> Place:
        return Place(self.place.path, self.place.line + self.text.count("\n", 0, offset))

    @property
    def tex(self) -> str:
        """Return the text without comments and surrounding whitespace."""
        if "%" not in self.text:
            return self.text.strip()
        return re.sub(r"(\\.)|(?<![^\n])[ \t]*%\n|%(?=\n|\Z)", r"\1", self.text).strip()

    @property
    def word(self) -> str:
        """Return the text with its whitespace collapsed, for use as a key, a label or a file name."""
        return " ".join(re.sub(r"%\n\s*", "", self.text).split())

    @property
    def words(self) -> list[str]:
        """Return the non-empty items of a comma-separated list."""
        return [item.word for item in self.split(",") if item]

    def split(self, separator: str) -> list["Source"]:
        """Return the parts between the separators that are outside all braces."""
        parts = []
        start = 0
        for token in _outside_braces(self, 0, separator):
            parts.append(self[start : token.start()])
            start = token.end()
        parts.append(self[start:])
        return parts


ABSENT = Source("", Place(""))  # The value of an optional argument that was not given.


@dataclass(frozen=True)
class Call:
    """One use of a command, with its arguments and its offsets in the source."""

    name: str
    args: tuple[Source, ...]
    start: int
    end: int


def arguments(source: Source, start: int, signature: str) -> tuple[tuple[Source, ...], int]:
    """Return the arguments that begin at `start`, and the offset after them. A missing one is `ABSENT`.

    A signature such as `*[{` has the first character of each argument. A `]` is an optional argument that no
    space may precede, and a `;` is a TikZ statement.
    """
    args, end = [], start
    for opener in signature:
        if opener == "]":
            at, opener = end, "["
        else:
            at = after_space(source, end)
        if source.text.startswith(opener, at) and opener in CLOSERS:
            end = _closing(source, at) + 1
            args.append(source[at + 1 : end - 1])
        elif opener == ";":  # A TikZ statement is a group, or all up to a semicolon.
            if source.text.startswith("{", at):
                end = _closing(source, at) + 1
            else:
                semicolon = next(_outside_braces(source, at, ";"), None)
                end = semicolon.end() if semicolon else at
            args.append(source[at:end])
        elif source.text.startswith(opener, at):
            end = at + 1
            args.append(source[at:end])
        elif opener == "{" and (token := SINGLE_TOKEN.match(source.text, at)):
            end = token.end()
            args.append(source[at:end])
        else:
            args.append(ABSENT)
    return tuple(args), end


def after_space(source: Source, start: int) -> int:
    """Return the offset after the whitespace and comments at `start`, stopping at a blank line."""
    space = SPACE.match(source.text, start)
    return space.end() if space else start


def options(source: Source) -> dict[str, Source]:
    """Return the values of a list such as `name={a, b}, sort=c`, keyed by name and without outer braces."""
    values = {}
    for item in filter(None, source.split(",")):
        equals_sign = next(_outside_braces(item, 0, "="), None)
        name = item[: equals_sign.start()] if equals_sign else item
        value = item[len(name.text) + 1 :]
        if value.tex.startswith("{"):
            (inside,), end = arguments(value, value.text.index("{"), "{")
            is_one_group = not value[end:]
            if is_one_group:
                value = inside
        values[name.word] = value
    return values


def calls(source: Source, signatures: Mapping[str, str]) -> Iterator[Call]:
    """Yield each outermost use of the commands in `signatures`."""
    cursor = 0
    while token := TOKEN.search(source.text, cursor):
        cursor = token.end()
        if (name := token["command"]) in signatures:
            args, cursor = arguments(source, cursor, signatures[name])
            yield Call(name, args, token.start(), cursor)


def substitute(source: Source, signatures: Mapping[str, str], replacement: Callable[[Call], str]) -> Source:
    """Return the source with each outermost use of the commands in `signatures` replaced."""
    text, cursor = "", 0
    for call in calls(source, signatures):
        text = joined(text, source.text[cursor : call.start], replacement(call))
        cursor = call.end
    return Source(joined(text, source.text[cursor:]), source.place)


def stray_brace(source: Source) -> int | None:
    """Return the offset of the first brace that closes nothing, or None."""
    brace = next(_outside_braces(source, 0, "}"), None)
    return brace.start() if brace else None


def _outside_braces(source: Source, start: int, wanted: str) -> Iterator[re.Match[str]]:
    """Yield each `wanted` character from `start` on that has as many `{` as `}` between `start` and it."""
    tokens = re.compile(rf"{VERBATIM}|\\[^a-zA-Z]|\{{|\}}|\{wanted}", re.S)
    depth = 0
    for token in tokens.finditer(source.text, start):
        if token[0] == wanted and depth == 0:
            yield token
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1


def _closing(source: Source, opening: int) -> int:
    """Return the offset of the bracket that closes the one at `opening`, or raise `Problems`."""
    opener = source.text[opening]
    closer = next(_outside_braces(source, opening + 1, CLOSERS[opener]), None)
    if closer:
        return closer.start()
    raise Problems.at(source.place_of(opening), f"unbalanced {opener}: it is never closed")
