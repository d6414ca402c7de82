"""What the audit says about each check, for people and for programs."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass

from site_gen.problems import Problem, count_with_noun
from site_gen.read.model import Demo

CAN_FAIL, CANNOT_FAIL, NOT_SHOWN = "can fail", "cannot fail", "not shown"
VERDICT_COLUMN_WIDTH = 12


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

    @property
    def reported_line(self) -> int:
        """The check's line, or the script's first line for a check that another program has printed."""
        return self.line or 1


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
    """Return an edit's fields, with its line as the author's file counts it, and its cell in a notebook."""
    place = demo.script.place_of(edit.line)
    fields = asdict(edit)
    fields["line"] = place.line
    if place.cell:
        fields["cell"] = place.cell
    return fields


def report_lines(verdicts: Verdicts, demos: Mapping[str, Demo]) -> Iterator[str]:
    """Yield the lines of the text report: each demo with its verdicts, and then the totals."""
    counts = Counter[str]()
    for name, demo_verdicts in verdicts.items():
        demo = demos[name]
        if demo_verdicts:
            yield demo.path
        else:
            yield f"{demo.path} has no checks"
        for verdict in demo_verdicts:
            counts[verdict.word] += 1
            yield _table_row(verdict.word, verdict.check)
            for line in _reason_lines(verdict, demo):
                yield _table_row(verdict_word="", text=line)

    totals = ", ".join(f"{counts[word]} {word}" for word in (CAN_FAIL, CANNOT_FAIL, NOT_SHOWN))
    yield f"{count_with_noun(counts.total(), 'check')} in {count_with_noun(len(verdicts), 'demo')}: {totals}."


def _table_row(verdict_word: str, text: str) -> str:
    """Return an indented line of the report, with a column for the verdict and one for the text."""
    return f"  {verdict_word.ljust(VERDICT_COLUMN_WIDTH)} {text}"


def problems_of(verdicts: Verdicts, demos: Mapping[str, Demo]) -> Iterator[Problem]:
    """Yield a problem for each check that cannot fail."""
    for name, demo_verdicts in verdicts.items():
        for verdict in demo_verdicts:
            if verdict.word != CANNOT_FAIL:
                continue
            if verdict.condition:
                reason = f"nothing computed decides {verdict.condition}"
            else:
                reason = "it is a bare print"
            message = f"the check '{verdict.check}' cannot fail: {reason}; let a result choose [ok] or [FAIL]"
            yield Problem(demos[name].script.place_of(verdict.reported_line), message)


def _reason_lines(verdict: Verdict, demo: Demo) -> list[str]:
    """Return the lines below a verdict: the mutation that failed the check, or else its condition."""
    edit = verdict.change
    if edit:
        label = _line_label(edit.line, demo)
        arrow = "→".rjust(len(label))
        return [f"{label} {edit.before}", f"{arrow} {edit.after}"]
    if verdict.condition:
        label = _line_label(verdict.reported_line, demo)
        return [f"{label} {verdict.condition}"]
    return []


def _line_label(script_line: int, demo: Demo) -> str:
    """Return where a line of the script is in the author's file, as "line 7:" or "cell 2, line 3:"."""
    place = demo.script.place_of(script_line)
    if place.cell:
        return f"cell {place.cell}, line {place.line}:"
    return f"line {place.line}:"
