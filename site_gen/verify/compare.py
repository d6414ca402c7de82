"""The differences between a replay of a download and the page, block by block."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from site_gen.problems import Place, Problem, changed_lines, counted
from site_gen.read.model import Demo
from site_gen.render.demo.outputs import KINDS, Outputs, best_form
from site_gen.render.prose import quoting
from site_gen.run.checks import check_in
from site_gen.run.result import BlockResult, Result
from site_gen.run.worker.protocol import PICTURES, PLOTLY, Bundle
from site_gen.verify.pictures import look_alike
from site_gen.verify.printed import ADDRESS, comparable_lines, lines_by_block
from site_gen.verify.replay import Replay

NUMBER = re.compile(r"\d+(?:\.\d+)?")
FIGURES = ("picture", "plotly")
SHOWN_LINES = 12
ADVICE = (
    "is a seed missing or a file left open? It may also depend on the time zone, on its own folder, "
    "or on the order of a set or of a folder's files"
)
Quoted = dict[tuple[str, str], Place]  # The place where prose quotes a value, keyed by variable and format.


def differences(demo: Demo, page: Result, quoted: Quoted, replay: Replay, kind: str) -> Iterator[Problem]:
    """Yield a problem for each way in which a replay differs from the page. `kind` names the download."""
    if replay.error:
        place, message = Place(demo.path), f"the published {kind} fails: {replay.error}"
        if replay.failed_block is not None:
            block = demo.script.blocks[replay.failed_block]
            place, message = demo.script.place_of(block.line), f"in block '{block.name}', {message}"
        yield Problem(place, message)
        return
    if isinstance(replay.printed, str):
        varying = [block.name in demo.varies for block in demo.script.blocks]
        printed = lines_by_block(replay.printed, [block.printed for block in page.blocks], varying)
    else:
        printed = {index: comparable_lines(text) for index, text in replay.printed.items()}
    for index, (block, ran) in enumerate(zip(demo.script.blocks, page.blocks, strict=True)):
        for difference in _block_differences(
            ran, printed.get(index, []), replay, block.name, block.name in demo.varies, kind
        ):
            yield Problem(
                demo.script.place_of(block.line),
                f"in block '{block.name}', the published {kind} {difference}",
            )
    yield from _figure_differences(demo, page, replay, kind)
    if replay.displays is not None:
        yield from _display_differences(demo, page, replay.displays)
    for (variable, form), place in quoted.items():
        ours, theirs = quoting.in_text(page.values[variable].value, form), replay.values.get(variable)
        replayed = (
            "no such value"
            if theirs is None
            else quoting.format_error(theirs, form) or quoting.in_text(theirs, form)
        )
        if replayed != ours:
            message = (
                f"the page quotes {demo.name}.{variable} as {ours}, but the published {kind} gives {replayed}"
            )
            yield Problem(place, f"{message}; is a seed missing?")


def _figure_differences(demo: Demo, page: Result, replay: Replay, kind: str) -> Iterator[Problem]:
    """Yield a problem for each block with a figure that the replay does not draw alike."""
    ours = _figures_by_block(page)
    # A script's figure stands at the block that last drew on it, so a replay can show it earlier or later.
    is_moved = not demo.script.is_notebook and bool(page.figure_spans_blocks or page.left_open)
    if replay.script_result:
        theirs = _figures_by_block(replay.script_result)[0]
        if len(theirs) != sum(map(len, ours)):
            return  # A script shows no figure as a cell's value. The notebook's replay compares those.
    elif is_moved:
        return  # A cell shows such a figure before it is finished. The script's replay compares it.
    else:
        bundles = chain(*(replay.displays or {}).values())
        theirs = [data for bundle in bundles for data in bundle.values() if isinstance(data, bytes)]
        # A notebook plays an animation, and lays a Plotly figure out, in a way of its own.
        ours = [[figure for figure in figures if not figure.startswith((b"GIF", b"{"))] for figures in ours]
    in_order = iter(theirs) if replay.script_result and not is_moved else None

    def is_drawn(figure: bytes) -> bool:
        candidates = [next(in_order)] if in_order else theirs
        return figure in candidates or any(look_alike(figure, other) for other in candidates)

    for block, figures in zip(demo.script.blocks, ours, strict=True):
        if False in list(map(is_drawn, figures)) and block.name not in demo.varies:
            message = f"in block '{block.name}', the published {kind} draws another figure"
            yield Problem(demo.script.place_of(block.line), f"{message}; {_advice(block.name)}")


def _figures_by_block(result: Result) -> list[list[bytes]]:
    """Return each picture's bytes, and each Plotly figure's JSON."""
    outputs = Outputs(result, "files/", "shown/")
    return [
        [
            str(shown.output.data[PLOTLY]).encode()
            if shown.kind == "plotly" and shown.output
            else shown.artifact.content
            for shown in outputs.of(block)
            if shown.kind in FIGURES and shown.artifact
        ]
        for block in result.blocks
    ]


def _display_differences(demo: Demo, page: Result, theirs: dict[int, list[Bundle]]) -> Iterator[Problem]:
    """Yield a problem if the notebook shows another number of figures, or lacks a displayed number.

    Jupyter lays a value out in its own way, so only the numbers in it are compared.
    """
    outputs = Outputs(page, "files/", "shown/")
    shown = [list(outputs.of(ran)) for ran in page.blocks]
    ours = sum(output.kind in FIGURES for block in shown for output in block)
    replayed = sum(map(_is_figure, chain(*theirs.values())))
    if replayed != ours and not any(
        block.name in demo.varies and shown[position] for position, block in enumerate(demo.script.blocks)
    ):
        message = f"the published notebook shows {counted(replayed, 'figure')}, and the page {ours}"
        yield Problem(Place(demo.path), message)
    for index, block in enumerate(demo.script.blocks):
        texts = [output.text for output in shown[index] if output.kind in ("text", "html", "markdown")]
        others = " ".join(str(form) for bundle in theirs.get(index, []) for form in bundle.values())
        missing = sorted(_numbers(" ".join(texts)) - set(NUMBER.findall(others)))
        if missing and block.name not in demo.varies and " ...]" not in others:  # Jupyter cuts long lists.
            message = f"in block '{block.name}', the published notebook does not display {missing[0]}"
            yield Problem(demo.script.place_of(block.line), f"{message}; {_advice(block.name)}")


def _is_figure(bundle: Bundle) -> bool:
    """Return whether a MIME bundle is a picture, a Plotly figure or an animation."""
    is_player = "function Animation(" in (html := str(bundle.get("text/html"))) or html.startswith("<video")
    return is_player or KINDS.get(best_form(bundle) or "") in FIGURES


def _numbers(text: str) -> set[str]:
    """Return the numbers in a text, ignoring memory addresses and HTML tags, styles and scripts."""
    text = ADDRESS.sub("", text)
    return set(NUMBER.findall(re.sub(r"(?s)<(style|script).*?</\1>|<[^<>]*>", " ", text)))


def _advice(name: str) -> str:
    """Return the advice that ends a message about a difference in the block of this name."""
    typed = name if name.isalnum() and not name.isdigit() else json.dumps(name, ensure_ascii=False)
    return f"{ADVICE}\nif it has to differ, as a timing does, add this line to its options: varies: [{typed}]"


def _block_differences(
    ran: BlockResult, theirs: list[str], replay: Replay, name: str, varies: bool, kind: str
) -> Iterator[str]:
    """Yield a phrase for each difference in what one block prints and writes.

    `ran` is the block's result on the page, and `theirs` are the lines that it printed in the replay.
    """
    ours = comparable_lines(ran.printed)
    if varies:
        ours, theirs = list(filter(check_in, ours)), list(filter(check_in, theirs))
    advice = _advice(name)
    if sorted(ours) != sorted(theirs) if replay.has_two_streams else ours != theirs:
        what = "other checks, which may not vary" if varies else f"something else; {advice}"
        yield f"prints {what}\n{_diff(ours, theirs, kind)}"
    for path, content in ran.files.items():
        if path not in replay.files:
            yield f"does not write {path}"
        elif varies or content == replay.files[path] or path.lower().endswith((".pdf", ".eps", ".ps")):
            continue  # A file for print embeds fonts. The picture that the page shows for it is compared.
        elif path.lower().endswith(tuple(PICTURES)):
            if not look_alike(content, replay.files[path]):
                yield f"draws another figure; {advice}"
        else:
            old, new = (data.decode(errors="replace").splitlines() for data in (content, replay.files[path]))
            yield f"writes another {path}; {advice}" + (
                "" if b"\0" in content else f"\n{_diff(old, new, kind)}"
            )


def _diff(ours: list[str], theirs: list[str], kind: str) -> str:
    """Return the start of a unified diff between the page's lines and the download's."""
    lines = [line[:200] for line in changed_lines(ours, theirs, most=200)]
    return "\n".join(["--- page", f"+++ {kind}", *lines][:SHOWN_LINES])
