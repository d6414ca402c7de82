"""Ties prose to runs: the check behind each claim, and the value behind each `{{ demo.variable }}`."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from markdown_it.token import Token

from site_gen import addresses
from site_gen.items import variable_of
from site_gen.problems import Problem, suggestion
from site_gen.read.model import Claim, Dictionary, Entry
from site_gen.read.prose.captions import image_address, is_table
from site_gen.read.prose.parsed import Excerpt, InlineReference, Prose
from site_gen.read.prose.references import tex_problems
from site_gen.read.prose.syntax import VALUE
from site_gen.render.prose import quoting
from site_gen.render.prose.cited_words import is_cited, with_negation
from site_gen.render.results.artifacts import Artifact
from site_gen.render.results.slots import Quotation
from site_gen.run.checks import Check
from site_gen.run.result import Quotable, Result

PENDING_VALUE = "…"  # A preview shows this for a value whose demo is still running.
PENDING_VALUE_AS_TEX = r"{\dots}"
# In right-to-left text, a value stands between these characters, or else -3.5 would read 3.5-.
ISOLATED_VALUE = "\N{FIRST STRONG ISOLATE}{}\N{POP DIRECTIONAL ISOLATE}"
MAX_CHECKS_IN_MESSAGE = 20


@dataclass(frozen=True)
class LocatedCheck:
    """A check that can support a claim, with the demo and the index of the block that printed it."""

    demo: str
    block: int
    check: Check
    cited_words: str = field(default="", compare=False)  # A claim finds the check by these words.


@dataclass(frozen=True)
class ValueSource:
    """Where a quoted value was computed."""

    demo: str
    block: int
    variable: str


def value_matches_in(prose: Prose) -> Iterator[tuple[InlineReference, re.Match[str]]]:
    """Yield a pair for each `{{ demo.variable }}` in a text: the reference that holds it, and its match."""
    for reference in prose.inline_references:
        if reference.token.type in ("value", "math"):
            for value_match in VALUE.finditer(reference.token.markup):
                yield reference, value_match


def format_spec_of(value_match: re.Match[str]) -> str:
    """Return the ".2f" of a match of `{{ gd.loss:.2f }}`, or an empty string if it has no format."""
    format_spec = value_match["format"] or ""
    return format_spec.strip()


def _files_folder(demo: str) -> str:
    """Return the address of the folder with a demo's inputs and outputs, such as `terms/gd-files/`."""
    return addresses.folders_of(demo)[0]


def quotation_for(value_match: re.Match[str], is_in_formula: bool) -> Quotation:
    """Return the `Quotation` for a match of `{{ demo.variable }}`.

    For a value in a formula, the pattern must have been matched against that formula's TeX.
    """
    tex_around = None
    if is_in_formula:
        tex = value_match.string
        tex_around = (tex[: value_match.start()], tex[value_match.end() :])
    return Quotation(value_match["variable"], format_spec_of(value_match), tex_around)


def _quotations_in(token: Token) -> Iterator[tuple[str, Quotation]]:
    """Yield the demo's name and the `Quotation` for each `{{ demo.variable }}` in a value or a formula."""
    if token.type == "value":
        for value_match in VALUE.finditer(token.markup):
            yield value_match["demo"], quotation_for(value_match, is_in_formula=False)
    elif token.type == "math":
        tex = token.content
        for value_match in VALUE.finditer(tex):
            yield value_match["demo"], quotation_for(value_match, is_in_formula=True)


