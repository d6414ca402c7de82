"""Stretches of LaTeX that know where they were typed, and the arguments of commands in them."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from site_gen.problems import Place, Problems
from site_gen.tex.macros import join_tex

# This matches text in which TeX's special characters mean nothing, such as "\url{a%b}" or "\verb|{|".
VERBATIM = (
    r"\\(?:url|href)\{[^{}\n]*\}|\\verb\*?(?P<bar>[^a-zA-Z\s])[^\n]*?(?P=bar)"
    r"|\\begin\{(?P<listing>verbatim|lstlisting|minted|comment)\}.*?\\end\{(?P=listing)\}"
)
# This matches verbatim text, a command such as "\alpha" or "\%", or a bracket or separator such as "{" or
# "=".
TOKEN = re.compile(rf"{VERBATIM}|\\(?P<command>[a-zA-Z]+|.)|[{{}}\[\]),;=]", re.S)
# This matches a comment such as "% note", and also verbatim text, "\%" and "\\", in which none starts.
COMMENT_OR_LITERAL = re.compile(rf"{VERBATIM}|\\[\\%]|(?P<comment>%[^\n]*)", re.S)
# This matches the % that is left of a comment, and its whole line if that has nothing else. It also matches
# an escape such as "\%", so that its % is not taken for one.
COMMENT_SIGN_OR_ESCAPE = re.compile(r"(?P<escape>\\.)|(?<![^\n])[ \t]*%\n|%(?=\n|\Z)")
# This matches what TeX skips in "a%\n  b": a comment, its line break, and the whitespace after it.
COMMENTED_LINE_BREAK = re.compile(r"%\n\s*")
LINE_END = re.compile(r"\r\n?|\n")  # This matches "\n", "\r\n" and "\r".
# This matches whitespace and comments, such as " %\n  ". An empty line is no space, since it ends a
# paragraph.
SPACE = re.compile(r"[ \t]*(?:%\n[ \t]*|\n(?!\n)[ \t]*)*")
# This matches an argument without braces, such as the "1" or the "\pi" of "\frac1\pi".
SINGLE_TOKEN = re.compile(r"\\[a-zA-Z@]+[ \t]*|\\.|[^\s}]", re.S)
SPELLED_AT_SIGN = "atSIGN"  # In a package @ is a letter, so it is spelled out in the names of commands.
CLOSING_BRACKETS = {"{": "}", "[": "]", "(": ")"}
ESCAPED_CHARACTER = r"\\[^a-zA-Z]"  # This matches "\{" and "\,".
BRACE = r"\{|\}"


@dataclass(frozen=True)
class Source:
    """A stretch of LaTeX with the place where it starts. A slice keeps track of its line."""

    text: str  # Of each comment, only the % is left.
    place: Place

    @classmethod
    def of_file(cls, text: str, path: str) -> "Source":
        """Return a file's text as a source, with normalized line ends and each comment reduced to its %."""
        lines = []
        for line in LINE_END.split(text):
            without_form_feeds = line.replace("\f", " ")
            lines.append(without_form_feeds.rstrip(" \t"))  # TeX ignores the spaces at the end of a line.
        normalized_text = "\n".join(lines)
        return cls(COMMENT_OR_LITERAL.sub(_shorten_comment, normalized_text), Place(path))

    def __getitem__(self, span: slice) -> "Source":
        """Return a slice of the text as a source, whose place is the line on which the slice starts."""
        start = span.start or 0
        return Source(self.text[span], self.place_of(start))

    def __bool__(self) -> bool:
        """Return whether the text has anything but whitespace and comments."""
        return bool(self.text_without_comments)

    def with_text(self, text: str) -> "Source":
        """Return a source with other text at the same place."""
        return Source(text, self.place)

    def place_of(self, offset: int) -> Place:
        """Return the file and line of the character at an offset in the text."""
        line = self.place.line + self.text.count("\n", 0, offset)
        return Place(self.place.path, line)

    @property
    def text_without_comments(self) -> str:
        """The text without comments and surrounding whitespace."""
        if "%" not in self.text:
            return self.text.strip()
        # The group `escape` holds an escape such as "\%", which stays. For a comment, that group is empty.
        without_comments = COMMENT_SIGN_OR_ESCAPE.sub(r"\g<escape>", self.text)
        return without_comments.strip()

    @property
    def collapsed_text(self) -> str:
        """The text without comments and with its whitespace collapsed, for a key, a label or a file name."""
        without_comments = COMMENTED_LINE_BREAK.sub("", self.text)
        return " ".join(without_comments.split())

    @property
    def words(self) -> list[str]:
        """The non-empty items of a comma-separated list. `a, b,` gives `["a", "b"]`."""
        return [item.collapsed_text for item in self.split(",") if item]

    def split(self, separator: str) -> list["Source"]:
        """Return the parts between those occurrences of a character that are outside all braces."""
        parts = []
        part_start = 0
        for separator_offset in _find_outside_braces(self, 0, separator):
            parts.append(self[part_start:separator_offset])
            part_start = separator_offset + 1
        parts.append(self[part_start:])
        return parts


