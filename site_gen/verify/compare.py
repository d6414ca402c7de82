"""The differences between a replay of a download and the page, block by block."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from site_gen.problems import Place, Problem, changed_lines, counted
from site_gen.read.demos.block import Block
from site_gen.read.model import Demo
from site_gen.render.prose import quoting
from site_gen.render.results.outputs import KINDS, Outputs, Shown, best_form
from site_gen.run.checks import check_in
from site_gen.run.output.comparison import MEMORY_ADDRESS, comparable_lines, comparable_output
from site_gen.run.result import BlockResult, Result
from site_gen.run.worker.protocol import PICTURES, PLOTLY, Bundle
from site_gen.verify.pictures import look_alike
from site_gen.verify.printed import lines_by_block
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
        yield _failure(demo, replay, kind)
        return
    if isinstance(replay.printed, str):  # A script prints one text, and a notebook one for each block.
        varying = [block.name in demo.varies for block in demo.script.blocks]
        printed = lines_by_block(replay.printed, [block.printed for block in page.blocks], varying)
    else:
        printed = {index: comparable_lines(text) for index, text in replay.printed.items()}
    for index, (block, on_page) in enumerate(zip(demo.script.blocks, page.blocks, strict=True)):
        varies = block.name in demo.varies
        advice = _advice(block.name)
        phrases = chain(
            _printed_differences(on_page, printed.get(index, []), replay, varies, kind, advice),
            _file_differences(on_page, replay, varies, kind, advice),
        )
        for phrase in phrases:
            yield _problem_in(block, demo, f"the published {kind} {phrase}")
    yield from _figure_differences(demo, page, replay, kind)
    if replay.displays is not None:
        yield from _display_differences(demo, page, replay.displays)
    yield from _value_differences(demo, page, quoted, replay, kind)


def _problem_in(block: Block, demo: Demo, message: str) -> Problem:
    return Problem(demo.script.place_of(block.line), f"in block '{block.name}', {message}")


def _failure(demo: Demo, replay: Replay, kind: str) -> Problem:
    """Return the problem for a replay that failed, at its block if that is known."""
    message = f"the published {kind} fails: {replay.error}"
    if replay.failed_block is None:
        return Problem(Place(demo.path), message)
    return _problem_in(demo.script.blocks[replay.failed_block], demo, message)


def _value_differences(
    demo: Demo, page: Result, quoted: Quoted, replay: Replay, kind: str
) -> Iterator[Problem]:
    """Yield a problem for each quoted value that reads differently in the replay."""
    for (variable, format_spec), place in quoted.items():
        on_page = quoting.in_text(page.values[variable].value, format_spec)
        replayed = "no such value"
        if variable in replay.values:
            value = replay.values[variable]
            replayed = quoting.format_error(value, format_spec) or quoting.in_text(value, format_spec)
        if replayed != on_page:
            message = f"the page quotes {demo.name}.{variable} as {on_page}"
            yield Problem(place, f"{message}, but the published {kind} gives {replayed}; is a seed missing?")


def _figure_differences(demo: Demo, page: Result, replay: Replay, kind: str) -> Iterator[Problem]:
    """Yield a problem for each block with a figure that the replay does not draw alike."""
    on_page = _figures_by_block(page)
    # A script's figure stands at the block that last drew on it, so a replay can show it earlier or later.
    may_move = not demo.script.is_notebook and bool(page.figure_spans_blocks or page.left_open)
    if replay.script_result:
        [replayed] = _figures_by_block(replay.script_result)  # A script is replayed as one block.
        if len(replayed) != sum(map(len, on_page)):
            return  # A script shows no figure as a cell's value. The notebook's replay compares those.
    elif may_move:
        return  # A cell shows such a figure before it is finished. The script's replay compares it.
    else:
        replayed = _displayed_pictures(replay)
        on_page = [_still_pictures(figures) for figures in on_page]

    is_in_order = replay.script_result and not may_move
    remaining = iter(replayed)
    for block, figures in zip(demo.script.blocks, on_page, strict=True):
        differs = False
        for figure in figures:
            candidates = [next(remaining)] if is_in_order else replayed
            is_drawn_alike = figure in candidates or any(look_alike(figure, other) for other in candidates)
            if not is_drawn_alike:
                differs = True
        if differs and block.name not in demo.varies:
            yield _problem_in(
                block, demo, f"the published {kind} draws another figure; {_advice(block.name)}"
            )


def _displayed_pictures(replay: Replay) -> list[bytes]:
    """Return the bytes of each picture that a notebook displayed."""
    pictures: list[bytes] = []
    for bundles in (replay.displays or {}).values():
        for bundle in bundles:
            pictures += [data for data in bundle.values() if isinstance(data, bytes)]
    return pictures


def _still_pictures(figures: list[bytes]) -> list[bytes]:
    """Return the figures without animations and Plotly's, which a notebook shows in a way of its own."""
    return [figure for figure in figures if not figure.startswith((b"GIF", b"{"))]


