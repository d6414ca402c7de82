"""What the audit says about each check, for people and for programs."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass

from site_gen.problems import Problem, counted
from site_gen.read.model import Demo

CAN_FAIL, CANNOT_FAIL, NOT_SHOWN = "can fail", "cannot fail", "not shown"


@dataclass(frozen=True)
class Edit:
    """A mutation as the report shows it: a line number, and the code there before and after."""

    line: int
    before: str
    after: str


@dataclass(frozen=True)
class Verdict:
    """The audit's result for one check. Its `word` is CAN_FAIL, CANNOT_FAIL or NOT_SHOWN."""

    check: str
    line: int | None
    condition: str
    word: str
    change: Edit | None = None  # The mutation that made the check fail.


Verdicts = Mapping[str, list[Verdict]]  # The lists are keyed by demo name.


def as_json(verdicts: Verdicts, demos: Mapping[str, Demo]) -> str:
    """Return the verdicts as a JSON list, with one object for each check."""
    items = []
    for name, demo_verdicts in verdicts.items():
        for verdict in demo_verdicts:
            change = _edit_as_json(verdict.change, demos[name]) if verdict.change else None
            items.append({"demo": name, "check": verdict.check, "verdict": verdict.word, "change": change})
    return json.dumps(items, indent=2)


def _edit_as_json(edit: Edit, demo: Demo) -> dict[str, object]:
    place = demo.script.place_of(edit.line)
    fields = asdict(edit) | {"line": place.line}
    if place.cell:
        fields["cell"] = place.cell
    return fields


def as_lines(verdicts: Verdicts, demos: Mapping[str, Demo]) -> Iterator[str]:
    """Yield the lines of the text report: each demo with its verdicts, and then the totals."""
    counts = Counter[str]()
    for name, demo_verdicts in verdicts.items():
        yield demos[name].path if demo_verdicts else f"{demos[name].path} has no checks"
        for verdict in demo_verdicts:
            counts[verdict.word] += 1
            yield f"  {verdict.word:<12} {verdict.check}"
            for line in _reason(verdict, demos[name]):
                yield " " * 15 + line
    totals = ", ".join(f"{counts[word]} {word}" for word in (CAN_FAIL, CANNOT_FAIL, NOT_SHOWN))
    yield f"{counted(counts.total(), 'check')} in {counted(len(verdicts), 'demo')}: {totals}."


def problems_of(verdicts: Verdicts, demos: Mapping[str, Demo]) -> Iterator[Problem]:
    """Yield a problem for each check that cannot fail."""
    for name, demo_verdicts in verdicts.items():
        for verdict in demo_verdicts:
            if verdict.word != CANNOT_FAIL:
                continue
            reason = "it is a bare print"
            if verdict.condition:
                reason = f"nothing computed decides {verdict.condition}"
            message = f"the check '{verdict.check}' cannot fail: {reason}; let a result choose [ok] or [FAIL]"
            yield Problem(demos[name].script.place_of(verdict.line or 1), message)


def _reason(verdict: Verdict, demo: Demo) -> list[str]:
    """Return the lines below a verdict: the mutation that failed the check, or else its condition."""
    edit = verdict.change
    line = edit.line if edit else verdict.line
    place = demo.script.place_of(line or 1)
    where = f"cell {place.cell}, line {place.line}:" if place.cell else f"line {place.line}:"
    if edit:
        arrow = "→".rjust(len(where))
        return [f"{where} {edit.before}", f"{arrow} {edit.after}"]
    return [f"{where} {verdict.condition}"] if verdict.condition else []