def _shorten_comment(comment_or_literal: re.Match[str]) -> str:
    """Return "%" for a match of `COMMENT_OR_LITERAL` that is a comment, and any other match as it is."""
    return "%" if comment_or_literal["comment"] else comment_or_literal.group()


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

    The signature has one character for each argument. With `[{`, the text `[a]{b}` gives `a` and `b`.

    - `{` is a mandatory argument.
    - `[` and `(` are optional arguments in those brackets.
    - `]` is like `[`, but no space may come before the bracket.
    - `;` is a TikZ statement.
    - Any other character, such as `*`, is an optional use of that character.
    """
    args = []
    end = start
    for kind in signature:
        argument, end = _read_argument(source, end, kind)
        args.append(argument)
    return tuple(args), end


def _read_argument(source: Source, offset: int, kind: str) -> tuple[Source, int]:
    """Return the next argument from `offset` on and the offset after it, or else `ABSENT` and `offset`.

    `kind` is one character of a signature, as `arguments` describes it.
    """
    if kind == "]":  # This kind is like "[", but no space may come before the bracket.
        if source.text.startswith("[", offset):
            return _read_brackets(source, offset)
        return ABSENT, offset

    start = after_space(source, offset)
    if kind == ";":
        end = _end_of_tikz_statement(source, start)
        return source[start:end], end

    is_present = source.text.startswith(kind, start)
    if is_present and kind in CLOSING_BRACKETS:  # The kind is "{", "[" or "(".
        return _read_brackets(source, start)
    if is_present:  # The argument is the character itself, such as a star.
        return source[start : start + 1], start + 1
    # In TeX, a mandatory argument that is a single token needs no braces.
    if kind == "{" and (token := SINGLE_TOKEN.match(source.text, start)):
        return source[start : token.end()], token.end()
    return ABSENT, offset


def _read_brackets(source: Source, opening_offset: int) -> tuple[Source, int]:
    """Return the text inside the brackets that open at an offset, and the offset after they close."""
    closing_offset = _closing_bracket_offset(source, opening_offset)
    return source[opening_offset + 1 : closing_offset], closing_offset + 1


def _end_of_tikz_statement(source: Source, start: int) -> int:
    """Return the offset after a TikZ statement, which is either a group or text that ends in a semicolon.

    If there is no such statement at `start`, return `start`.
    """
    if source.text.startswith("{", start):
        return _closing_bracket_offset(source, start) + 1
    semicolon_offset = _first_outside_braces(source, start, ";")
    if semicolon_offset is None:
        return start
    return semicolon_offset + 1


def after_space(source: Source, start: int) -> int:
    """Return the offset after the whitespace and comments at `start`, stopping at a blank line."""
    space = SPACE.match(source.text, start)
    return space.end() if space else start


def options(source: Source) -> dict[str, Source]:
    """Return the values of a list such as `name={a, b}, sort=c`, keyed by name and without outer braces.

    An option without `=` has an empty value.
    """
    values = {}
    for item in source.split(","):
        if not item:
            continue
        equals_offset = _first_outside_braces(item, 0, "=")
        if equals_offset is None:
            end_of_item = item.place_of(len(item.text))
            values[item.collapsed_text] = Source(text="", place=end_of_item)
        else:
            name = item[:equals_offset]
            value = item[equals_offset + 1 :]
            values[name.collapsed_text] = _without_outer_braces(value)
    return values


def _without_outer_braces(value: Source) -> Source:
    """Return the inside of a value that is one group, such as `{a}`. Any other, such as `{a}b`, stays."""
    if not value.text_without_comments.startswith("{"):
        return value
    opening_offset = value.text.index("{")  # Whitespace or a comment may come before the brace.
    group_content, group_end = _read_brackets(value, opening_offset)
    has_text_after_group = bool(value[group_end:].text_without_comments)
    return value if has_text_after_group else group_content


def calls(source: Source, signatures: Mapping[str, str]) -> Iterator[Call]:
    """Yield each outermost use of the commands in `signatures`, which is keyed by their names."""
    cursor = 0
    while token := TOKEN.search(source.text, cursor):
        cursor = token.end()
        name = token["command"]
        if name in signatures:
            args, cursor = arguments(source, cursor, signatures[name])
            yield Call(name, args, start=token.start(), end=cursor)


def substitute(source: Source, signatures: Mapping[str, str], replacement: Callable[[Call], str]) -> Source:
    """Return the source with each outermost use of the commands in `signatures` replaced.

    The function `replacement` returns the new text for one use.
    """
    new_text = ""
    cursor = 0
    for call in calls(source, signatures):
        text_before_call = source.text[cursor : call.start]
        new_text = join_tex(new_text, text_before_call, replacement(call))
        cursor = call.end
    new_text = join_tex(new_text, source.text[cursor:])
    return Source(new_text, source.place)


def stray_brace_offset(source: Source) -> int | None:
    """Return the offset of the first brace that closes nothing, or None."""
    return _first_outside_braces(source, 0, "}")


def _first_outside_braces(source: Source, start: int, character: str) -> int | None:
    """Return the offset of the first `character` from `start` on that is outside all braces, or None."""
    for offset in _find_outside_braces(source, start, character):
        return offset
    return None


def _find_outside_braces(source: Source, start: int, character: str) -> Iterator[int]:
    """Yield the offset of each `character` from `start` on that is outside all braces.

    Only the braces from `start` on are counted. `character` is a punctuation mark, such as "," or "]".
    """
    # Verbatim text and escapes such as "\{" are matched whole, so that no character in them counts.
    token_pattern = re.compile(f"{VERBATIM}|{ESCAPED_CHARACTER}|{BRACE}|{re.escape(character)}", re.S)
    depth = 0
    for token in token_pattern.finditer(source.text, start):
        token_text = token.group()
        if token_text == character and depth == 0:
            yield token.start()
        if token_text == "{":
            depth += 1
        elif token_text == "}":
            depth -= 1


def _closing_bracket_offset(source: Source, opening_offset: int) -> int:
    """Return the offset of the bracket that closes the one at `opening_offset`, or raise `Problems`."""
    opener = source.text[opening_offset]
    closing_offset = _first_outside_braces(source, opening_offset + 1, CLOSING_BRACKETS[opener])
    if closing_offset is None:
        raise Problems.at(source.place_of(opening_offset), f"unbalanced {opener}: it is never closed")
    return closing_offset
