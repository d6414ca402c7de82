"""The differences between a replay of a download and the page, block by block."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff
from itertools import chain, islice

from site_gen.problems import Place, Problem, counted
from site_gen.read.model import Demo
from site_gen.render import quoting
from site_gen.render.outputs import KINDS, Outputs, best_form
from site_gen.run.checks import check_in
from site_gen.run.result import BlockResult, Result
from site_gen.run.screen import on_screen
from site_gen.run.worker.protocol import PICTURES, Bundle
from site_gen.verify.replay import Replay

# A warning names its file and line, which differ in a download, and may quote that line.
WARNING = re.compile(r"\S+:\d+: (\w*Warning: .*\n)(?:  (?!\s*\[ok\])\S.*\n)?")
NUMBER = re.compile(r"\d+(?:\.\d+)?")
FIGURES = ("picture", "plotly")
SHOWN_LINES = 12
ADVICE = "is a seed missing or a file left open, or does it show a set's order or its folder?"

Quoted = dict[tuple[str, str], Place]  # Prose quotes this variable in this format at this place.


def differences(demo: Demo, page: Result, quoted: Quoted, replay: Replay, kind: str) -> Iterator[Problem]:
    if replay.error:
        place, message = Place(demo.path), f"the published {kind} fails: {replay.error}"
        if replay.failed_block is not None:
            block = demo.script.blocks[replay.failed_block]
            place, message = demo.script.place_of(block.line), f"in block '{block.name}', {message}"
        yield Problem(place, message)
        return
    if isinstance(replay.printed, str):
        varying = [block.name in demo.varies for block in demo.script.blocks]
        printed = _divide(_lines(replay.printed), [block.printed for block in page.blocks], varying)
    else:
        printed = {index: _lines(text) for index, text in replay.printed.items()}
    for index, (block, ran) in enumerate(zip(demo.script.blocks, page.blocks, strict=True)):
        for fault in _faults(
            ran, printed.get(index, []), replay, block.name, block.name in demo.varies, kind
        ):
            yield Problem(
                demo.script.place_of(block.line), f"in block '{block.name}', the published {kind} {fault}"
            )
    if replay.displays is not None:
        yield from _display_differences(demo, page, replay.displays)
    for (variable, form), place in quoted.items():
        ours, theirs = quoting.in_text(page.values[variable].value, form), replay.values.get(variable)
        found = (
            "no such value"
            if theirs is None
            else quoting.fault_of(theirs, form) or quoting.in_text(theirs, form)
        )
        if found != ours:
            message = (
                f"the page quotes {demo.name}.{variable} as {ours}, but the published {kind} gives {found}"
            )
            yield Problem(place, f"{message}; is a seed missing?")


def _display_differences(demo: Demo, page: Result, theirs: dict[int, list[Bundle]]) -> Iterator[Problem]:
    """Jupyter lays a value out in its own way, so only its numbers are compared."""
    outputs = Outputs(page, "files/", "shown/")
    shown = [list(outputs.of(ran)) for ran in page.blocks]
    ours = sum(each.kind in FIGURES for block in shown for each in block)
    found = sum(map(_is_figure, chain(*theirs.values())))
    if found != ours and not any(
        block.name in demo.varies and shown[n] for n, block in enumerate(demo.script.blocks)
    ):
        message = f"the published notebook shows {counted(found, 'figure')}, and the page {ours}"
        yield Problem(Place(demo.path), message)
    for index, block in enumerate(demo.script.blocks):
        texts = [each.text for each in shown[index] if each.kind in ("text", "html", "markdown")]
        others = " ".join(str(form) for bundle in theirs.get(index, []) for form in bundle.values())
        missing = sorted(_numbers(" ".join(texts)) - set(NUMBER.findall(others)))
        if missing and block.name not in demo.varies and " ...]" not in others:  # Jupyter cuts long lists.
            message = f"in block '{block.name}', the published notebook does not display {missing[0]}"
            yield Problem(demo.script.place_of(block.line), f"{message}; {_advice(block.name)}")


def _is_figure(bundle: Bundle) -> bool:
    is_player = "function Animation(" in (html := str(bundle.get("text/html"))) or html.startswith("<video")
    return is_player or KINDS.get(best_form(bundle) or "") in FIGURES


def _numbers(text: str) -> set[str]:
    return set(NUMBER.findall(re.sub(r"(?s)<(style|script).*?</\1>|<[^<>]*>", " ", text)))


def _advice(name: str) -> str:
    typed = name if name.isalnum() and not name.isdigit() else json.dumps(name, ensure_ascii=False)
    return f"{ADVICE}\nif it has to differ, as a timing does, add this line to its options: varies: [{typed}]"


def _faults(
    ran: BlockResult, theirs: list[str], replay: Replay, name: str, varies: bool, kind: str
) -> Iterator[str]:
    ours = _lines(ran.printed)
    if varies:
        ours, theirs = list(filter(check_in, ours)), list(filter(check_in, theirs))
    advice = _advice(name)
    if sorted(ours) != sorted(theirs) if replay.has_two_streams else ours != theirs:
        what = "other checks, which may not vary" if varies else f"something else; {advice}"
        yield f"prints {what}\n{_diff(ours, theirs, kind)}"
    for path, content in ran.files.items():
        if path not in replay.files:
            yield f"does not write {path}"
        # Pictures carry the fonts and ids of the machine that drew them.
        elif (
            content != replay.files[path]
            and not varies
            and not path.lower().endswith((*PICTURES, ".pdf", ".eps"))
        ):
            old, new = (data.decode(errors="replace").splitlines() for data in (content, replay.files[path]))
            yield f"writes another {path}; {advice}" + (
                "" if b"\0" in content else f"\n{_diff(old, new, kind)}"
            )


def _lines(output: str) -> list[str]:
    return WARNING.sub(r"\1", on_screen(output)).splitlines()


def _divide(printed: list[str], outputs: list[str], varying: list[bool]) -> dict[int, list[str]]:
    """A script's output has no borders between blocks. Each line goes where the page has its like."""
    if printed == _lines("".join(outputs)):  # This holds even where a line runs on into the next block.
        return dict(enumerate(map(_lines, outputs)))
    owners = [index for index, output in enumerate(outputs) for _ in _lines(output)] or [0]
    expected = [line for output in outputs for line in _lines(output)]
    blocks = defaultdict(list)
    for change, start, end, first, last in SequenceMatcher(
        None, expected, printed, autojunk=False
    ).get_opcodes():
        # Lines that are new beside a block that varies are that block's.
        near = range(owners[max(start - 1, 0)], owners[min(start, len(owners) - 1)] + 1)
        excused = next((index for index in near if varying[index]), None) if change == "insert" else None
        for offset, line in enumerate(printed[first:last]):
            blocks[owners[max(min(start + offset, end - 1), 0)] if excused is None else excused].append(line)
    return blocks


def _diff(ours: list[str], theirs: list[str], kind: str) -> str:
    lines = unified_diff(ours, theirs, "page", kind, lineterm="", n=0)
    return "\n".join(islice((line[:200] for line in lines if not line.startswith("@@")), SHOWN_LINES))
