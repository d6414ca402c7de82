r"""The terms in a .bib file for bib2gls, as the options of `\GlsXtrLoadResources` select and label them."""

import re
from collections.abc import Iterator, Mapping

from site_gen.latex.scan.source import ABSENT, Source, options
from site_gen.latex.scan.terms import FORM_BY_COMMAND, LINK_FIELDS, SHORTCUTS, GlossaryTerm
from site_gen.problems import Problems

# The glossary that bib2gls puts these types of records into, unless it is given another.
GLOSSARY_BY_RECORD_TYPE = {"abbreviation": r"\glsxtrabbrvtype", "acronym": r"\acronymtype"}
# bib2gls puts the prefix before the label in these commands.
COMMANDS_WITH_PREFIXED_LABEL = {
    *(name for name in FORM_BY_COMMAND if not name.lower().startswith(("glsentry", "glsfmt"))),
    *SHORTCUTS,
    *("glslink", "glsdisp", "glshyperlink", "glsadd"),
}
# This matches a command up to the end of its label, such as "\gls*[hyper=false]{matrix".
COMMAND_WITH_LABEL = re.compile(
    r"(?P<head>\\(?P<command>[a-zA-Z]+)[*+]?\s*(?:\[[^\]]*\]\s*)?\{)(?P<label>[^{}\\]+)(?=\})"
)
# This matches each label in a list such as "[compare]{a, b}", and the word in brackets, which is no label.
LABEL_IN_LIST = re.compile(r"\[[^\]]*\]|(?P<label>[^\s,{}][^,{}]*)")
# This matches a reference to a term of another resource, such as "ext1.matrix".
EXTERNAL_LABEL = re.compile(r"ext(?P<number>\d+)\.(?P<label>.*)")
# This matches the "\string" of "a\string\.b", which keeps LaTeX from expanding the next command.
EXPANSION_GUARD = re.compile(r"\\(?:string|protect)(?![a-zA-Z])\s*")