def _figures_by_block(result: Result) -> list[list[bytes]]:
    """Return each picture's bytes, and each Plotly figure's JSON."""
    outputs = Outputs(result, "files/", "shown/")
    by_block = []
    for block in result.blocks:
        figures = []
        for shown in outputs.of(block):
            if shown.kind == "plotly" and shown.output:
                figures.append(str(shown.output.data[PLOTLY]).encode())
            elif shown.kind == "picture" and shown.artifact:
                figures.append(shown.artifact.content)
        by_block.append(figures)
    return by_block


def _display_differences(demo: Demo, page: Result, replayed: dict[int, list[Bundle]]) -> Iterator[Problem]:
    """Yield a problem if the notebook shows another number of figures, or lacks a displayed number.

    Jupyter lays a value out in its own way, so only the numbers in it are compared.
    """
    outputs = Outputs(page, "files/", "shown/")
    page_figures = 0
    has_varying_output = False
    for index, block in enumerate(demo.script.blocks):
        shown = list(outputs.of(page.blocks[index]))
        page_figures += sum(item.is_figure for item in shown)
        if block.name in demo.varies:
            if shown:
                has_varying_output = True
        elif missing := _missing_numbers(shown, replayed.get(index, [])):
            message = f"the published notebook does not display {missing[0]}; {_advice(block.name)}"
            yield _problem_in(block, demo, message)
    replayed_bundles = chain.from_iterable(replayed.values())
    replayed_figures = sum(1 for bundle in replayed_bundles if _is_figure(bundle))
    if replayed_figures != page_figures and not has_varying_output:
        message = (
            f"the published notebook shows {counted(replayed_figures, 'figure')}, and the page {page_figures}"
        )
        yield Problem(Place(demo.path), message)


def _missing_numbers(shown: list[Shown], bundles: list[Bundle]) -> list[str]:
    """Return the numbers that a block displays on the page, but not in these bundles of the notebook."""
    on_page = " ".join(item.text for item in shown if item.kind in ("text", "html", "markdown"))
    forms = chain.from_iterable(bundle.values() for bundle in bundles)
    in_notebook = " ".join(map(str, forms))
    if " ...]" in in_notebook:  # Jupyter has cut a long list.
        return []
    return sorted(_numbers(on_page) - set(NUMBER.findall(in_notebook)))


def _is_figure(bundle: Bundle) -> bool:
    """Return whether a MIME bundle is a picture, a Plotly figure or an animation."""
    html = str(bundle.get("text/html"))
    is_player = "function Animation(" in html or html.startswith("<video")
    return is_player or KINDS.get(best_form(bundle) or "") in FIGURES


def _numbers(text: str) -> set[str]:
    """Return the numbers in a text, ignoring memory addresses and HTML tags, styles and scripts."""
    text = MEMORY_ADDRESS.sub("", text)
    without_html = re.sub(r"(?s)<(style|script).*?</\1>|<[^<>]*>", " ", text)
    return set(NUMBER.findall(without_html))


def _advice(name: str) -> str:
    """Return the advice that ends a message about a difference in the block of this name."""
    is_plain_yaml = name.isalnum() and not name.isdigit()
    typed = name if is_plain_yaml else json.dumps(name, ensure_ascii=False)
    return f"{ADVICE}\nif it has to differ, as a timing does, add this line to its options: varies: [{typed}]"


def _printed_differences(
    block: BlockResult, replayed: list[str], replay: Replay, varies: bool, kind: str, advice: str
) -> Iterator[str]:
    """Yield a phrase if a block of the page has printed something else than the `replayed` lines."""
    on_page = comparable_output(block.printed, varies)
    if varies:
        replayed = list(filter(check_in, replayed))
    is_same = on_page == replayed
    if replay.has_two_streams:  # Jupyter does not keep the order between stdout and stderr.
        is_same = sorted(on_page) == sorted(replayed)
    if not is_same:
        what = "other checks, which may not vary" if varies else f"something else; {advice}"
        yield f"prints {what}\n{_diff(on_page, replayed, kind)}"


def _file_differences(
    block: BlockResult, replay: Replay, varies: bool, kind: str, advice: str
) -> Iterator[str]:
    """Yield a phrase for each file of a block that the replay lacks, or has with other content."""
    for path, content in block.files.items():
        replayed = replay.files.get(path)
        if replayed is None:
            yield f"does not write {path}"
        elif varies or content == replayed:
            continue
        elif path.lower().endswith((".pdf", ".eps", ".ps")):
            continue  # A file for print embeds fonts. The picture that the page shows for it is compared.
        elif path.lower().endswith(tuple(PICTURES)):
            if not look_alike(content, replayed):
                yield f"draws another figure; {advice}"
        elif b"\0" in content:
            yield f"writes another {path}; {advice}"
        else:
            page_lines = content.decode(errors="replace").splitlines()
            replayed_lines = replayed.decode(errors="replace").splitlines()
            yield f"writes another {path}; {advice}\n{_diff(page_lines, replayed_lines, kind)}"


def _diff(on_page: list[str], replayed: list[str], kind: str) -> str:
    """Return the start of a unified diff between the page's lines and the download's."""
    lines = [line[:200] for line in changed_lines(on_page, replayed, most=200)]
    return "\n".join(["--- page", f"+++ {kind}", *lines][:SHOWN_LINES])