class Evidence:
    """The results of the demos that finished, in which claims find their checks and prose its values."""

    def __init__(self, dictionary: Dictionary, results: Mapping[str, Result], is_right_to_left: bool) -> None:
        """Keep only the results of the demos that finished without a failure."""
        self.dictionary = dictionary
        self.results = {name: result for name, result in results.items() if result.failure is None}
        self.is_right_to_left = is_right_to_left

    def problems(self) -> Iterator[Problem]:
        """Yield a problem for each claim without exactly one check, and each value that cannot be quoted.

        Whatever depends on a demo that did not finish is skipped, since that demo has its own report.
        """
        yield from self._claim_problems()
        if self.results:  # Values can be checked only against a finished demo.
            for prose in self._own_texts_with_values():
                yield from self._value_problems(prose)

    def _claim_problems(self) -> Iterator[Problem]:
        """Yield a problem for each claim without exactly one check, in the entries whose demos finished."""
        for entry in self.dictionary.entries.values():
            if entry.claims and self.has_run(entry):
                for claim in entry.claims:
                    if message := self._claim_error(entry, claim):
                        yield Problem(claim.check.place, message)

    def _own_texts_with_values(self) -> Iterator[Prose]:
        """Yield the texts that may quote a value, except those that a translation takes from the original."""
        for prose in self.dictionary.texts(with_reference="value"):
            if "{{" in prose.text and self.dictionary.dictionary_of(prose) is self.dictionary:
                yield prose

    def quotations_of(self, demo: str) -> list[Quotation]:
        """Return each way in which the texts quote a variable of a demo."""
        return list(self._quotations_by_demo.get(demo, ()))

    def tables_of(self, demo: str) -> list[str]:
        """Return the CSV files that the texts show as tables, as paths in a demo's folder of files."""
        files_folder = _files_folder(demo)
        paths = []
        for address in self._table_addresses:
            if address.startswith(files_folder):
                paths.append(address.removeprefix(files_folder))
        return paths

    @cached_property
    def _table_addresses(self) -> list[str]:
        """The addresses of the CSV files that the texts show as tables."""
        table_addresses = set()
        for prose in self.dictionary.texts(with_reference="image"):
            for image in prose.find("image"):
                if is_table(image.token):
                    table_addresses.add(image_address(image.token))
        return sorted(table_addresses)

    def file_at(self, address: str) -> Artifact | None:
        """Return the file at an address if a finished demo has written or read it, or else None."""
        demo = addresses.demo_owning(address)
        if demo not in self.results:
            return None

        # A file that a block writes replaces an input, or an earlier block's file, of the same path.
        content_by_path = dict(self.dictionary.demos[demo].inputs)
        for block in self.results[demo].blocks:
            content_by_path.update(block.files)

        path = address.removeprefix(_files_folder(demo))
        if path not in content_by_path:
            return None
        return Artifact(path, address, content_by_path[path])

    @cached_property
    def _quotations_by_demo(self) -> dict[str, dict[Quotation, None]]:
        """The ways in which the texts quote each demo's variables. Each inner dict is an ordered set."""
        by_demo: dict[str, dict[Quotation, None]] = {}
        for prose in self.dictionary.texts(with_reference="value"):
            for reference in prose.inline_references:
                for demo, quotation in _quotations_in(reference.token):
                    demo_quotations = by_demo.setdefault(demo, {})
                    demo_quotations[quotation] = None
        return by_demo

    def has_run(self, entry: Entry) -> bool:
        """Return whether all of an entry's demos have finished."""
        return all(name in self.results for name in entry.demos)

    def _value_problems(self, prose: Prose) -> list[Problem]:
        """Return a problem for each value that a text cannot quote.

        If all can be quoted, return one for each formula that cannot be typeset with its values.
        """
        problems = []
        quoted_demos = set()
        for reference, value_match in value_matches_in(prose):
            demo = value_match["demo"]
            quoted_demos.add(demo)
            if demo in self.results and (message := self._quoting_error(value_match)):
                problems.append(Problem(prose.place_of(reference), message))
        if problems:
            return problems

        # The formulas can be typeset with their values only when all the quoted demos have finished.
        if quoted_demos and quoted_demos.issubset(self.results):
            return list(tex_problems(prose, self.dictionary.typesetter, self.fill_values_in_tex))
        return []

    def check_cited_by(self, entry: Entry, claim: Claim) -> LocatedCheck:
        """Return the one check that a valid claim refers to."""
        [located] = self._matching_checks(entry, claim)
        return replace(located, cited_words=claim.cited_words)

    def checks_of_inline_claims(self, entry: Entry) -> dict[int, LocatedCheck]:
        """Return the check of each claim inside an entry's text, keyed by the `id()` of the claim's token."""
        check_by_token_id = {}
        for claim in entry.claims:
            # Only a claim inside a text has an `Excerpt` as its statement, which refers back to the markup.
            if isinstance(claim.text, Excerpt) and self.has_run(entry):
                reference_in_text = claim.text.claim
                check_by_token_id[id(reference_in_text.token)] = self.check_cited_by(entry, claim)
        return check_by_token_id

    def passed_checks(self, entry: Entry) -> list[LocatedCheck]:
        """Return the visible checks that an entry's demos passed, or [] until all of them have finished.

        An entry without claims lists these. Of a demo's checks that share a name, only the last is returned.
        """
        if not self.has_run(entry):
            return []
        by_demo_and_name = {}
        for located in self._all_checks(entry):
            if located.check.passed and not self._is_hidden(located):
                by_demo_and_name[located.demo, located.check.name] = located
        return list(by_demo_and_name.values())

    def _is_hidden(self, located: LocatedCheck) -> bool:
        """Return whether a check is in a block whose output is removed."""
        block = self.results[located.demo].blocks[located.block]
        return bool(block.hidden_checks)  # Either all checks of a block are hidden, or none is.

    def claims_on(self, demo: str) -> Iterator[tuple[Claim, LocatedCheck]]:
        """Yield each claim that matches exactly one check, with that check, if it belongs to this demo."""
        for key in self.dictionary.demos[demo].entries:
            entry = self.dictionary.entries.get(key)
            if not entry or not self.has_run(entry):
                continue
            for claim in entry.claims:
                matches = self._matching_checks(entry, claim)
                if len(matches) == 1 and matches[0].demo == demo:
                    yield claim, matches[0]

    def named_checks(self, demo: str) -> list[Check]:
        """Return the checks of a demo whose names appear on an entry's page.

        An entry shows the checks that its claims cite. If it has no claims, it lists all that passed.
        """
        located_checks = [located for _claim, located in self.claims_on(demo)]
        for key in self.dictionary.demos[demo].entries:
            entry = self.dictionary.entries.get(key)
            if entry and not entry.claims:
                located_checks += self.passed_checks(entry)

        checks = [located.check for located in located_checks if located.demo == demo]
        return list(dict.fromkeys(checks))  # This drops repetitions and keeps the order.

    def shown_checks(self, demo: str) -> list[Check]:
        """Return the checks of a demo that the site shows: a hidden one only if a claim cites it."""
        cited_checks = {located.check for _claim, located in self.claims_on(demo)}
        checks: list[Check] = []
        for block in self.results[demo].blocks:
            checks += block.checks
            checks += [check for check in block.hidden_checks if check in cited_checks]
        return checks

    def source_of(self, markup: str) -> ValueSource | None:
        """Return where a `{{ demo.variable }}` was computed, or None if its demo has not finished."""
        [value_match] = VALUE.finditer(markup)
        demo, variable = value_match["demo"], value_match["variable"]
        result = self.results.get(demo)
        if not result:
            return None
        return ValueSource(demo, result.values[variable].block, variable)

    def fill_values_in_text(
        self, text: str, escape: Callable[[str], str] = str, isolates_direction: bool = True
    ) -> str:
        """Return text with each `{{ demo.variable }}` replaced by its formatted and escaped value.

        In right-to-left text, -3.5 would read 3.5-, so invisible characters isolate each value's direction.
        Pass `isolates_direction=False` if an HTML element around the value does that already.
        The default for `escape` leaves a value as it is.
        """

        def format_value(value_match: re.Match[str]) -> str:
            value = self._value_of(value_match)
            if value is None:
                return PENDING_VALUE
            value_text = escape(quoting.format_as_text(value, format_spec_of(value_match)))
            if isolates_direction and self.is_right_to_left:
                return ISOLATED_VALUE.format(value_text)
            return value_text

        return VALUE.sub(format_value, text)

    def fill_values_in_tex(self, tex: str, wrappers: Mapping[int, str] = {}) -> str:
        r"""Return TeX with each `{{ demo.variable }}` replaced by its value as TeX.

        With `wrappers={4: r"\mathbf{%s}"}`, the value that starts at offset 4 of `tex` becomes bold.
        """
        if "{{" not in tex:
            return tex

        def format_value(value_match: re.Match[str]) -> str:
            """Return the TeX for one `{{ demo.variable }}`, inside its wrapper if it has one."""
            value = self._value_of(value_match)
            if value is None:
                value_tex = PENDING_VALUE_AS_TEX
            else:
                tex_before = tex[: value_match.start()]
                tex_after = tex[value_match.end() :]
                value_tex = quoting.format_as_tex(value, format_spec_of(value_match), tex_before, tex_after)
            offset = value_match.start()
            if offset not in wrappers:
                return value_tex
            return wrappers[offset] % value_tex  # A wrapper, such as `\mathbf{%s}`, styles the value.

        return VALUE.sub(format_value, tex)

    def _value_of(self, value_match: re.Match[str]) -> Quotable | None:
        """Return the value of a `{{ demo.variable }}`, or None if its demo has not finished."""
        result = self.results.get(value_match["demo"])
        if not result:
            return None
        return result.values[value_match["variable"]].value

    def _quoting_error(self, value_match: re.Match[str]) -> str | None:
        """Return the message that says why a value cannot be quoted, or None if it can."""
        demo, variable = value_match["demo"], value_match["variable"]
        values = self.results[demo].values
        if variable not in values:
            return self._missing_value_message(demo, variable)
        message = quoting.format_error(values[variable].value, format_spec_of(value_match))
        return f"{demo}.{variable}: {message}" if message else None

    def _missing_value_message(self, demo: str, expression: str) -> str:
        """Return the error message for a quoted expression that a demo lacks.

        The expression is an item or attribute (`w[0]`), a plain name (`loss`), or a computation (`a + b`).
        """
        # `variable_of` turns `w[0]` into `w`, and returns a plain name or a computation as it is.
        is_item_or_attribute = variable_of(expression) != expression
        if is_item_or_attribute:
            advice = "check the name, and that it leads to one number or short string when the demo ends"
            return f"the demo {demo} has no value {expression}; {advice}"

        # A similar name is suggested only for a plain name, and not for a computation such as `a + b`.
        names_to_suggest = list(self.results[demo].values) if expression.isidentifier() else []
        advice = "assign it at the script's top level, and of an array quote one item, as in w[0]"
        message = f"the demo {demo} ends with no number or short string called '{expression}'"
        return message + suggestion(expression, names_to_suggest, otherwise=advice)

    def _all_checks(self, entry: Entry) -> Iterator[LocatedCheck]:
        """Yield all checks of an entry's demos, including the hidden ones."""
        for demo in entry.demos:
            for block_index, block in enumerate(self.results[demo].blocks):
                for check in (*block.checks, *block.hidden_checks):
                    yield LocatedCheck(demo, block_index, check)

    def _matching_checks(self, entry: Entry, claim: Claim) -> list[LocatedCheck]:
        """Return the checks of an entry's demos whose names contain the claim's words."""
        return [
            located for located in self._all_checks(entry) if is_cited(located.check.name, claim.cited_words)
        ]

    def _claim_error(self, entry: Entry, claim: Claim) -> str | None:
        """Return the error message for a claim that matches no check or several, or else None."""
        matches = self._matching_checks(entry, claim)
        if not matches:
            return self._no_match_message(entry, claim)
        if len(matches) > 1:
            advice = f"quote more of one, or rename one:{self._format_check_list(matches)}"
            return f"'{claim.check}' is part of {len(matches)} checks; {advice}"
        return None

    def _no_match_message(self, entry: Entry, claim: Claim) -> str:
        """Return the error message for a claim whose words match no check of the entry's demos."""
        typed_words = claim.check  # Unlike `claim.cited_words`, these keep the author's own spacing.
        all_checks = list(self._all_checks(entry))
        for candidate in all_checks:
            # For the cited word "convex", this finds "not convex" in the name "the loss is not convex".
            negated_words = with_negation(candidate.check.name, claim.cited_words)
            if negated_words:
                advice = f"if the claim says that too, write '{negated_words}' as its check"
                return f"the check says '{negated_words}', which is the opposite of '{typed_words}'; {advice}"

        message = f"no check of this entry's demos has the words '{typed_words}' in its name"
        if not all_checks:
            return f"{message}; print '[ok] name', with ok in lower case"

        # The checks whose names have the words exactly as typed, if only in a longer word, are listed first.
        near_matches = [candidate for candidate in all_checks if typed_words in candidate.check.name]
        others = [candidate for candidate in all_checks if typed_words not in candidate.check.name]
        check_list = self._format_check_list(near_matches + others)
        return f"{message}; quote whole words of one of these:{check_list}"

    def _format_check_list(self, located_checks: list[LocatedCheck]) -> str:
        """Return the first checks as lines `[ok] name` for an error message, each after a line break."""
        lines = []
        for located in located_checks[:MAX_CHECKS_IN_MESSAGE]:
            # A hidden check's name is left out, because `site-gen diff` would show it with the error.
            if self._is_hidden(located):
                lines.append("\n[ok] (a check in a block whose output is removed)")
            else:
                lines.append(f"\n[ok] {located.check.name}")
        return "".join(lines)