class Resource:
    """The options with which a book loads some .bib files."""

    def __init__(self, resource_options: Mapping[str, Source]) -> None:
        r"""Read the options of `\GlsXtrLoadResources`. Raise `Problems` if a pattern cannot be read."""
        self._options = resource_options
        self._label_prefix = self._option("label-prefix").collapsed_text
        self._field_aliases = options(self._option("field-aliases"))
        self._type_aliases = options(self._option("entry-type-aliases"))

        # Of the options `match` and `not-match`, the later one wins.
        self._patterns: dict[str, list[re.Pattern[str]]] = {}  # These are keyed by the field that they test.
        self._is_negated = False
        for name, value in resource_options.items():
            if name in ("match", "not-match"):
                self._patterns = _patterns_by_field(value)
                self._is_negated = name == "not-match"

    def term(
        self, record_type: str, key: str, record_fields: Mapping[str, str], source: Source
    ) -> GlossaryTerm | None:
        """Return the term for a record of a .bib file, or None if the options leave the record out."""
        label = self._label_prefix + key
        record_type = _resolve_alias(record_type, self._type_aliases)
        values_by_field = {}
        for name, value in record_fields.items():
            values_by_field[_resolve_alias(name.lower(), self._field_aliases)] = value

        # A pattern of bib2gls can also test the label and the record's type, under these names.
        testable_values = {**values_by_field, "id": label, "entrytype": record_type}
        if not self._is_selected(testable_values):
            return None

        glossary_type = self._option("type").collapsed_text or GLOSSARY_BY_RECORD_TYPE.get(record_type, "")
        term_fields = {"type": Source(glossary_type, source.place)}
        for name, value in values_by_field.items():
            term_fields[name] = Source(self._with_full_labels(name, value), source.place)
        return GlossaryTerm(label, term_fields, source)

    def _option(self, name: str) -> Source:
        """Return the value of an option, or `ABSENT` if it was not given."""
        return self._options.get(name, ABSENT)

    def _is_selected(self, values_by_field: Mapping[str, str]) -> bool:
        """Return whether a record passes `match` or `not-match`. A missing field counts as empty."""
        # With `match-action=add`, bib2gls uses the patterns to add records, and filters none out.
        if not self._patterns or self._option("match-action").collapsed_text == "add":
            return True

        field_matches = []
        for field_name, alternatives in self._patterns.items():
            value = values_by_field.get(field_name, "")
            field_matches.append(any(pattern.fullmatch(value) for pattern in alternatives))

        is_one_field_enough = self._option("match-op").collapsed_text == "or"
        record_matches = any(field_matches) if is_one_field_enough else all(field_matches)
        if self._is_negated:
            return not record_matches
        return record_matches

    def _with_full_labels(self, field_name: str, value: str) -> str:
        r"""Return a field's value with a prefix before each label that it refers to.

        With `label-prefix=m.`, the value `see \gls{a}` gives `see \gls{m.a}`.
        """
        is_list_of_labels = field_name in LINK_FIELDS
        if is_list_of_labels:
            return LABEL_IN_LIST.sub(self._list_item_with_full_label, value)
        return COMMAND_WITH_LABEL.sub(self._command_with_full_label, value)

    def _list_item_with_full_label(self, item: re.Match[str]) -> str:
        """Return an item of a list as a full label, unless it is a word in brackets.

        The list `[compare]{a, b}` has three items: `[compare]`, which stays, and the labels `a` and `b`.
        """
        if item["label"]:
            return self._full_label(item["label"])
        return item.group()

    def _command_with_full_label(self, call: re.Match[str]) -> str:
        r"""Return the start of a call such as `\gls{a}` with its full label, if bib2gls would prefix that."""
        if call["command"] not in COMMANDS_WITH_PREFIXED_LABEL:
            return call.group()
        text_before_label = call["head"]
        return text_before_label + self._full_label(call["label"])

    def _full_label(self, label: str) -> str:
        """Return the label that a reference in a record means, which usually starts with the `label-prefix`.

        In a reference such as `ext1.a`, the first of the `ext-prefixes` takes the place of `ext1.`.
        """
        if label.startswith(("dual.", "tertiary.")):  # bib2gls puts no `label-prefix` before these.
            return label
        external_label = EXTERNAL_LABEL.fullmatch(label)
        if external_label:
            return self._external_prefix(int(external_label["number"])) + external_label["label"]
        return self._label_prefix + label

    def _external_prefix(self, number: int) -> str:
        """Return one of the `ext-prefixes`, counting from 1, or an empty string if there is no such one."""
        prefixes = self._option("ext-prefixes").split(",")
        if not 1 <= number <= len(prefixes):
            return ""
        return prefixes[number - 1].collapsed_text.strip("{}")  # An item of the list may stand in braces.


def _resolve_alias(name: str, aliases: Mapping[str, Source]) -> str:
    """Return the name that a field or a type of record is read as."""
    return aliases[name].collapsed_text if name in aliases else name


def _patterns_by_field(conditions: Source) -> dict[str, list[re.Pattern[str]]]:
    """Return the patterns of a list such as `category=a.*, category=b, id=c`, keyed by field."""
    patterns: dict[str, list[re.Pattern[str]]] = {}
    for field_name, pattern_source in _fields_and_patterns(conditions):
        patterns.setdefault(field_name, []).append(_compile_pattern(pattern_source))
    return patterns


def _compile_pattern(pattern_source: Source) -> re.Pattern[str]:
    """Return the regular expression in an option of bib2gls, or raise `Problems` if Python cannot read it."""
    # LaTeX expands the options on their way to bib2gls, so authors protect each backslash.
    pattern = EXPANSION_GUARD.sub("", pattern_source.collapsed_text)
    try:
        return re.compile(pattern, re.ASCII)  # bib2gls uses Java, where \w and \d match only ASCII.
    except re.error as error:
        message = f"these entries are left out, since the pattern {pattern} cannot be read ({error.msg})"
        raise Problems.at(pattern_source.place, f"{message}; write one that Python's re knows too") from None


def _fields_and_patterns(conditions: Source) -> Iterator[tuple[str, Source]]:
    """Yield the field and the pattern of each item in a list such as `category=a.*, {id=b}`."""
    for item in conditions.split(","):
        if item.text_without_comments.startswith("{"):
            without_braces = item.text_without_comments[1:-1]
            item = Source(without_braces, item.place)
        yield from options(item).items()
