r"""The terms in a .bib file for bib2gls, as the options of `\GlsXtrLoadResources` select and label them."""

import re
from collections.abc import Iterator, Mapping

from site_gen.latex.scan.source import ABSENT, Source, options
from site_gen.latex.scan.terms import FORMS, LINK_FIELDS, SHORTCUTS, GlossaryTerm
from site_gen.problems import Problems

# The glossary that bib2gls puts these types of records into, unless it is given another.
RECORD_TYPES = {"abbreviation": r"\glsxtrabbrvtype", "acronym": r"\acronymtype"}
# bib2gls puts the prefix before the label in these commands.
PREFIXED = {
    *(name for name in FORMS if not name.lower().startswith(("glsentry", "glsfmt"))),
    *SHORTCUTS,
    *("glslink", "glsdisp", "glshyperlink", "glsadd"),
}
COMMAND_WITH_LABEL = re.compile(
    r"(?P<head>\\(?P<command>[a-zA-Z]+)[*+]?\s*(?:\[[^\]]*\]\s*)?\{)(?P<label>[^{}\\]+)(?=\})"
)
# A list of labels may start with a word in brackets, as in see=[compare]{a, b}.
LABEL_IN_LIST = re.compile(r"\[[^\]]*\]|(?P<label>[^\s,{}][^,{}]*)")
EXTERNAL_LABEL = re.compile(r"ext(?P<number>\d+)\.(?P<label>.*)")


class Resource:
    """The options with which a book loads some .bib files."""

    def __init__(self, chosen: Mapping[str, Source]) -> None:
        """Raise `Problems` if a pattern of `match` or `not-match` cannot be read."""
        self._chosen = chosen
        self._prefix = self._option("label-prefix").word
        self._field_aliases = options(self._option("field-aliases"))
        self._type_aliases = options(self._option("entry-type-aliases"))
        self._patterns: dict[str, list[re.Pattern[str]]] = {}
        self._is_negated = False
        for name, value in chosen.items():
            if name in ("match", "not-match"):
                self._patterns = _patterns_by_field(value)
                self._is_negated = name == "not-match"

    def term(
        self, record_type: str, key: str, typed: Mapping[str, str], source: Source
    ) -> GlossaryTerm | None:
        """Return the term for a record with the fields `typed`, or None if the options leave it out."""
        label = self._prefix + key
        record_type = _aliased(record_type, self._type_aliases)
        values = {_aliased(name.lower(), self._field_aliases): value for name, value in typed.items()}
        if not self._selects({**values, "id": label, "entrytype": record_type}):
            return None
        glossary = self._option("type").word or RECORD_TYPES.get(record_type, "")
        fields = {"type": source.rewritten(glossary)}
        for name, value in values.items():
            fields[name] = source.rewritten(self._with_full_labels(name, value))
        return GlossaryTerm(label, fields, source)

    def _option(self, name: str) -> Source:
        return self._chosen.get(name, ABSENT)

    def _selects(self, values: Mapping[str, str]) -> bool:
        """Return whether a record passes `match` or `not-match`. A missing field counts as empty."""
        if not self._patterns or self._option("match-action").word == "add":
            return True
        field_matches = []
        for name, alternatives in self._patterns.items():
            value = values.get(name, "")
            field_matches.append(any(pattern.fullmatch(value) for pattern in alternatives))
        combine = any if self._option("match-op").word == "or" else all
        matches = combine(field_matches)
        return not matches if self._is_negated else matches

    def _with_full_labels(self, field: str, value: str) -> str:
        """Return a field's value with a prefix before each label that it refers to."""

        def in_list(found: re.Match[str]) -> str:
            return self._full_label(found["label"]) if found["label"] else found[0]

        def in_command(found: re.Match[str]) -> str:
            if found["command"] not in PREFIXED:
                return found[0]
            return found["head"] + self._full_label(found["label"])

        if field in LINK_FIELDS:
            return LABEL_IN_LIST.sub(in_list, value)
        return COMMAND_WITH_LABEL.sub(in_command, value)

    def _full_label(self, label: str) -> str:
        """Return the label that a reference means. `ext1.a` takes the first of the `ext-prefixes`."""
        if label.startswith(("dual.", "tertiary.")):
            return label
        external = EXTERNAL_LABEL.fullmatch(label)
        if not external:
            return self._prefix + label
        prefixes = dict(enumerate(self._option("ext-prefixes").split(","), 1))
        prefix = prefixes.get(int(external["number"]), ABSENT)
        return prefix.word.strip("{}") + external["label"]


def _aliased(name: str, aliases: Mapping[str, Source]) -> str:
    """Return the name that a field or a type of record is read as."""
    return aliases[name].word if name in aliases else name


def _patterns_by_field(conditions: Source) -> dict[str, list[re.Pattern[str]]]:
    """Return the patterns of a list such as `category=a.*, category=b, id=c`, keyed by field."""
    patterns: dict[str, list[re.Pattern[str]]] = {}
    for name, typed in _conditions(conditions):
        # LaTeX expands the options on their way to bib2gls, so authors protect each backslash.
        pattern = re.sub(r"\\(?:string|protect)(?![a-zA-Z])\s*", "", typed.word)
        try:
            compiled = re.compile(pattern, re.ASCII)
        except re.error as error:
            message = f"these entries are left out, since the pattern {pattern} cannot be read ({error.msg})"
            raise Problems.at(typed.place, f"{message}; write one that Python's re knows too") from None
        patterns.setdefault(name, []).append(compiled)
    return patterns


def _conditions(conditions: Source) -> Iterator[tuple[str, Source]]:
    """Yield the field and the pattern of each item in a list. An item may stand in braces."""
    for item in conditions.split(","):
        if item.tex.startswith("{"):
            item = item.rewritten(item.tex[1:-1])
        yield from options(item).items()
