"""Ties prose to runs: the check behind each claim, and the value behind each `{{ demo.variable }}`."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from site_gen import addresses
from site_gen.items import variable_of
from site_gen.problems import Problem, suggestion
from site_gen.read.model import Claim, Dictionary, Entry
from site_gen.read.prose.captions import is_table
from site_gen.read.prose.parsed import Excerpt, InlineReference, Prose
from site_gen.read.prose.references import tex_problems
from site_gen.read.prose.syntax import VALUE
from site_gen.render.prose import quoting
from site_gen.render.prose.cited_words import is_cited, with_negation
from site_gen.render.results.artifacts import Artifact
from site_gen.render.results.slots import Quotation
from site_gen.run.checks import Check
from site_gen.run.result import Quotable, Result

PENDING = "…"  # A preview shows this for a value whose demo is still running.
# In right-to-left text, a value stands between these characters, or else -3.5 would read 3.5-.
ISOLATED = "\N{FIRST STRONG ISOLATE}{}\N{POP DIRECTIONAL ISOLATE}"


@dataclass(frozen=True)
class Support:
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


def quotations(prose: Prose) -> Iterator[tuple[InlineReference, re.Match[str]]]:
    """Yield each `{{ demo.variable }}`, with the value or formula that holds it."""
    for reference in prose.inline_references:
        if reference.token.type in ("value", "math"):
            yield from ((reference, value) for value in VALUE.finditer(reference.token.markup))


def form_of(quotation: re.Match[str]) -> str:
    """Return the format specification of a `{{ demo.variable }}`, or an empty string."""
    return (quotation["format"] or "").strip()


def quotation_for(value: re.Match[str], is_in_formula: bool) -> Quotation:
    """Return how a `{{ demo.variable }}` quotes its value. One in a formula has to be matched in its TeX."""
    tex_around = value.string[: value.start()], value.string[value.end() :]
    return Quotation(value["variable"], form_of(value), tex_around if is_in_formula else None)


class Evidence:
    """The results of the demos that finished, in which claims find their checks and prose its values."""

    def __init__(self, dictionary: Dictionary, results: Mapping[str, Result], is_right_to_left: bool) -> None:
        self.dictionary = dictionary
        self.results = {name: result for name, result in results.items() if result.failure is None}
        self.is_right_to_left = is_right_to_left

    def problems(self) -> Iterator[Problem]:
        """Yield a problem for each claim without exactly one check, and each value that cannot be quoted.

        Whatever depends on a demo that did not finish is skipped, since that demo has its own report.
        """
        for entry in self.dictionary.entries.values():
            if not entry.claims or not self.has_run(entry):
                continue
            for claim in entry.claims:
                if message := self._claim_error(entry, claim):
                    yield Problem(claim.check.place, message)
        if not self.results:
            return
        for prose in self.dictionary.texts("value"):
            if "{{" in prose.text and self.dictionary.language_of(prose) is self.dictionary:
                yield from self._value_problems(prose)

    def quotations_of(self, demo: str) -> list[Quotation]:
        """Return each way in which the texts quote a variable of a demo."""
        return list(self._quotations.get(demo, ()))

    def tables_of(self, demo: str) -> list[str]:
        """Return the paths of a demo's CSV files that the texts show as tables."""
        folder, *_ = addresses.folders_of(demo)
        return [address.removeprefix(folder) for address in self._tables if address.startswith(folder)]

    @cached_property
    def _tables(self) -> list[str]:
        """The addresses of the CSV files that the texts show as tables."""
        found: set[str] = set()
        for prose in self.dictionary.texts("image"):
            images = (image.token for image in prose.find("image"))
            found.update(addresses.resolved(str(image.attrs["src"])) for image in images if is_table(image))
        return sorted(found)

    def file_at(self, address: str) -> Artifact | None:
        """Return the file that a finished demo has written or read, given its address."""
        name = addresses.demo_owning(address)
        if name not in self.results:
            return None
        folder, *_ = addresses.folders_of(name)
        path = address.removeprefix(folder)
        files = dict(self.dictionary.demos[name].inputs)
        for block in self.results[name].blocks:
            files.update(block.files)
        return Artifact(path, address, files[path]) if path in files else None

    @cached_property
    def _quotations(self) -> dict[str, dict[Quotation, None]]:
        """The ways in which the texts quote each demo's variables, each once and in order of first use."""
        by_demo: dict[str, dict[Quotation, None]] = {}
        for prose in self.dictionary.texts("value"):
            for reference in prose.inline_references:
                token = reference.token
                if token.type not in ("math", "value"):
                    continue
                is_in_formula = token.type == "math"
                typed = token.content if is_in_formula else token.markup
                for value in VALUE.finditer(typed):
                    of_demo = by_demo.setdefault(value["demo"], {})
                    of_demo[quotation_for(value, is_in_formula)] = None
        return by_demo

    def has_run(self, entry: Entry) -> bool:
        """Return whether all of an entry's demos have finished."""
        return all(name in self.results for name in entry.demos)

    def _value_problems(self, prose: Prose) -> list[Problem]:
        """Return a problem for each value that a text cannot quote, or else for each formula they break."""
        quoted = list(quotations(prose))
        problems = []
        has_all_results = True
        for reference, value in quoted:
            if value["demo"] not in self.results:
                has_all_results = False
            elif message := self._value_error(value):
                problems.append(Problem(prose.place_of(reference), message))
        if problems:
            return problems
        if not quoted or not has_all_results:
            return []
        return list(tex_problems(prose, self.dictionary.typesetter, self.in_tex))

    def support(self, entry: Entry, claim: Claim) -> Support:
        """Return the one check that a valid claim refers to."""
        [only] = self._matches(entry, claim)
        return replace(only, cited_words=claim.cited_words)

    def inline_supports(self, entry: Entry) -> dict[int, Support]:
        """Return the check of each claim inside an entry's text, keyed by the `id()` of the claim's token."""
        supports = {}
        for claim in entry.claims:
            if isinstance(claim.text, Excerpt) and self.has_run(entry):
                supports[id(claim.text.claim.token)] = self.support(entry, claim)
        return supports

    def passed_checks(self, entry: Entry) -> list[Support]:
        """Return the checks that an entry without claims lists, each name once, or [] while a demo runs."""
        if not self.has_run(entry):
            return []
        by_name = {}
        for support in self._checks(entry):
            is_hidden = bool(self.results[support.demo].blocks[support.block].hidden_checks)
            if support.check.passed and not is_hidden:
                by_name[support.demo, support.check.name] = support
        return list(by_name.values())

    def claims_on(self, demo: str) -> Iterator[tuple[Claim, Support]]:
        """Yield each claim that cites one check of a demo, with that check."""
        for key in self.dictionary.demos[demo].entries:
            entry = self.dictionary.entries.get(key)
            if not entry or not self.has_run(entry):
                continue
            for claim in entry.claims:
                matches = self._matches(entry, claim)
                if len(matches) == 1 and matches[0].demo == demo:
                    yield claim, matches[0]

    def named_checks(self, demo: str) -> list[Check]:
        """Return the checks of a demo that a claim cites, or that an entry without claims lists."""
        checks = [support.check for _, support in self.claims_on(demo)]
        for key in self.dictionary.demos[demo].entries:
            entry = self.dictionary.entries.get(key)
            if entry and not entry.claims:
                checks += [support.check for support in self.passed_checks(entry) if support.demo == demo]
        return list(dict.fromkeys(checks))

    def shown_checks(self, demo: str) -> list[Check]:
        """Return the checks of a demo that the site shows: a hidden one only if a claim cites it."""
        cited = {support.check for _, support in self.claims_on(demo)}
        checks: list[Check] = []
        for block in self.results[demo].blocks:
            checks += block.checks
            checks += [check for check in block.hidden_checks if check in cited]
        return checks

    def source_of(self, typed: str) -> ValueSource | None:
        """Return where a `{{ demo.variable }}` was computed, or None if its demo has not finished."""
        [(demo, variable, _)] = VALUE.findall(typed)
        result = self.results.get(demo)
        return ValueSource(demo, result.values[variable].block, variable) if result else None

    def in_text(self, text: str, escape: Callable[[str], str] = str, isolates: bool = True) -> str:
        """Return text with each `{{ demo.variable }}` replaced by its formatted and escaped value.

        Pass `isolates=False` if an HTML element around the value keeps its direction.
        """

        def formatted(quotation: re.Match[str]) -> str:
            value = self._value(quotation)
            if value is None:
                return PENDING
            words = escape(quoting.in_text(value, form_of(quotation)))
            return ISOLATED.format(words) if isolates and self.is_right_to_left else words

        return VALUE.sub(formatted, text)

    def in_tex(self, tex: str, wrappers: Mapping[int, str] = {}) -> str:
        """Return TeX with each `{{ demo.variable }}` replaced by its value as TeX.

        `wrappers` has a %-format to put around a value, keyed by the value's offset in `tex`.
        """

        def as_tex(quotation: re.Match[str]) -> str:
            value = self._value(quotation)
            wrapper = wrappers.get(quotation.start(), "%s")
            if value is None:
                return wrapper % r"{\dots}"
            before, after = tex[: quotation.start()], tex[quotation.end() :]
            return wrapper % quoting.in_tex(value, form_of(quotation), before, after)

        return VALUE.sub(as_tex, tex) if "{{" in tex else tex

    def _value(self, quotation: re.Match[str]) -> Quotable | None:
        result = self.results.get(quotation["demo"])
        return result.values[quotation["variable"]].value if result else None

    def _value_error(self, quotation: re.Match[str]) -> str | None:
        """Return the message that says why a value cannot be quoted, or None if it can."""
        demo, variable = quotation["demo"], quotation["variable"]
        values = self.results[demo].values
        if variable not in values and variable_of(variable) != variable:
            advice = "check the name, and that it leads to one number or short string when the demo ends"
            return f"the demo {demo} has no value {variable}; {advice}"
        if variable not in values:
            advice = "assign it at the script's top level, and of an array quote one item, as in w[0]"
            fix = suggestion(variable, values if variable.isidentifier() else (), advice)
            return f"the demo {demo} ends with no number or short string called '{variable}'{fix}"
        message = quoting.format_error(values[variable].value, form_of(quotation))
        if not message:
            return None
        return f"{demo}.{variable}: {message}"

    def _checks(self, entry: Entry) -> Iterator[Support]:
        """Yield all checks of an entry's demos, including the hidden ones."""
        for name in entry.demos:
            for index, block in enumerate(self.results[name].blocks):
                for check in (*block.checks, *block.hidden_checks):
                    yield Support(name, index, check)

    def _matches(self, entry: Entry, claim: Claim) -> list[Support]:
        """Return the checks of an entry's demos whose names contain the claim's words."""
        return [support for support in self._checks(entry) if is_cited(support.check.name, claim.cited_words)]

    def _claim_error(self, entry: Entry, claim: Claim) -> str | None:
        """Return an error message unless a claim matches exactly one check."""
        matches = self._matches(entry, claim)
        if len(matches) == 1:
            return None
        if matches:
            advice = f"quote more of one, or rename one:{self._listed(matches)}"
            return f"'{claim.check}' is part of {len(matches)} checks; {advice}"
        checks = list(self._checks(entry))
        for support in checks:
            negated = with_negation(support.check.name, claim.cited_words)
            if negated:
                advice = f"if the claim says that too, write '{negated}' as its check"
                return f"the check says '{negated}', which is the opposite of '{claim.check}'; {advice}"
        # The checks whose names have the words, if only as part of a longer word, are listed first.
        checks.sort(key=lambda support: claim.check not in support.check.name)
        if checks:
            advice = f"quote whole words of one of these:{self._listed(checks)}"
        else:
            advice = "print '[ok] name', with ok in lower case"
        return f"no check of this entry's demos has the words '{claim.check}' in its name; {advice}"

    def _listed(self, supports: list[Support]) -> str:
        """Return the first checks as lines of a message. `diff` shows it, so hidden ones have no name."""
        lines = []
        for support in supports[:20]:
            is_hidden = bool(self.results[support.demo].blocks[support.block].hidden_checks)
            name = "(a check in a block whose output is removed)" if is_hidden else support.check.name
            lines.append(f"\n[ok] {name}")
        return "".join(lines)
