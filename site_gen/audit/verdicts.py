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
    line: int
    before: str
    after: str


@dataclass(frozen=True)
class Verdict:
    check: str
    line: int | None
    condition: str
    word: str
    change: Edit | None = None  # This made the check fail.


Verdicts = Mapping[str, list[Verdict]]  # They are named by their demos.


def as_json(verdicts: Verdicts, demos: Mapping[str, Demo]) -> str:
    def change(edit: Edit, demo: Demo) -> dict[str, object]:
        place = demo.script.place_of(edit.line)
        return asdict(edit) | {"line": place.line} | ({"cell": place.cell} if place.cell else {})

    items = [
        {
            "demo": name,
            "check": x.check,
            "verdict": x.word,
            "change": x.change and change(x.change, demos[name]),
        }
        for name, own in verdicts.items()
        for x in own
    ]
    return json.dumps(items, indent=2)


def as_lines(verdicts: Verdicts, demos: Mapping[str, Demo]) -> Iterator[str]:
    for name, own in verdicts.items():
        yield demos[name].path + ("" if own else " has no checks")
        for verdict in own:
            yield f"  {verdict.word:<12} {verdict.check}"
            yield from (f"{'':15}{line}" for line in _reason(verdict, demos[name]))
    counts = Counter(verdict.word for own in verdicts.values() for verdict in own)
    each = ", ".join(f"{counts[word]} {word}" for word in (CAN_FAIL, CANNOT_FAIL, NOT_SHOWN))
    yield f"{counted(counts.total(), 'check')} in {counted(len(verdicts), 'demo')}: {each}."


def problems_of(verdicts: Verdicts, demos: Mapping[str, Demo]) -> Iterator[Problem]:
    for name, own in verdicts.items():
        for verdict in (verdict for verdict in own if verdict.word == CANNOT_FAIL):
            fault = (
                f"nothing computed decides {verdict.condition}" if verdict.condition else "it is a bare print"
            )
            message = f"the check '{verdict.check}' cannot fail: {fault}; let a result choose [ok] or [FAIL]"
            yield Problem(demos[name].script.place_of(verdict.line or 1), message)


def _reason(verdict: Verdict, demo: Demo) -> list[str]:
    edit = verdict.change
    place = demo.script.place_of(edit.line if edit else verdict.line or 1)
    where = f"cell {place.cell}, line {place.line}:" if place.cell else f"line {place.line}:"
    if edit:
        return [f"{where} {edit.before}", f"{'→':>{len(where)}} {edit.after}"]
    return [f"{where} {verdict.condition}"] if verdict.condition else []
