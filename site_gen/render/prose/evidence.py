"""Ties prose to runs: the check behind each claim, and the value behind each `{{ demo.variable }}`."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from site_gen.problems import Problem, suggestion
from site_gen.read.model import Claim, Dictionary, Entry
from site_gen.read.prose.parsed import Excerpt, InlineReference, Prose
from site_gen.read.prose.references import bad_tex
from site_gen.read.prose.syntax import VALUE
from site_gen.render.prose import quoting
from site_gen.run.checks import Check
from site_gen.run.result import Quotable, Result

PENDING = "…"  # A preview shows this for a value whose demo is still running.
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U0003ffff"
)
MARK = "ʰ"  # This letter stands in for each combining mark, which `\w` does not match.
LETTER = rf"[^\W{UNSPACED}]"
WORD = re.compile(
    rf"""
    [非不无無未]?[{UNSPACED}]{MARK}*  # One character counts as a word, with a prefix that means "non-".
    | (?:(?<!{LETTER})(?<![)\]])[-−+]?\.?(?=\d)|(?<!\S)[-−](?={LETTER}))?  # A sign belongs to what follows.
      {LETTER}+ (?:(?:[-‐‑'’]|(?<=\d)[.,/](?=\d)|(?<=\d[eE])\+){LETTER}+)*  # non-convex, isn't, 0.55, 1e+9
    | [<>=!~]=
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Support:
    """A check that can support a claim, with the demo and the index of the block that printed it."""

    demo: str
    block: int
    check: Check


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


def has_whole_words(name: str, words: str) -> bool:
    """Return whether `words` occurs in a check's name without cutting a word or a number in two."""
    if words not in name:
        return False
    letters = "".join(MARK if unicodedata.category(char).startswith("M") else char for char in name)
    inside = {index for word in WORD.finditer(letters) for index in range(word.start() + 1, word.end())}
    starts = (start for start in range(len(name)) if name.startswith(words, start))
    return any(inside.isdisjoint((start, start + len(words))) for start in starts)


class Evidence:
    """The results of the demos that finished, in which claims find their checks and prose its values."""

    def __init__(self, dictionary: Dictionary, results: Mapping[str, Result]) -> None:
        self.dictionary = dictionary
        self.results = {name: result for name, result in results.items() if result.failure is None}

    def problems(self) -> Iterator[Problem]:
        """Yield a problem for each claim without exactly one check, and each value that cannot be quoted.

        Whatever depends on a demo that did not finish is skipped, since that demo has its own report.
        """
        for entry in self.dictionary.entries.values():
            for claim in entry.claims if entry.claims and self.has_run(entry) else ():
                if message := self._claim_error(entry, claim):
                    yield Problem(claim.check.place, message)
        for prose in self.dictionary.texts("value") if self.results else ():
            if "{{" in prose.text and self.dictionary.language_of(prose) is self.dictionary:
                yield from self._value_problems(prose)

    @cached_property
    def quoted_forms(self) -> dict[str, dict[str, list[str]]]:
        """The formats in which the texts quote each variable, keyed by demo and then by variable."""
        forms: dict[str, dict[str, list[str]]] = {}
        for prose in self.dictionary.texts("value"):
            for _, value in quotations(prose) if "{{" in prose.text else ():
                forms.setdefault(value["demo"], {}).setdefault(value["variable"], []).append(form_of(value))
        return forms

    def has_run(self, entry: Entry) -> bool:
        """Return whether all of an entry's demos have finished."""
        return all(name in self.results for name in entry.demos)

    def _value_problems(self, prose: Prose) -> list[Problem]:
        used = list(quotations(prose))
        known = [(reference, value) for reference, value in used if value["demo"] in self.results]
        errors = [(reference, self._value_error(value)) for reference, value in known]
        problems = [Problem(prose.place_of(reference), message) for reference, message in errors if message]
        if used and known == used and not problems:  # A value can break the formula around it.
            return list(bad_tex(prose, self.dictionary.typesetter, self.in_tex))
        return problems

    def support(self, entry: Entry, claim: Claim) -> Support:
        """Return the one check that a valid claim refers to."""
        [only] = self._matches(entry, claim)
        return only

    def inline_supports(self, entry: Entry) -> dict[int, Support]:
        """Return the check of each claim inside an entry's text, keyed by the `id()` of the claim's token."""
        return {
            id(claim.text.claim.token): self.support(entry, claim)
            for claim in entry.claims
            if isinstance(claim.text, Excerpt) and self.has_run(entry)
        }

    def passed_checks(self, entry: Entry) -> list[Support]:
        """Return the checks that an entry's demos passed, each name once, or [] until all have finished."""
        checks = self._checks(entry) if self.has_run(entry) else ()
        return list({(each.demo, each.check.name): each for each in checks if each.check.passed}.values())

    def source_of(self, typed: str) -> ValueSource | None:
        """Return where a `{{ demo.variable }}` was computed, or None if its demo has not finished."""
        [(demo, variable, _)] = VALUE.findall(typed)
        result = self.results.get(demo)
        return ValueSource(demo, result.values[variable].block, variable) if result else None

    def in_text(self, text: str, escape: Callable[[str], str] = str) -> str:
        """Return text with each `{{ demo.variable }}` replaced by its formatted and escaped value."""

        def written(quotation: re.Match[str]) -> str:
            value = self._value(quotation)
            return PENDING if value is None else escape(quoting.in_text(value, form_of(quotation)))

        return VALUE.sub(written, text)

    def in_tex(self, tex: str, wrappers: Mapping[int, str] = {}) -> str:
        """Return TeX with each `{{ demo.variable }}` replaced by its value as TeX.

        `wrappers` has a %-format to put around a value, keyed by the value's offset in `tex`.
        """

        def written(quotation: re.Match[str]) -> str:
            value, before, after = self._value(quotation), tex[: quotation.start()], tex[quotation.end() :]
            shown = r"{\dots}" if value is None else quoting.in_tex(value, form_of(quotation), before, after)
            return wrappers.get(quotation.start(), "%s") % shown

        return VALUE.sub(written, tex) if "{{" in tex else tex

    def _value(self, quotation: re.Match[str]) -> Quotable | None:
        result = self.results.get(quotation["demo"])
        return result.values[quotation["variable"]].value if result else None

    def _value_error(self, quotation: re.Match[str]) -> str | None:
        """Return the message that says why a value cannot be quoted, or None if it can."""
        demo, variable = quotation["demo"], quotation["variable"]
        values = self.results[demo].values
        if variable not in values:
            advice = "assign one number, and not an array or a list, to a variable at the script's top level"
            fix = suggestion(variable, values if variable.isidentifier() else (), advice)
            return f"the demo {demo} ends with no number or short string called '{variable}'{fix}"
        message = quoting.format_error(values[variable].value, form_of(quotation))
        return message and f"{demo}.{variable}: {message}"

    def _checks(self, entry: Entry) -> Iterator[Support]:
        for name in entry.demos:
            for index, block in enumerate(self.results[name].blocks):
                yield from (Support(name, index, check) for check in block.checks)

    def _matches(self, entry: Entry, claim: Claim) -> list[Support]:
        """Return the checks of an entry's demos whose names contain the claim's words."""
        words = " ".join(claim.check.split())
        return [support for support in self._checks(entry) if has_whole_words(support.check.name, words)]

    def _claim_error(self, entry: Entry, claim: Claim) -> str | None:
        """Return an error message unless a claim matches exactly one check."""
        matches = self._matches(entry, claim)
        if len(matches) == 1:
            return None
        checks = matches or sorted(self._checks(entry), key=lambda each: claim.check not in each.check.name)
        listed = "".join(f"\n[ok] {support.check.name}" for support in checks[:20])
        if matches:
            return (
                f"'{claim.check}' is part of {len(matches)} checks; quote more of one, or rename one:{listed}"
            )
        advice = (
            f"quote whole words of one of these:{listed}"
            if listed
            else "print '[ok] name', with ok in lower case"
        )
        return f"no check of this entry's demos has the words '{claim.check}' in its name; {advice}"
