"""YAML as dicts, lists and `Text`. Every scalar stays as typed, so `no` and `1.10` are words."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import yaml

from site_gen.problems import Place, Problem, Problems, limit_problems
from site_gen.read.yaml.text import Text
from site_gen.tex.delimiters import find_formulas, formula_at

Data = Text | list["Data"] | dict[Text, "Data"]

MAX_DEPTH = 20
MAX_SIZE = 2_000_000  # A file may have this many characters once its aliases are expanded.
QUOTING_ADVICE = "put the text in single quotes, or below a line that ends in |"
STRING_TAG = "tag:yaml.org,2002:str"  # This is the full name of `!!str`.

# This matches a no-break space at the start of a line, after its `-` or after its `name:`. Further in, the
# line could be prose, where a no-break space is welcome.
NO_BREAK_SPACE = re.compile(r"^(?:-|(?:- )?\w+:)?\xa0", re.M)
NO_BREAK_SPACE_MESSAGE = "this line has a no-break space where YAML needs a plain one; type it again"
# This matches a file that starts with `name:mean`, after any comments, blank lines and `---`.
FIRST_FIELD_WITHOUT_SPACE = re.compile(r"(?:(?:#.*|---| *)\n)*+\w+:\S")
TAB_IN_INDENT = re.compile(r" *\t")  # This matches the start of a line whose indent has a tab.
# This matches a value that starts with one of YAML's special characters, as in `name: *args` or `- @Key`.
SYNTAX_AT_START_OF_VALUE = re.compile(r"""(?::|^\s*-)\s+(?P<character>[\[{*&!@`%"'>|])\S""")
# This matches up to the `#` of a comment on the same line, or of an indented one below.
COMMENT_AFTER_VALUE = re.compile(r"[ \t]+#|\s*\n(?P<indent> +)#")
HASH_BEFORE_WORD = re.compile(r" #[^\s#]")  # This matches ` #1`, which is more likely text than a comment.
# With these words PyYAML describes a quote, a field's name or a bracket that was left unfinished.
WORDS_FOR_UNFINISHED_SYNTAX = ("end of stream", "simple key", "flow")

# The following patterns are for the source of a text in double quotes.
# This matches `\\`, `\\(`, `\u00e9`, `\xE9`, `\theta`, `\"`, `$` and `$$`.
ESCAPE_OR_DOLLAR = re.compile(r"\\\\[][()]?|\\[uU][0-9a-fA-F]{4}|\\x[0-9A-F]{2}|\\[a-zA-Z]+|\\.|\$+", re.S)
CHARACTER_CODE = r"\\(?:[uU][0-9a-fA-F]{4}|x[0-9A-F]{2})"  # This matches `\u00e9` and `\xE9`.
# This matches `\\`, `\"`, `\/`, a backslash that ends a line, and a character code.
ESCAPE_THAT_IS_NEVER_TEX = re.compile(rf'\\[\\"/\r\n]|{CHARACTER_CODE}')
# This matches a backslash that ends a line, and the next indent.
ESCAPED_LINE_BREAK = re.compile(r"\\\r?\n *")
DOLLARS_ON_NEW_LINE = re.compile(rf"\\n(?:{ESCAPED_LINE_BREAK.pattern})?\$\$")  # This matches `\n$$`.
# Only a program, or a person who knows YAML's escapes, writes `\\theta` or one of the three above.
DELIBERATE_ESCAPE = re.compile(
    "|".join([r"\\\\[a-zA-Z]", CHARACTER_CODE, ESCAPED_LINE_BREAK.pattern, DOLLARS_ON_NEW_LINE.pattern])
)
# This matches the start of `\beta` or `\rho`. Hardly anyone means a backspace or a carriage return there.
RARE_ESCAPE_IN_WORD = re.compile(r"\\[abefv][a-zA-Z]|\\r[a-z]")
ENDS_WITH_DRIVE = re.compile(r"\W[A-Z]:\Z")  # This matches ` C:`, after which a Windows path goes on.
TEX_ROW_END = r"\\\\"  # This is TeX's `\\`, with each backslash escaped.
# These are TeX's `\(` and `\[`, and its `\)` and `\]`, with each backslash escaped.
OPENING_MATH_BRACKETS = (r"\\(", r"\\[")
CLOSING_MATH_BRACKETS = (r"\\)", r"\\]")
MATH_DELIMITERS = ("$", "$$", *OPENING_MATH_BRACKETS, *CLOSING_MATH_BRACKETS)
LOOK_BACK_LENGTH = 80  # Only this many characters before an escape are examined.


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
        syntax_problem = _explain_syntax_error(error, path, source)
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
        data: Data = {}
        for event in self.events:
            starts_value = isinstance(event, yaml.NodeEvent)
            if not starts_value:
                continue
            document = self.read_node(event, depth=0)
            if not document:  # An empty document, as after a closing `---`, does no harm.
                continue
            # A later document that is only `*alias` of the first is the same object, and adds nothing.
            is_second_document = data and document is not data
            if is_second_document:
                raise Problems.at(self.place_of(event), "a second document begins here; remove the ---")
            data = document
        return data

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
            self.problems += limit_problems(_problems_with_commas(items))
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
            self.problems += limit_problems(_problems_with_escapes(text))
        elif is_unquoted and HASH_BEFORE_WORD.match(self.source, end):
            message = f"YAML drops all from ' #' on; {QUOTING_ADVICE}, or put a space after # for a comment"
            self.problems.append(Problem(Place(self.path, event.end_mark.line + 1), message))
        return text

    def place_of_comment_after(self, name_event: yaml.Event, value_event: yaml.Event) -> Place | None:
        """Return the place of a comment that stands where a field's value could have gone on, or None.

        A value can go on in its last line, or in a line below that is indented more than the field's name.
        """
        assert name_event.start_mark and value_event.end_mark
        comment = COMMENT_AFTER_VALUE.match(self.source, value_event.end_mark.index)
        if not comment:
            return None
        is_on_own_line = comment["indent"] is not None
        if is_on_own_line and len(comment["indent"]) <= name_event.start_mark.column:
            return None

        last_line_of_value = value_event.end_mark.line + 1
        lines_below_value = comment.group().count("\n")
        return Place(self.path, last_line_of_value + lines_below_value)

    def place_of(self, event: yaml.Event) -> Place:
        """Return the file and line at which an event starts."""
        assert event.start_mark
        return Place(self.path, event.start_mark.line + 1)  # PyYAML counts lines from 0.


def _problems_with_commas(items: list[Data]) -> Iterator[Problem]:
    """Yield a problem for each item of a `[list]` that a comma inside a formula or parentheses has cut short.

    YAML reads `[$f(x, y)$]` as two items.
    """
    unquoted_items = [
        item for item in items if isinstance(item, Text) and not item.typed.startswith(("'", '"'))
    ]
    cut_indexes = _items_ending_in_formula(unquoted_items) | _items_ending_in_parentheses(unquoted_items)
    for index, item in enumerate(unquoted_items):
        if index in cut_indexes:
            message = f"YAML ends this item at the comma after '{item}'; put the whole item in single quotes"
            yield Problem(item.place, message)


def _items_ending_in_formula(unquoted_items: list[Text]) -> set[int]:
    """Return the indexes of the items that open a formula which a later item closes."""
    # An unquoted item holds no comma, so each comma in this line lies between two items.
    line = ", ".join(unquoted_items)
    indexes = set()
    for formula in find_formulas(line):
        # The currencies `US$, CA$` look like the formula `$, CA$`, so a comma at its start does not count.
        has_inner_comma = "," in formula.tex.removeprefix(",")
        if has_inner_comma:
            item_index = line.count(",", 0, formula.start)
            indexes.add(item_index)
    return indexes


def _items_ending_in_parentheses(unquoted_items: list[Text]) -> set[int]:
    """Return the indexes of the items that leave a parenthesis open, if a later item closes one."""
    opening_indexes = []
    last_closing_index = 0
    for index, item in enumerate(unquoted_items):
        if item.count("(") > item.count(")"):
            opening_indexes.append(index)
        elif item.count("(") < item.count(")"):
            last_closing_index = index
    return {index for index in opening_indexes if index < last_closing_index}


def _problems_with_escapes(text: Text) -> Iterator[Problem]:
    r"""Yield a problem for each backslash that YAML reads as an escape but was not meant as one.

    In double quotes `\theta` is a tab and "heta", and `\nabla` a new line and "abla".
    """
    in_math = False
    author_knows_escapes = bool(DELIBERATE_ESCAPE.search(text.typed))
    for match in ESCAPE_OR_DOLLAR.finditer(text.typed):
        characters = match.group()
        if characters in MATH_DELIMITERS:
            in_math = _is_in_math_after(match, was_in_math=in_math)
        elif characters.startswith("\\") and _is_literal_backslash(match, in_math, author_knows_escapes):
            line_number = text.place.line + text.typed.count("\n", 0, match.start())
            message = f"in double quotes YAML garbles {characters}; {QUOTING_ADVICE}"
            yield Problem(Place(text.place.path, line_number), message)


def _is_in_math_after(delimiter: re.Match[str], was_in_math: bool) -> bool:
    """Return whether the text that follows one of the `MATH_DELIMITERS` is inside a formula."""
    characters = delimiter.group()
    if characters in OPENING_MATH_BRACKETS:
        return True
    if characters in CLOSING_MATH_BRACKETS:
        return False
    if was_in_math:  # The delimiter is `$` or `$$`, and closes the open formula.
        return False
    if characters == "$$":
        return True
    # A single dollar sign may belong to a price, which opens no formula.
    return bool(formula_at(delimiter.string, delimiter.start()))


def _is_literal_backslash(match: re.Match[str], in_math: bool, author_knows_escapes: bool) -> bool:
    r"""Return whether a backslash more likely starts a TeX command or a folder's name than a YAML escape.

    `match` is the backslash with the letters after it, such as `\theta`. `author_knows_escapes` says that
    the same text has an escape that is clearly deliberate.
    """
    escape = match.group()
    if ESCAPE_THAT_IS_NEVER_TEX.match(escape) or _is_meant_as_line_break(match, in_math):
        return False
    if _is_known_tex_command(escape):
        return True

    if in_math:
        # In a formula, an unknown command is most likely a macro of the dictionary.
        is_deliberate_white_space = author_knows_escapes and _may_be_white_space(escape)
        return not is_deliberate_white_space
    if author_knows_escapes:
        return False
    starts_windows_path = ENDS_WITH_DRIVE.search(_text_before(match))
    return bool(starts_windows_path or RARE_ESCAPE_IN_WORD.match(escape))


def _is_meant_as_line_break(escape: re.Match[str], in_math: bool) -> bool:
    r"""Return whether an escape is a deliberate line break `\n`, rather than a TeX command such as `\nu`."""
    if not escape.group().startswith(r"\n"):
        return False
    if not in_math:
        return True
    # In a formula, a line breaks only after `$$` or after a row, as in `$$\na \\\\\nb\n$$`. The `\n$$` shows
    # that the author writes formulas on several lines.
    if not _text_before(escape).endswith(("$$", TEX_ROW_END)):
        return False
    return bool(DOLLARS_ON_NEW_LINE.search(escape.string))


def _is_known_tex_command(escape: str) -> bool:
    r"""Return whether an escape with the letters after it spells a TeX command, such as `\theta`."""
    name = escape.removeprefix("\\")
    # A name of one character proves nothing, since YAML's own `\r` and `\_` are TeX commands too.
    return len(name) > 1 and name in _tex_commands()


def _may_be_white_space(escape: str) -> bool:
    r"""Return whether an escape starts with YAML's line break, tab, no-break space (`\_`) or space.

    A carriage return counts only if no letters follow it, as in `\r\n`.
    """
    return escape.startswith((r"\n", r"\t", r"\_", "\\ ")) or escape == r"\r"


def _text_before(escape: re.Match[str]) -> str:
    """Return up to `LOOK_BACK_LENGTH` characters of the source that come before an escape."""
    start = max(escape.start() - LOOK_BACK_LENGTH, 0)
    source_before = escape.string[start : escape.start()]
    # YAML joins a line that ends in a backslash to the next, so that break is no part of the text.
    return ESCAPED_LINE_BREAK.sub("", source_before)


@cache
def _tex_commands() -> frozenset[str]:
    """Return the names of the TeX commands that pylatexenc knows."""
    from pylatexenc import latex2text, latexwalker  # The import is slow, and few files need it.

    names: frozenset[str] = frozenset()
    for module in (latex2text, latexwalker):
        macros = module.get_default_latex_context_db().iter_macro_specs()
        names |= {macro.macroname for macro in macros}
    # `\ng` and `\th` are rare letters in TeX. They more likely mean `\n` or `\t`, and then a variable.
    return names - {"ng", "th"}


def _explain_syntax_error(error: yaml.MarkedYAMLError, path: str, source: str) -> Problem:
    """Return a problem that explains a YAML error by the typing mistake that usually causes it."""
    description = f"{error.context} {error.problem}"
    # If the first field lacks its space, as in `name:mean`, PyYAML blames the next field's "mapping values".
    up_to_field_without_space = FIRST_FIELD_WITHOUT_SPACE.match(source)
    if up_to_field_without_space and "mapping values" in description:
        line_number = up_to_field_without_space.group().count("\n") + 1
        return Problem(Place(path, line_number), "add a space after the colon")

    line_index = _index_of_faulty_line(error, description)
    lines = source.split("\n")
    line = lines[line_index] if line_index < len(lines) else ""  # PyYAML may point past the last line.
    message = _message_for_line_start(line) or _message_for_description(line, description)
    if not message:
        message = f"not valid YAML ({error.problem}); check the indent of this line and the one above"
    return Problem(Place(path, line_index + 1), message)


def _index_of_faulty_line(error: yaml.MarkedYAMLError, description: str) -> int:
    """Return the line, counted from 0, that most likely holds the mistake behind one of PyYAML's errors."""
    is_unfinished = any(words in description for words in WORDS_FOR_UNFINISHED_SYNTAX)
    if is_unfinished and error.context_mark:
        # `context_mark` is where the unfinished part starts, and `problem_mark` is where the parser gave up.
        return error.context_mark.line
    if error.problem_mark:
        return error.problem_mark.line
    return 0


def _message_for_line_start(line: str) -> str | None:
    """Return the message for a line that starts in a way that YAML never accepts, or None."""
    if TAB_IN_INDENT.match(line):
        return "YAML cannot be indented with tabs; use spaces"
    if NO_BREAK_SPACE.match(line.lstrip(" ")):
        return NO_BREAK_SPACE_MESSAGE
    if line.startswith("```"):
        return "this is a Markdown fence; remove it, and the one at the end"
    return None


def _message_for_description(line: str, description: str) -> str | None:
    """Return the message for the usual cause of the error that PyYAML describes in this way, or None."""
    if "escape" in description or "hexdecimal" in description:  # PyYAML misspells "hexadecimal".
        return f"in double quotes YAML reads a backslash as an escape; {QUOTING_ADVICE}"
    if "mapping values" in description:
        return f"YAML reads ': ' as the start of a field; check the indent, or {QUOTING_ADVICE}"
    if "quoted scalar" in description:
        return "this quote is never closed"
    if "flow sequence" in description and line.count("[") > line.count("]"):
        return f"this [ is never closed; close the list, or {QUOTING_ADVICE}"
    if "simple key" in description:
        return "this line is not 'field: value'; add the colon and a space, or indent the line"
    syntax = SYNTAX_AT_START_OF_VALUE.search(line)
    if syntax:
        return f"YAML reads a leading {syntax['character']} as syntax; {QUOTING_ADVICE}"
    return None
