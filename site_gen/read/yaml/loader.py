"""YAML as dicts, lists and `Text`. Every scalar stays as typed, so `no` and `1.10` are words."""

import re
from collections.abc import Iterator
from functools import cache

import yaml

from site_gen.problems import Place, Problem, Problems, capped
from site_gen.read.yaml.text import Text
from site_gen.tex.delimiters import find_formulas, formula_at

Data = Text | list["Data"] | dict[Text, "Data"]

MAX_DEPTH = 20
MAX_SIZE = 2_000_000  # A file may have this many characters once its aliases are expanded.
QUOTE = "put the text in single quotes, or below a line that ends in |"
# Further in, such a line could be prose, where a no-break space is welcome.
NO_BREAK_SPACE = re.compile(r"^(?:-|(?:- )?\w+:)?\xa0", re.M)
RETYPE = "this line has a no-break space where YAML needs a plain one; type it again"
FIRST_FIELD_WITHOUT_SPACE = re.compile(r"(?:(?:#.*|---| *)\n)*+\w+:\S")
ESCAPE_OR_DOLLAR = re.compile(r"\\\\[][()]?|\\[uU][0-9a-fA-F]{4}|\\x[0-9A-F]{2}|\\[a-zA-Z]+|\\.|\$+", re.S)
CHARACTER_CODE = r"\\(?:[uU][0-9a-fA-F]{4}|x[0-9A-F]{2})"
NEVER_TEX = re.compile(rf'\\[\\"/\r\n]|{CHARACTER_CODE}')
ESCAPED_BREAK = re.compile(r"\\\r?\n *")
DOLLARS_ON_NEW_LINE = re.compile(rf"\\n(?:{ESCAPED_BREAK.pattern})?\$\$")
# Only a program, or a person who knows YAML's escapes, writes one of these.
DELIBERATE_ESCAPE = re.compile(
    "|".join([r"\\\\[a-zA-Z]", CHARACTER_CODE, ESCAPED_BREAK.pattern, DOLLARS_ON_NEW_LINE.pattern])
)
COMMENT = re.compile(r"[ \t]+#|\s*\n(?P<indent> +)#")


def load(path: str, source: str) -> Data:
    """Return the single YAML document of a file, or raise `Problems`."""
    if pasted := NO_BREAK_SPACE.search(source):
        place = Place(path, source.count("\n", 0, pasted.start()) + 1)
        raise Problems.at(place, RETYPE)
    reader = _Reader(path, source)
    try:
        data = reader.document()
    except yaml.MarkedYAMLError as error:
        reader.problems.append(_explain(error, path, source))
    except yaml.reader.ReaderError as error:
        place = Place(path, source.encode().count(b"\n", 0, error.position) + 1)
        raise Problems.at(place, "this line holds a control character; delete it") from None
    if reader.problems:
        raise Problems(reader.problems)
    return data


def is_null(data: Data | None) -> bool:
    """Return whether a value is an unquoted `null` or `~`."""
    return isinstance(data, Text) and data.typed in ("null", "~")


