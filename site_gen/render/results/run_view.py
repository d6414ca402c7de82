"""One run of a demo as pages show it, and how it compares with the default run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from site_gen.render.results.artifacts import Artifact
from site_gen.render.results.counterparts import check_counterparts, outcome_of_claim
from site_gen.render.results.outputs import Outputs, Shown
from site_gen.render.results.sections import Section, anchors_for
from site_gen.render.results.slots import Position
from site_gen.run.checks import Check
from site_gen.run.result import Quotable, Result


@dataclass(frozen=True)
class RunView:
    """A public result, with its outputs laid out in sections."""

    name: str  # The demo's name.
    result: Result
    outputs: Outputs
    sections: list[Section]
    compared_with: "RunView | None"  # This is None for the default run itself.

    @property
    def default_run(self) -> "RunView":
        """The run that the build made of the script as its author wrote it."""
        return self.compared_with or self

    @cached_property
    def shown(self) -> dict[Position, Shown]:
        """The items of all sections, keyed by their positions."""
        shown = {}
        for number, section in enumerate(self.sections):
            for index, item in enumerate(section.shown):
                shown[number, index] = item
        return shown

    def item_at(self, position: Position, same_file: bool = False) -> Shown | None:
        """Return this run's counterpart of the default run's item at a position, if it has one.

        With `same_file`, the counterpart must have the same file name, as prose that names the file requires.
        """
        number, default_index = position
        section = self.sections[number]
        if default_index not in section.counterparts:
            return None
        item = section.shown[section.counterparts[default_index]]
        if same_file and item.file_name != self.default_run.shown[position].file_name:
            return None
        return item

    @property
    def output_artifacts(self) -> list[Artifact]:
        """The files that the run's outputs need."""
        shown = chain.from_iterable(section.artifacts for section in self.sections)
        return [*shown, *self.outputs.plotly_scripts]

    def final_value(self, variable: str, last_line: int) -> Quotable | None:
        """Return a variable's value, unless the run ended before it had passed `last_line`."""
        result = self.result
        end_line = None
        if result.failure:
            end_line = result.failure.top_line or result.exit_line or 0
        elif result.exit_line != self.default_run.result.exit_line:
            end_line = result.exit_line
        if variable not in result.values or (end_line is not None and end_line <= last_line):
            return None
        return result.values[variable].value

    @cached_property
    def all_checks(self) -> list[Check]:
        """The checks that a claim can cite, which include the hidden ones."""
        checks: list[Check] = []
        for block in self.result.blocks:
            checks += [*block.checks, *block.hidden_checks]
        return checks

    @property
    def passed_count(self) -> int:
        return sum(check.passed for check in self.result.checks)

    @property
    def failed_check_names(self) -> list[str]:
        return list(dict.fromkeys(check.name for check in self.result.checks if not check.passed))

    @property
    def misses_checks(self) -> bool:
        """Whether this run has fewer checks than the default run, or both exit before their checks."""
        default = self.default_run.result
        both_exit_early = self.result.exits_before_checks and default.exits_before_checks
        return len(self.result.checks) < len(default.checks) or both_exit_early

    @cached_property
    def check_counterparts(self) -> dict[Check, Check]:
        """This run's counterpart of each check of the default run that it has reached."""
        return check_counterparts(self.default_run.all_checks, self.all_checks)

    def outcome_of_check(self, check: Check) -> tuple[str, bool | None]:
        """Return the name and outcome here of a check of the default run. None means it was not reached."""
        counterpart = self.check_counterparts.get(check)
        return (counterpart.name, counterpart.passed) if counterpart else (check.name, None)

    @property
    def check_outcomes(self) -> Iterator[tuple[str, bool | None]]:
        return map(self.outcome_of_check, dict.fromkeys(self.default_run.result.checks))

    def outcome_of(self, cited_words: str, check: Check) -> bool | None:
        """Return whether a claim that cites `check` in the default run holds here, or None if unknown."""
        return outcome_of_claim(cited_words, self.all_checks, self.check_counterparts.get(check))

    @cached_property
    def check_anchors(self) -> dict[str, str]:
        """The HTML id of each check whose name is unique, keyed by that name. Claims can cite no others.

        The id of a hidden check does not give its name away.
        """
        counts = Counter(check.name for check in self.all_checks)
        names = [name for name, count in counts.items() if count == 1]
        shown_names = {check.name for check in self.result.checks}
        words = [name if name in shown_names else "hidden" for name in names]
        return dict(zip(names, anchors_for("check", words), strict=True))

    @property
    def first_fault(self) -> str:
        """The anchor of the block in which a run that did not pass went wrong."""
        if self.result.failure:
            return self.sections[self.result.failure.block].anchor
        for section in self.sections:
            if not all(check.passed for check in section.ran.checks):
                return section.anchor
        return ""
