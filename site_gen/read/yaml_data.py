"""YAML as dicts, lists and `Text`. Every scalar stays as typed, so `no` and `1.10` are words."""

import re
from collections.abc import Iterator

import yaml

from site_gen.problems import Place, Problem, Problems, first_of
from site_gen.read.text import Text

Data = Text | list["Data"] | dict[Text, "Data"]

MAX_DEPTH = 20
MAX_SIZE = 2_000_000  # A file may have this many characters once its aliases are expanded.
QUOTE = "put the text in single quotes, or below a line that ends in |"
# Further in, such a line could be prose, where a no-break space is welcome.
NO_BREAK_SPACE = re.compile(r"^(?:-|(?:- )?\w+:)?\xa0", re.M)
RETYPE = "this line has a no-break space where YAML needs a plain one; type it again"
FIRST_FIELD_WITHOUT_SPACE = re.compile(r"(?:(?:#.*|---| *)\n)*+\w+:\S")
ESCAPE_OR_DOLLAR = re.compile(r"\\\\.?|\\u[0-9a-fA-F]{4}|\\[a-zA-Z]+|\\.|\$+")
REST_OF_FORMULA = re.compile(r"(?!\s)[^$]*[^\s$]\$(?!\d)")


def load(path: str, source: str) -> Data:
    """The one document of a file."""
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


class _Reader:
    """Builds from events, where PyYAML's loaders would recurse and expand without bounds."""

    def __init__(self, path: str, source: str) -> None:
        self.path, self.source = path, source
        self.events: Iterator[yaml.Event] = yaml.parse(source, Loader=yaml.CSafeLoader)
        self.anchors: dict[str, tuple[Data, int]] = {}
        self.size = 0
        self.problems: list[Problem] = []

    def document(self) -> Data:
        data: Data | None = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                earlier, data = data, self.node(event, depth=0) or data
                if earlier and data is not earlier:
                    raise Problems.at(self.place(event), "a second document begins here; remove the ---")
        return data or {}

    def node(self, event: yaml.Event, depth: int) -> Data:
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
        else:
            data = self.mapping(depth + 1)
        self.size += 1
        if event.anchor:
            self.anchors[event.anchor] = data, self.size - size_before
        return data

    def members(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, depth: int) -> dict[Text, Data]:
        fields: dict[Text, Data] = {}
        for event in self.members():
            name, value = self.node(event, depth), self.node(next(self.events), depth)
            if not isinstance(name, Text):
                raise Problems.at(self.place(event), f"YAML reads a leading bracket or brace; {QUOTE}")
            if name in fields:
                self.problems.append(Problem(name.place, f"'{name}' is given twice; keep one"))
            fields[name] = value
        return fields

    def scalar(self, event: yaml.ScalarEvent) -> Text:
        assert event.start_mark and event.end_mark
        end = event.end_mark.index
        text = Text.at(self.place(event), event.value, self.source[event.start_mark.index : end])
        self.size += len(text)
        if event.style == '"':
            self.problems += first_of(_garbling_escapes(text))
        elif not event.style and re.compile(r" #[^\s#]").match(self.source, end):
            message = f"YAML drops all from ' #' on; {QUOTE}, or put a space after # for a comment"
            self.problems.append(Problem(Place(self.path, event.end_mark.line + 1), message))
        return text

    def place(self, event: yaml.Event) -> Place:
        assert event.start_mark
        return Place(self.path, event.start_mark.line + 1)


def _garbling_escapes(text: Text) -> Iterator[Problem]:
    r"""In double quotes `\theta` is a tab and "heta", and `\nabla` a new line and "abla"."""
    in_math = False
    for match in ESCAPE_OR_DOLLAR.finditer(text.typed):
        found = match[0]
        if found == "$":
            in_math = not in_math and bool(REST_OF_FORMULA.match(text.typed, match.end()))
        elif found == "$$":
            in_math = not in_math
        elif found in (r"\\(", r"\\[", r"\\)", r"\\]"):
            in_math = found[-1] in "(["
        elif not re.match(r'\$|\\[\\"]|\\u[0-9a-fA-F]{4}', found) and (in_math or found[1] != "n"):
            line = text.place.line + text.typed.count("\n", 0, match.start())
            yield Problem(Place(text.place.path, line), f"in double quotes YAML garbles {found}; {QUOTE}")


def _explain(error: yaml.MarkedYAMLError, path: str, source: str) -> Problem:
    """Say what people usually typed to get this error."""
    said = f"{error.context} {error.problem}"
    unfinished = "end of stream" in said or "simple key" in said or "flow" in said
    mark = error.context_mark if unfinished and error.context_mark else error.problem_mark
    number = mark.line if mark else 0
    line = source.split("\n")[number] if number <= source.count("\n") else ""
    # YAML takes a first line such as `name:mean` for the start of a text, and objects only to the next field.
    if "mapping values" in said and (glued := FIRST_FIELD_WITHOUT_SPACE.match(source)):
        return Problem(Place(path, glued[0].count("\n") + 1), "add a space after the colon")
    if re.match(r" *\t", line):
        message = "YAML cannot be indented with tabs; use spaces"
    elif NO_BREAK_SPACE.match(line.lstrip(" ")):
        message = RETYPE
    elif line.startswith("```"):
        message = "this is a Markdown fence; remove it, and the one at the end"
    elif "escape" in said or "hexdecimal" in said:
        message = f"in double quotes YAML reads a backslash as an escape; {QUOTE}"
    elif "mapping values" in said:
        message = f"YAML reads ': ' as the start of a field; check the indent, or {QUOTE}"
    elif "quoted scalar" in said:
        message = "this quote is never closed"
    elif "flow sequence" in said and line.count("[") > line.count("]"):
        message = f"this [ is never closed; close the list, or {QUOTE}"
    elif "simple key" in said:
        message = "this line is not 'field: value'; add the colon and a space, or indent the line"
    elif start := re.search(r"""(?::|^\s*-)\s+([\[{*&!@`%"'>|])\S""", line):
        message = f"YAML reads a leading {start[1]} as syntax; {QUOTE}"
    else:
        message = f"not valid YAML ({error.problem}); check the indent of this line and the one above"
    return Problem(Place(path, number + 1), message)