class _Reader:
    """A builder of `Data` from PyYAML's events, whose own loaders expand aliases without limit."""

    def __init__(self, path: str, source: str) -> None:
        self.path, self.source = path, source
        self.events: Iterator[yaml.Event] = yaml.parse(source, Loader=yaml.CSafeLoader)
        self.anchors: dict[str, tuple[Data, int]] = {}
        self.size = 0
        self.problems: list[Problem] = []

    def document(self) -> Data:
        """Return the file's only document, or an empty dict if there is none."""
        data: Data = {}
        for event in self.events:
            if not isinstance(event, yaml.NodeEvent):
                continue
            document = self.node(event, depth=0)
            if not document:  # An empty document, as after a closing `---`, does no harm.
                continue
            if data and document is not data:
                raise Problems.at(self.place(event), "a second document begins here; remove the ---")
            data = document
        return data

    def node(self, event: yaml.Event, depth: int) -> Data:
        """Return the value that starts with this event, consuming the events of its contents."""
        assert isinstance(event, yaml.NodeEvent)
        if depth > MAX_DEPTH:
            raise Problems.at(self.place(event), f"lists and fields are nested more than {MAX_DEPTH} deep")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise Problems.at(self.place(event), f"YAML reads a leading * as an alias; {QUOTE}")
            data, size = self.anchors[event.anchor]
            self.size += size
            if self.size > MAX_SIZE:
                raise Problems.at(self.place(event), f"aliases expand to over {MAX_SIZE:,} characters")
            return data
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise Problems.at(self.place(event), f"YAML reads a leading ! as a tag; {QUOTE}")
        size_before = self.size
        if isinstance(event, yaml.ScalarEvent):
            data = self.scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            data = [self.node(item, depth + 1) for item in self.members()]
            if event.flow_style:
                self.problems += capped(_split_items(data))
        else:
            data = self.mapping(depth + 1)
        self.size += 1
        if event.anchor:
            self.anchors[event.anchor] = data, self.size - size_before
        return data

    def members(self) -> Iterator[yaml.Event]:
        """Yield the first event of each member of the current list or mapping."""
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, depth: int) -> dict[Text, Data]:
        fields: dict[Text, Data] = {}
        for event in self.members():
            name = self.node(event, depth)
            value_event = next(self.events)
            value = self.node(value_event, depth)
            is_unquoted = isinstance(value_event, yaml.ScalarEvent) and not value_event.style
            if isinstance(value, Text) and is_unquoted:
                value.comment = self.comment_after(event, value_event)
            if not isinstance(name, Text):
                raise Problems.at(self.place(event), f"YAML reads a leading bracket or brace; {QUOTE}")
            if name in fields:
                self.problems.append(Problem(name.place, f"'{name}' is given twice; keep one"))
            fields[name] = value
        return fields

    def scalar(self, event: yaml.ScalarEvent) -> Text:
        """Return a scalar as `Text`, and record a problem if an escape or a `#` has damaged it."""
        assert event.start_mark and event.end_mark
        end = event.end_mark.index
        text = Text.at(self.place(event), event.value, self.source[event.start_mark.index : end])
        self.size += len(text)
        if event.style == '"':
            self.problems += capped(_garbling_escapes(text))
        elif not event.style and re.compile(r" #[^\s#]").match(self.source, end):
            message = f"YAML drops all from ' #' on; {QUOTE}, or put a space after # for a comment"
            self.problems.append(Problem(Place(self.path, event.end_mark.line + 1), message))
        return text

    def comment_after(self, name: yaml.Event, value: yaml.Event) -> Place | None:
        """Return the place of a comment on a value's last line, or indented below the value."""
        assert name.start_mark and value.end_mark
        found = COMMENT.match(self.source, value.end_mark.index)
        if not found:
            return None
        if found["indent"] and len(found["indent"]) <= name.start_mark.column:
            return None
        return Place(self.path, value.end_mark.line + 1 + found[0].count("\n"))

    def place(self, event: yaml.Event) -> Place:
        assert event.start_mark
        return Place(self.path, event.start_mark.line + 1)


def _split_items(items: list[Data]) -> Iterator[Problem]:
    """Yield a problem where a comma inside a formula or parentheses has ended an item of a [list]."""
    unquoted = [item for item in items if isinstance(item, Text) and item.typed == item.typed.lstrip("'\"")]
    # An unquoted item holds no comma, so each comma in a match lies between two items.
    line = ", ".join(unquoted)
    ending_in_formula = set()
    for formula in find_formulas(line):
        if "," in formula.tex[1:]:
            item_index = line.count(",", 0, formula.start)
            ending_in_formula.add(item_index)
    unclosed = [item.count("(") - item.count(")") for item in unquoted]
    last_closing = max((index for index, count in enumerate(unclosed) if count < 0), default=0)
    for index, item in enumerate(unquoted):
        ends_in_parentheses = unclosed[index] > 0 and index < last_closing
        if index in ending_in_formula or ends_in_parentheses:
            message = f"YAML ends this item at the comma after '{item}'; put the whole item in single quotes"
            yield Problem(item.place, message)


def _garbling_escapes(text: Text) -> Iterator[Problem]:
    r"""Yield a problem for each backslash that YAML reads as an escape but was not meant as one.

    In double quotes `\theta` is a tab and "heta", and `\nabla` a new line and "abla".
    """
    in_math = False
    is_deliberate = bool(DELIBERATE_ESCAPE.search(text.typed))
    for match in ESCAPE_OR_DOLLAR.finditer(text.typed):
        found = match[0]
        if found == "$":
            in_math = not in_math and bool(formula_at(text.typed, match.start()))
        elif found == "$$":
            in_math = not in_math
        elif found in (r"\\(", r"\\[", r"\\)", r"\\]"):
            in_math = found[-1] in "(["
        elif found[0] == "\\" and _is_meant_as_typed(match, in_math, is_deliberate):
            line = text.place.line + text.typed.count("\n", 0, match.start())
            yield Problem(Place(text.place.path, line), f"in double quotes YAML garbles {found}; {QUOTE}")


