"""One run of a demo as pages show it, and how it compares with the default run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from site_gen.render.results.artifacts import Artifact
from site_gen.render.results.counterparts import check_counterparts, outcome_of_claim
from site_gen.render.results.outputs import OutputItem, Outputs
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
    def items_by_position(self) -> dict[Position, OutputItem]:
        """The items of all sections, keyed by their positions."""
        items = {}
        for section_number, section in enumerate(self.sections):
            for item_index, item in enumerate(section.output_items):
                items[section_number, item_index] = item
        return items

    def item_at(self, position: Position, same_file: bool = False) -> OutputItem | None:
        """Return this run's counterpart of the default run's item at a position, if it has one.

        With `same_file`, the counterpart also has to have the same file name as the default run's item.
        """
        section_number, default_index = position
        section = self.sections[section_number]
        index = section.index_in_this_run(default_index)
        if index is None:
            return None
        item = section.output_items[index]
        if same_file:
            default_item = self.default_run.items_by_position[position]
            if item.file_name != default_item.file_name:
                return None
        return item

    @property
    def output_artifacts(self) -> list[Artifact]:
        """The files that the run's outputs need."""
        artifacts = []
        for section in self.sections:
            artifacts += section.artifacts
        return artifacts + self.outputs.plotly_scripts

    def final_value(self, variable: str, last_line: int) -> Quotable | None:
        """Return a variable's value at the end of the script, or None if this run did not get to that value.

        `last_line` is the last line of the script that may assign the variable.
        """
        if variable not in self.result.values:
            return None
        stop_line = self._early_stop_line()
        stopped_before_final_value = stop_line is not None and stop_line <= last_line
        if stopped_before_final_value:
            return None
        return self.result.values[variable].value

    def _early_stop_line(self) -> int | None:
        """Return the top-level line at which this run stopped early, or None if it did not.

        A run stops early if it fails, or if it exits at another line than the default run does. A failure at
        an unknown line gives 0, as if the run had stopped before its first line.
        """
        result = self.result
        if result.failure:
            top_level_line = result.failure.top_line
            return top_level_line or result.exit_line or 0
        if result.exit_line != self.default_run.result.exit_line:
            return result.exit_line
        return None

    @cached_property
    def all_checks(self) -> list[Check]:
        """The checks that a claim can cite, which include the hidden ones."""
        checks: list[Check] = []
        for block in self.result.blocks:
            checks += [*block.checks, *block.hidden_checks]
        return checks

    @property
    def passed_count(self) -> int:
        """The number of checks that have passed, apart from hidden ones."""
        return sum(check.passed for check in self.result.checks)

    @property
    def failed_check_names(self) -> list[str]:
        """The names of the checks that have failed, in order and each name once."""
        names = [check.name for check in self.result.checks if not check.passed]
        return list(dict.fromkeys(names))

    @property
    def misses_checks(self) -> bool:
        """Whether this run has not reached all of the script's checks."""
        default_result = self.default_run.result
        has_fewer_checks = len(self.result.checks) < len(default_result.checks)
        # Two runs that both exit early can have equally many checks, and yet both miss some.
        both_exit_early = self.result.exits_before_checks and default_result.exits_before_checks
        return has_fewer_checks or both_exit_early

    @cached_property
    def check_counterparts(self) -> dict[Check, Check]:
        """This run's counterpart of each check of the default run that it has reached."""
        return check_counterparts(self.default_run.all_checks, self.all_checks)

    def outcome_of_check(self, check: Check) -> tuple[str, bool | None]:
        """Return the name that a check of the default run has in this run, and whether it has passed.

        If this run has no counterpart of the check, the name is the check's own and the outcome is None.
        """
        counterpart = self.check_counterparts.get(check)
        if counterpart is None:
            return check.name, None
        return counterpart.name, counterpart.passed

    @property
    def check_outcomes(self) -> Iterator[tuple[str, bool | None]]:
        """The name and outcome in this run of each distinct check of the default run."""
        distinct_checks = dict.fromkeys(self.default_run.result.checks)
        return map(self.outcome_of_check, distinct_checks)

    def outcome_of(self, cited_words: str, check: Check) -> bool | None:
        """Return whether a claim holds in this run, or None if that is unknown.

        The claim names its check by `cited_words`. `check` is the one that they match in the default run.
        """
        counterpart = self.check_counterparts.get(check)
        return outcome_of_claim(cited_words, self.all_checks, counterpart)

    @cached_property
    def check_anchors(self) -> dict[str, str]:
        """The HTML id of each check whose name is unique, keyed by that name.

        Claims can cite only such checks. A hidden check's id has the word "hidden" in place of its name.
        """
        name_counts = Counter(check.name for check in self.all_checks)
        unique_names = [name for name, count in name_counts.items() if count == 1]
        visible_names = {check.name for check in self.result.checks}
        public_names = [name if name in visible_names else "hidden" for name in unique_names]
        anchors = anchors_for("check", public_names)
        return dict(zip(unique_names, anchors, strict=True))

    @property
    def first_fault_anchor(self) -> str:
        """The anchor of the section to which a link about this run's failure leads, or "" if it has passed.

        That is the section with the error, or else the first one with a failed check.
        """
        if self.result.failure:
            return self.sections[self.result.failure.block].anchor
        for section in self.sections:
            if not all(check.passed for check in section.block_result.checks):
                return section.anchor
        return ""
