"""Ties prose to runs: the check behind each claim, and the value behind each `{{ demo.variable }}`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from site_gen.problems import Problem, suggestion
from site_gen.read.model import Claim, Dictionary, Entry
from site_gen.read.prose import Prose
from site_gen.read.references import bad_tex
from site_gen.read.syntax import VALUE
from site_gen.run.job import Result

TEX_ESCAPES = {ord(char): f"\\{char}" for char in "%&#_$"} | {ord(","): "{,}"}


@dataclass(frozen=True)
class Support:
    demo: str
    block: int
    check: str


class Evidence:
    def __init__(self, dictionary: Dictionary, results: Mapping[str, Result]) -> None:
        self.dictionary = dictionary
        self.results = {name: result for name, result in results.items() if result.failure is None}

    def problems(self) -> Iterator[Problem]:
        """What rests on a demo that did not finish is passed over: that demo has its own report."""
        for entry in self.dictionary.entries.values():
            for claim in entry.claims if self.results.keys() >= set(entry.demos) else ():
                if fault := self._claim_fault(entry, claim):
                    yield Problem(claim.check.place, fault)
        for prose in self.dictionary.texts():
            yield from self._value_problems(prose)

    def _value_problems(self, prose: Prose) -> list[Problem]:
        marks = [mark for mark in prose.marks if mark.token.type in ("value", "math")]
        used = [(mark, value) for mark in marks for value in VALUE.finditer(mark.token.markup)]
        known = [(mark, value) for mark, value in used if value["demo"] in self.results]
        faults = [(mark, self._value_fault(value)) for mark, value in known]
        problems = [Problem(prose.place_of(mark), fault) for mark, fault in faults if fault]
        if used and known == used and not problems:  # a value can break the formula around it
            return list(bad_tex(prose, self.dictionary.typesetter, self.in_tex))
        return problems

    def support(self, entry: Entry, claim: Claim) -> Support:
        [only] = self._matches(entry, claim)
        return only

    def in_text(self, text: str) -> str:
        return VALUE.sub(self._formatted, text)

    def in_tex(self, tex: str) -> str:
        return VALUE.sub(self._as_tex, tex) if "{{" in tex else tex

    def _as_tex(self, value: re.Match[str]) -> str:
        text = self._formatted(value)
        if isinstance(self.results[value["demo"]].values[value["variable"]], str | bool):
            return r"\text{" + re.sub(r"[\\{}^~]", " ", text).translate(TEX_ESCAPES) + "}"
        return "{" + re.sub(r"[eE]\+?(-?)0*(\d+)$", r"\\times 10^{\1\2}", text.translate(TEX_ESCAPES)) + "}"

    def _formatted(self, value: re.Match[str]) -> str:
        return format(self.results[value["demo"]].values[value["variable"]], (value["format"] or "").strip())

    def _value_fault(self, value: re.Match[str]) -> str | None:
        demo, variable, form = value.groups()
        values = self.results[demo].values
        if variable not in values:
            advice = "assign it to a variable at the top level of the script"
            fix = suggestion(variable, values if variable.isidentifier() else (), advice)
            return f"the demo {demo} ends with no number or short string called '{variable}'{fix}"
        try:
            if re.search(r"\d{4}", form or ""):
                raise ValueError
            self._formatted(value)
        except (ValueError, OverflowError):
            return f"the format '{form}' does not fit {values[variable]!r}; try one such as .3f or .1%"
        return None

    def _checks(self, entry: Entry) -> Iterator[Support]:
        for name in entry.demos:
            for index, block in enumerate(self.results[name].blocks):
                yield from (Support(name, index, check.name) for check in block.checks)

    def _matches(self, entry: Entry, claim: Claim) -> list[Support]:
        words = " ".join(claim.check.split())
        return [support for support in self._checks(entry) if words in support.check]

    def _claim_fault(self, entry: Entry, claim: Claim) -> str | None:
        matches = self._matches(entry, claim)
        if len(matches) == 1:
            return None
        listed = "".join(f"\n[ok] {support.check}" for support in (matches or list(self._checks(entry)))[:20])
        if matches:
            return (
                f"'{claim.check}' is part of {len(matches)} checks; quote more of one, or rename one:{listed}"
            )
        advice = f"quote part of one of these:{listed}" if listed else "print a line '[ok] name' in the demo"
        return f"no check of this entry's demos has '{claim.check}' in its name; {advice}"