def _is_meant_as_typed(escape: re.Match[str], in_math: bool, is_deliberate: bool) -> bool:
    """Return whether a backslash more likely starts a TeX command or a folder's name than a YAML escape."""
    found = escape[0]
    may_be_line_break = found[1] == "n"
    if NEVER_TEX.match(found) or (may_be_line_break and not in_math):
        return False
    before = ESCAPED_BREAK.sub("", escape.string[max(escape.start() - 80, 0) : escape.start()])
    follows_dollars_or_row = before.endswith(("$$", "\\" * 4))
    if may_be_line_break and follows_dollars_or_row and DOLLARS_ON_NEW_LINE.search(escape.string):
        return False  # The formula is laid out in lines, and this line may well start with "u" or "e".
    if len(found) > 2 and found[1:] in _tex_commands():
        return True
    if in_math:  # Here any other word can be a macro of the dictionary.
        may_be_white_space = found[1] in "nt_ " or found == r"\r"
        return not (is_deliberate and may_be_white_space)
    if is_deliberate:
        return False
    follows_drive = re.fullmatch(r"\W[A-Z]:", before[-3:])
    is_rare_escape_in_word = re.match(r"\\[abefv][a-zA-Z]|\\r[a-z]", found)
    return bool(follows_drive or is_rare_escape_in_word)


@cache
def _tex_commands() -> frozenset[str]:
    """Return the names of the TeX commands that pylatexenc knows."""
    from pylatexenc import latex2text, latexwalker  # The import is slow, and few files need it.

    names: frozenset[str] = frozenset()
    for module in (latex2text, latexwalker):
        macros = module.get_default_latex_context_db().iter_macro_specs()
        names |= {macro.macroname for macro in macros}
    return names - {"ng", "th"}  # These commands for rare letters are more likely an escape and a variable.


def _explain(error: yaml.MarkedYAMLError, path: str, source: str) -> Problem:
    """Return a problem that explains a YAML error by the typing mistake that usually causes it."""
    description = f"{error.context} {error.problem}"
    unfinished = "end of stream" in description or "simple key" in description or "flow" in description
    # The mistake in something unfinished is where it starts, and not where the parser gave up.
    mark = error.context_mark if unfinished and error.context_mark else error.problem_mark
    number = mark.line if mark else 0
    line = source.split("\n")[number] if number <= source.count("\n") else ""
    # YAML takes a first line such as `name:mean` for the start of a text, and objects only to the next field.
    if "mapping values" in description and (glued := FIRST_FIELD_WITHOUT_SPACE.match(source)):
        return Problem(Place(path, glued[0].count("\n") + 1), "add a space after the colon")
    fallback = f"not valid YAML ({error.problem}); check the indent of this line and the one above"
    message = _mistake_at_start(line) or _mistake_in(line, description) or fallback
    return Problem(Place(path, number + 1), message)


def _mistake_at_start(line: str) -> str | None:
    """Return the message for a line that starts in a way that YAML never accepts, or None."""
    if re.match(r" *\t", line):
        return "YAML cannot be indented with tabs; use spaces"
    if NO_BREAK_SPACE.match(line.lstrip(" ")):
        return RETYPE
    if line.startswith("```"):
        return "this is a Markdown fence; remove it, and the one at the end"
    return None


def _mistake_in(line: str, description: str) -> str | None:
    """Return the message for the usual cause of the error that PyYAML describes in this way, or None."""
    if "escape" in description or "hexdecimal" in description:
        return f"in double quotes YAML reads a backslash as an escape; {QUOTE}"
    if "mapping values" in description:
        return f"YAML reads ': ' as the start of a field; check the indent, or {QUOTE}"
    if "quoted scalar" in description:
        return "this quote is never closed"
    if "flow sequence" in description and line.count("[") > line.count("]"):
        return f"this [ is never closed; close the list, or {QUOTE}"
    if "simple key" in description:
        return "this line is not 'field: value'; add the colon and a space, or indent the line"
    if start := re.search(r"""(?::|^\s*-)\s+([\[{*&!@`%"'>|])\S""", line):
        return f"YAML reads a leading {start[1]} as syntax; {QUOTE}"
    return None
