"""YAML as dicts, lists and `Text`. Every scalar stays as typed, so `no` and `1.10` are words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from site_gen.problems import Place, Problem, Problems, limit_problems
from site_gen.read.yaml.escapes import (
    problems_with_escapes,
)
from site_gen.read.yaml.mistakes import (
    NO_BREAK_SPACE,
    NO_BREAK_SPACE_MESSAGE,
    QUOTING_ADVICE,
    explain_syntax_error,
    problems_with_commas,
)
from site_gen.read.yaml.text import Data, Text

MAX_DEPTH = 20
MAX_SIZE = 2_000_000  # A file may have this many characters once its aliases are expanded.
STRING_TAG = "tag:yaml.org,2002:str"  # This is the full name of `!!str`.

# This matches up to the `#` of a comment on the same line, or of an indented one below.
COMMENT_AFTER_VALUE = re.compile(r"[ \t]+#|\s*\n(?P<indent> +)#")
HASH_BEFORE_WORD = re.compile(r" #[^\s#]")  # This matches ` #1`, which is more likely text than a comment.


def load(path: str, source: str) -> Data:
    """Return the single YAML document of a file, or raise `Problems`."""
    no_break_space = NO_BREAK_SPACE.search(source)
    if no_break_space:
        line_number = source.count("\n", 0, no_break_space.start()) + 1
        raise Problems.at(Place(path, line_number), NO_BREAK_SPACE_MESSAGE)

    reader = _Reader(path, source)
    try:
        data = reader.read_document()
    except yaml.MarkedYAMLError as error:
        syntax_problem = explain_syntax_error(error, path, source)
        raise Problems([*reader.problems, syntax_problem]) from None
    except yaml.reader.ReaderError as error:
        # PyYAML's C parser gives this position in bytes.
        line_number = source.encode().count(b"\n", 0, error.position) + 1
        raise Problems.at(
            Place(path, line_number), "this line holds a control character; delete it"
        ) from None
    if reader.problems:
        raise Problems(reader.problems)
    return data


def is_null(data: Data | None) -> bool:
    """Return whether a value is an unquoted `null` or `~`."""
    return isinstance(data, Text) and data.typed in ("null", "~")


class _AnchoredValue(NamedTuple):
    """A value that has an `&anchor`, so that an alias can repeat it."""

    data: Data
    size: int  # Each alias adds this to the reader's `expanded_size`.


class _Reader:
    """A builder of `Data` from PyYAML's events, whose own loaders expand aliases without limit."""

    def __init__(self, path: str, source: str) -> None:
        self.path = path
        self.source = source
        self.events: Iterator[yaml.Event] = yaml.parse(source, Loader=yaml.CSafeLoader)
        self.value_by_anchor: dict[str, _AnchoredValue] = {}
        # This counts the characters and values read so far, as if each alias were written out in full.
        self.expanded_size = 0
        self.problems: list[Problem] = []

    def read_document(self) -> Data:
        """Return the file's only document, or an empty dict if there is none."""
        first_document: Data | None = None
        for event in self.events:
            starts_value = isinstance(event, yaml.NodeEvent)
            if not starts_value:
                continue
            document = self.read_node(event, depth=0)
            if not document:  # An empty document, as after a closing `---`, does no harm.
                continue
            if first_document is None:
                first_document = document
            elif document is not first_document:  # A mere `*alias` of the first document does no harm either.
                raise Problems.at(self.place_of(event), "a second document begins here; remove the ---")
        return {} if first_document is None else first_document

    def read_node(self, event: yaml.Event, depth: int) -> Data:
        """Return the value that starts with this event, consuming the events of its contents.

        `depth` is the number of lists and mappings around the value.
        """
        assert isinstance(event, yaml.NodeEvent)
        if depth > MAX_DEPTH:
            raise Problems.at(self.place_of(event), f"lists and fields are nested more than {MAX_DEPTH} deep")
        if isinstance(event, yaml.AliasEvent):
            return self.read_alias(event)
        tag = getattr(event, "tag", None)
        if tag not in (None, STRING_TAG):
            raise Problems.at(self.place_of(event), f"YAML reads a leading ! as a tag; {QUOTING_ADVICE}")

        size_before = self.expanded_size
        data = self.read_scalar_or_collection(event, depth)
        if event.anchor:
            # Each alias of this value will count its size again, so that `read_alias` can enforce `MAX_SIZE`.
            size = self.expanded_size - size_before
            self.value_by_anchor[event.anchor] = _AnchoredValue(data, size)
        return data

    def read_scalar_or_collection(self, event: yaml.NodeEvent, depth: int) -> Data:
        """Return the text, list or mapping that starts with this event, and count it in `expanded_size`."""
        data: Data
        if isinstance(event, yaml.ScalarEvent):
            data = self.read_scalar(event)
            self.expanded_size += len(data)
        elif isinstance(event, yaml.SequenceStartEvent):
            data = self.read_list(event, depth + 1)
        else:
            data = self.read_mapping(depth + 1)
        # The value itself counts too, so that a great many empty values also reach `MAX_SIZE`.
        self.expanded_size += 1
        return data

    def read_alias(self, event: yaml.AliasEvent) -> Data:
        """Return the value that `*name` repeats, or raise `Problems` if there is none or it is too much."""
        if event.anchor not in self.value_by_anchor:
            raise Problems.at(self.place_of(event), f"YAML reads a leading * as an alias; {QUOTING_ADVICE}")
        data, size = self.value_by_anchor[event.anchor]
        self.expanded_size += size
        if self.expanded_size > MAX_SIZE:
            raise Problems.at(self.place_of(event), f"aliases expand to over {MAX_SIZE:,} characters")
        return data

    def read_list(self, start_event: yaml.SequenceStartEvent, depth: int) -> list[Data]:
        """Return the list that has just started, and record a problem where a comma has cut an item short."""
        items = [self.read_node(event, depth) for event in self.member_events()]
        is_in_brackets = start_event.flow_style
        if is_in_brackets:
            self.problems += limit_problems(problems_with_commas(items))
        return items

    def member_events(self) -> Iterator[yaml.Event]:
        """Yield the first event of each member of the current list or mapping.

        The caller has to consume the member's other events before it asks for the next.
        """
        event = next(self.events)
        while not isinstance(event, yaml.CollectionEndEvent):
            yield event
            event = next(self.events)

    def read_mapping(self, depth: int) -> dict[Text, Data]:
        """Return the mapping that has just started, and record a problem for each field that it repeats."""
        fields: dict[Text, Data] = {}
        for name_event in self.member_events():
            name = self.read_node(name_event, depth)
            value_event = next(self.events)
            value = self.read_node(value_event, depth)

            is_unquoted = isinstance(value_event, yaml.ScalarEvent) and not value_event.style
            if isinstance(value, Text) and is_unquoted:
                # In `description: the # of rows`, YAML takes the `#` for a comment. Its place is recorded so
                # that `Spec` can report it if the field holds prose.
                value.comment_place = self.place_of_comment_after(name_event, value_event)

            if not isinstance(name, Text):  # YAML has read the name as a list or mapping, as in `[a]: b`.
                message = f"YAML reads a leading bracket or brace; {QUOTING_ADVICE}"
                raise Problems.at(self.place_of(name_event), message)
            if name in fields:
                self.problems.append(Problem(name.place, f"'{name}' is given twice; keep one"))
            fields[name] = value
        return fields

    def read_scalar(self, event: yaml.ScalarEvent) -> Text:
        """Return a scalar as `Text`, and record a problem if an escape or a `#` has damaged it."""
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index, event.end_mark.index
        text = Text.at(self.place_of(event), event.value, typed=self.source[start:end])

        is_double_quoted = event.style == '"'
        is_unquoted = not event.style
        if is_double_quoted:
            self.problems += limit_problems(problems_with_escapes(text))
        elif is_unquoted and HASH_BEFORE_WORD.match(self.source, end):
            message = f"YAML drops all from ' #' on; {QUOTING_ADVICE}, or put a space after # for a comment"
            self.problems.append(Problem(Place(self.path, event.end_mark.line + 1), message))
        return text

    def place_of_comment_after(self, name_event: yaml.Event, value_event: yaml.Event) -> Place | None:
        """Return the place of a comment that may have cut a field's value short, or None.

        Such a comment is in the value's last line, or below it and indented more than the field's name.
        """
        assert name_event.start_mark and value_event.end_mark
        comment = COMMENT_AFTER_VALUE.match(self.source, value_event.end_mark.index)
        if not comment:
            return None
        is_on_own_line = comment["indent"] is not None
        if is_on_own_line and len(comment["indent"]) <= name_event.start_mark.column:
            return None

        last_line_of_value = value_event.end_mark.line + 1  # PyYAML counts lines from 0.
        lines_below_value = comment.group().count("\n")
        return Place(self.path, last_line_of_value + lines_below_value)

    def place_of(self, event: yaml.Event) -> Place:
        """Return the file and line at which an event starts."""
        assert event.start_mark
        return Place(self.path, event.start_mark.line + 1)  # PyYAML counts lines from 0.
