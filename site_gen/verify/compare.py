"""The differences between a reader's attempt and the page, block by block."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff
from itertools import islice

from site_gen.problems import Place, Problem
from site_gen.read.model import Demo
from site_gen.run.job import Result, on_screen
from site_gen.run.worker.protocol import PICTURES
from site_gen.verify.reader import Attempt

# A warning names its file and line, which differ in a download, and may quote that line.
WARNING = re.compile(r"\S+:\d+: (\w*Warning: .*\n)(?:  (?!\s*\[ok\])\S.*\n)?")
SHOWN_LINES = 12
ADVICE = "is a seed missing, or does it show a set's order, a timing or its folder?"


def differences(demo: Demo, page: Result, attempt: Attempt, kind: str) -> Iterator[Problem]:
    if attempt.error:
        yield Problem(Place(demo.path), f"the published {kind} fails: {attempt.error}")
        return
    expected = [_lines(block.output) for block in page.blocks]
    if isinstance(attempt.outputs, str):
        found = _divide(_lines(attempt.outputs), [block.output for block in page.blocks])
    else:
        found = {index: _lines(output) for index, output in attempt.outputs.items()}
    for index, (block, ran) in enumerate(zip(demo.script.blocks, page.blocks, strict=True)):
        place, start = Place(demo.path, block.line), f"in block '{block.name}', the published {kind}"
        ours, theirs = expected[index], found.get(index, [])
        if sorted(ours) != sorted(theirs) if attempt.has_two_streams else ours != theirs:
            yield Problem(place, f"{start} prints something else; {ADVICE}\n{_diff(ours, theirs, kind)}")
        for path, content in ran.files.items():
            if path not in attempt.files:
                yield Problem(place, f"{start} does not write {path}")
            # Pictures carry the fonts and ids of the machine that drew them.
            elif content != attempt.files[path] and not path.lower().endswith((*PICTURES, ".pdf", ".eps")):
                old, new = (
                    data.decode(errors="replace").splitlines() for data in (content, attempt.files[path])
                )
                shown = "" if b"\0" in content else f"\n{_diff(old, new, kind)}"
                yield Problem(place, f"{start} writes another {path}; {ADVICE}{shown}")


def _lines(output: str) -> list[str]:
    return WARNING.sub(r"\1", on_screen(output)).splitlines()


def _divide(printed: list[str], outputs: list[str]) -> dict[int, list[str]]:
    """A script's output has no borders between blocks. Each line goes where the page has its like."""
    if printed == _lines("".join(outputs)):  # even where a line runs on from one block into the next
        return dict(enumerate(map(_lines, outputs)))
    owners = [index for index, output in enumerate(outputs) for _ in _lines(output)] or [0]
    expected = [line for output in outputs for line in _lines(output)]
    blocks = defaultdict(list)
    for _, start, end, first, last in SequenceMatcher(None, expected, printed).get_opcodes():
        for offset, line in enumerate(printed[first:last]):
            blocks[owners[max(min(start + offset, end - 1), 0)]].append(line)
    return blocks


def _diff(ours: list[str], theirs: list[str], kind: str) -> str:
    lines = unified_diff(ours, theirs, "page", kind, lineterm="", n=0)
    return "\n".join(islice((line[:200] for line in lines if not line.startswith("@@")), SHOWN_LINES))
