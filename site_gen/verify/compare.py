"""The differences between a replay of a download and the page, block by block."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from site_gen.problems import Place, Problem, changed_lines, count_with_noun
from site_gen.read.demos.block import Block
from site_gen.read.model import Demo
from site_gen.render.prose import quoting
from site_gen.render.results.outputs import KIND_OF_MIME_TYPE, OutputItem, Outputs, richest_mime_type
from site_gen.run.checks import check_in
from site_gen.run.output.comparison import MEMORY_ADDRESS, comparable_lines, comparable_output
from site_gen.run.result import BlockResult, Result
from site_gen.run.worker.protocol import PICTURES, PLOTLY, Bundle
from site_gen.verify.pictures import look_alike
from site_gen.verify.printed import lines_by_block
from site_gen.verify.replay import Replay

NUMBER = re.compile(r"\d+(?:\.\d+)?")  # This matches a number without its sign, such as "12" or "0.5".
# This matches a whole style or script element, such as "<style>p {}</style>", or any tag, such as "<td>".
HTML_MARKUP = re.compile(r"<(?P<element>style|script).*?</(?P=element)>|<[^<>]*>", re.DOTALL)
FIGURE_KINDS = ("picture", "plotly")
MAX_DIFF_LINES = 12
MAX_DIFF_LINE_LENGTH = 200
MAX_COMPARED_LINES = 200  # A diff compares so many lines, from the first that differs.
ADVICE = (
    "is a seed missing or a file left open? It may also depend on the time zone, on its own folder, "
    "or on the order of a set or of a folder's files"
)
# The place where prose quotes a value, keyed by variable and format.
QuotationPlaces = dict[tuple[str, str], Place]


def differences(
    demo: Demo, page_result: Result, quotation_places: QuotationPlaces, replay: Replay, download_name: str
) -> Iterator[Problem]:
    """Yield a problem for each way in which the replay of a download differs from the page's run.

    `download_name` is what the messages call the download, such as "notebook" or "script with N = 5".
    """
    if replay.error:
        yield _failure_problem(demo, replay, download_name)
        return
    yield from _block_differences(demo, page_result, replay, download_name)
    yield from _figure_differences(demo, page_result, replay, download_name)
    if replay.displays is not None:  # Only a notebook's replay has displays.
        yield from _display_differences(demo, page_result, replay.displays)
    yield from _value_differences(demo, page_result, quotation_places, replay, download_name)


def _block_differences(
    demo: Demo, page_result: Result, replay: Replay, download_name: str
) -> Iterator[Problem]:
    """Yield a problem for each block that prints other text or writes other files in the replay."""
    replayed_lines_by_block = _replayed_lines_by_block(demo, page_result, replay)
    for index, (block, page_block) in enumerate(zip(demo.script.blocks, page_result.blocks, strict=True)):
        varies = block.name in demo.varies
        advice = _advice(block.name)
        replayed_lines = replayed_lines_by_block.get(index, [])
        phrases = [
            *_printed_differences(page_block, replayed_lines, replay, varies, download_name, advice),
            *_file_differences(page_block, replay, varies, download_name, advice),
        ]
        for phrase in phrases:
            yield _problem_in(block, demo, f"the published {download_name} {phrase}")


def _replayed_lines_by_block(demo: Demo, page_result: Result, replay: Replay) -> dict[int, list[str]]:
    """Return the lines that a replay printed, in their comparable form, keyed by block index."""
    if isinstance(replay.printed, dict):  # A notebook prints one text for each block.
        return {index: comparable_lines(text) for index, text in replay.printed.items()}
    # A script prints one text, which has to be divided among the blocks.
    page_texts = [block.printed for block in page_result.blocks]
    block_varies = [block.name in demo.varies for block in demo.script.blocks]
    return lines_by_block(replay.printed, page_texts, block_varies)


def _problem_in(block: Block, demo: Demo, message: str) -> Problem:
    return Problem(demo.script.place_of(block.line), f"in block '{block.name}', {message}")


def _failure_problem(demo: Demo, replay: Replay, download_name: str) -> Problem:
    """Return the problem for a replay that failed, at its block if that is known."""
    message = f"the published {download_name} fails: {replay.error}"
    if replay.failed_block is None:
        return Problem(Place(demo.path), message)
    return _problem_in(demo.script.blocks[replay.failed_block], demo, message)


def _value_differences(
    demo: Demo, page_result: Result, quotation_places: QuotationPlaces, replay: Replay, download_name: str
) -> Iterator[Problem]:
    """Yield a problem for each quoted value that reads differently in the replay."""
    for (variable, format_spec), place in quotation_places.items():
        page_text = quoting.format_as_text(page_result.values[variable].value, format_spec)
        replayed_text = _replayed_value_text(replay, variable, format_spec)
        if replayed_text != page_text:
            message = (
                f"the page quotes {demo.name}.{variable} as {page_text}, "
                f"but the published {download_name} gives {replayed_text}; is a seed missing?"
            )
            yield Problem(place, message)


def _replayed_value_text(replay: Replay, variable: str, format_spec: str) -> str:
    """Return a variable's value in a replay as prose would quote it, or else why it cannot be quoted."""
    if variable not in replay.values:
        return "no such value"
    value = replay.values[variable]
    format_error = quoting.format_error(value, format_spec)
    if format_error:
        return format_error
    return quoting.format_as_text(value, format_spec)


def _figure_differences(
    demo: Demo, page_result: Result, replay: Replay, download_name: str
) -> Iterator[Problem]:
    """Yield a problem for each block with a figure that looks different in the replay."""
    if replay.script_result:
        differing_blocks = _blocks_whose_figures_differ_in_script(demo, page_result, replay.script_result)
    else:
        differing_blocks = _blocks_whose_figures_differ_in_notebook(demo, page_result, replay)
    for block in differing_blocks:
        if block.name not in demo.varies:
            message = f"the published {download_name} draws another figure; {_advice(block.name)}"
            yield _problem_in(block, demo, message)


def _blocks_whose_figures_differ_in_script(
    demo: Demo, page_result: Result, script_result: Result
) -> Iterator[Block]:
    """Yield each block with a figure on the page that the replayed script has not drawn alike."""
    page_figures_by_block = _figures_by_block(page_result)
    [replayed_figures] = _figures_by_block(script_result)  # A script is replayed as one block.
    page_figure_count = sum(len(figures) for figures in page_figures_by_block)
    if len(replayed_figures) != page_figure_count:
        # A script does not show a figure that is a cell's last expression, so the numbers can differ.
        # The comparison is then left to the notebook's replay.
        return

    order_may_differ = _figures_may_appear_in_other_blocks(demo, page_result)
    remaining_figures = iter(replayed_figures)
    for block, page_figures in zip(demo.script.blocks, page_figures_by_block, strict=True):
        if order_may_differ:
            are_alike = [_looks_like_any(figure, replayed_figures) for figure in page_figures]
        else:  # Each figure has to look like the replayed one at the same position.
            are_alike = [_looks_like_any(figure, [next(remaining_figures)]) for figure in page_figures]
        if not all(are_alike):
            yield block


def _blocks_whose_figures_differ_in_notebook(
    demo: Demo, page_result: Result, replay: Replay
) -> Iterator[Block]:
    """Yield each block with a still picture on the page that the replayed notebook shows nowhere."""
    if _figures_may_appear_in_other_blocks(demo, page_result):
        # A notebook would show such a figure before a later block has finished it. So the figures are
        # compared only in the replay of the script.
        return
    replayed_pictures = _displayed_pictures(replay)
    for block, page_figures in zip(demo.script.blocks, _figures_by_block(page_result), strict=True):
        page_pictures = _still_pictures(page_figures)
        if not all(_looks_like_any(picture, replayed_pictures) for picture in page_pictures):
            yield block


def _figures_may_appear_in_other_blocks(demo: Demo, page_result: Result) -> bool:
    """Return whether a replay may show a figure earlier or later than the page does.

    In a plain script, a figure can stay open after its block. The page then shows it at the block that last
    drew on it, which need not be where a replay shows it.
    """
    figure_outlasts_its_block = bool(page_result.figure_spans_blocks or page_result.left_open)
    return figure_outlasts_its_block and not demo.script.is_notebook


def _looks_like_any(figure: bytes, candidates: list[bytes]) -> bool:
    """Return whether a figure equals one of the candidates, which is quick to see, or looks like one."""
    return figure in candidates or any(look_alike(figure, candidate) for candidate in candidates)


def _displayed_pictures(replay: Replay) -> list[bytes]:
    """Return the bytes of each picture that a notebook displayed."""
    if replay.displays is None:
        return []
    pictures: list[bytes] = []
    for bundles in replay.displays.values():
        for bundle in bundles:
            # Of the forms in a bundle, only pictures are bytes.
            pictures += [form for form in bundle.values() if isinstance(form, bytes)]
    return pictures


def _still_pictures(figures: list[bytes]) -> list[bytes]:
    """Return the figures that are still pictures. A notebook shows the others in forms of its own."""
    still_pictures = []
    for figure in figures:
        is_animation = figure.startswith(b"GIF")
        is_plotly_json = figure.startswith(b"{")
        if not is_animation and not is_plotly_json:
            still_pictures.append(figure)
    return still_pictures


def _figures_by_block(result: Result) -> list[list[bytes]]:
    """Return the figures of each block of a run: a picture as its bytes, and a Plotly figure as its JSON."""
    outputs = _outputs_of(result)
    figures_by_block = []
    for block in result.blocks:
        figures = []
        for item in outputs.items_of(block):
            if item.kind == "plotly" and item.output:
                plotly_json = str(item.output.data[PLOTLY])
                figures.append(plotly_json.encode())
            elif item.kind == "picture" and item.artifact:
                figures.append(item.artifact.content)
        figures_by_block.append(figures)
    return figures_by_block


def _outputs_of(result: Result) -> Outputs:
    """Return a run's outputs as a page would show them. Nothing is written, so any folder names will do."""
    return Outputs(result, "files/", "shown/")


def _display_differences(
    demo: Demo, page_result: Result, bundles_by_block: dict[int, list[Bundle]]
) -> Iterator[Problem]:
    """Yield a problem if the replayed notebook lacks a displayed number, or has another number of figures."""
    outputs = _outputs_of(page_result)
    page_items_by_block = [list(outputs.items_of(block)) for block in page_result.blocks]
    yield from _number_differences(demo, page_items_by_block, bundles_by_block)
    yield from _figure_count_differences(demo, page_items_by_block, bundles_by_block)


def _number_differences(
    demo: Demo, page_items_by_block: list[list[OutputItem]], bundles_by_block: dict[int, list[Bundle]]
) -> Iterator[Problem]:
    """Yield a problem for each block that displays a number on the page, but not in the replayed notebook.

    Jupyter lays a value out in its own way, so only the numbers in it are compared.
    """
    for index, block in enumerate(demo.script.blocks):
        if block.name in demo.varies:
            continue
        missing_numbers = _missing_numbers(page_items_by_block[index], bundles_by_block.get(index, []))
        if missing_numbers:
            message = f"the published notebook does not display {missing_numbers[0]}; {_advice(block.name)}"
            yield _problem_in(block, demo, message)


def _figure_count_differences(
    demo: Demo, page_items_by_block: list[list[OutputItem]], bundles_by_block: dict[int, list[Bundle]]
) -> Iterator[Problem]:
    """Yield a problem if the replayed notebook shows more or fewer figures than the page."""
    page_figure_count = 0
    for block, page_items in zip(demo.script.blocks, page_items_by_block, strict=True):
        if page_items and block.name in demo.varies:
            return  # This block's output may differ between runs, and so may the number of figures.
        page_figure_count += sum(1 for item in page_items if item.is_figure)

    all_bundles = chain.from_iterable(bundles_by_block.values())
    replayed_figure_count = sum(1 for bundle in all_bundles if _is_figure(bundle))
    if replayed_figure_count != page_figure_count:
        figures_text = count_with_noun(replayed_figure_count, "figure")
        message = f"the published notebook shows {figures_text}, and the page {page_figure_count}"
        yield Problem(Place(demo.path), message)


def _missing_numbers(page_items: list[OutputItem], bundles: list[Bundle]) -> list[str]:
    """Return the numbers that a block displays on the page, but not in these bundles of the notebook."""
    page_text = " ".join(item.text for item in page_items if item.kind in ("text", "html", "markdown"))
    notebook_forms = []
    for bundle in bundles:
        notebook_forms += [str(form) for form in bundle.values()]
    notebook_text = " ".join(notebook_forms)
    if " ...]" in notebook_text:  # Jupyter has cut a long list, so numbers are bound to be missing.
        return []
    notebook_numbers = set(NUMBER.findall(notebook_text))
    return sorted(_visible_numbers(page_text) - notebook_numbers)


def _is_figure(bundle: Bundle) -> bool:
    """Return whether a MIME bundle is a picture, a Plotly figure or an animation."""
    html = str(bundle.get("text/html"))
    # Matplotlib displays an animation as a JavaScript player or as a video.
    if "function Animation(" in html or html.startswith("<video"):
        return True
    mime_type = richest_mime_type(bundle)
    return mime_type is not None and KIND_OF_MIME_TYPE.get(mime_type) in FIGURE_KINDS


def _visible_numbers(text: str) -> set[str]:
    """Return the numbers in a text, ignoring memory addresses and HTML tags, styles and scripts."""
    text = MEMORY_ADDRESS.sub("", text)
    text = HTML_MARKUP.sub(" ", text)
    return set(NUMBER.findall(text))


def _advice(block_name: str) -> str:
    """Return the advice that ends a message about a difference in the block of this name."""
    # YAML would read digits as a number, and punctuation as syntax. A JSON string is valid YAML.
    is_plain_word = block_name.isalnum() and not block_name.isdigit()
    yaml_name = block_name if is_plain_word else json.dumps(block_name, ensure_ascii=False)
    option = f"varies: [{yaml_name}]"
    return f"{ADVICE}\nif it has to differ, as a timing does, add this line to its options: {option}"


def _printed_differences(
    page_block: BlockResult,
    replayed_lines: list[str],
    replay: Replay,
    varies: bool,
    download_name: str,
    advice: str,
) -> Iterator[str]:
    """Yield a phrase that starts with "prints" if a block printed other lines in the replay.

    Of a block that `varies`, which means that its output may differ between runs, only the checks count.
    """
    page_lines = comparable_output(page_block.printed, varies)
    if varies:
        replayed_lines = [line for line in replayed_lines if check_in(line)]

    if replay.has_two_streams:  # Jupyter does not keep the order between stdout and stderr.
        is_same = sorted(page_lines) == sorted(replayed_lines)
    else:
        is_same = page_lines == replayed_lines
    if is_same:
        return

    diff = _short_diff(page_lines, replayed_lines, download_name)
    if varies:
        yield f"prints other checks, which may not vary\n{diff}"
    else:
        yield f"prints something else; {advice}\n{diff}"


def _file_differences(
    page_block: BlockResult, replay: Replay, varies: bool, download_name: str, advice: str
) -> Iterator[str]:
    """Yield a phrase for each file of a block that the replay lacks, or has with other content.

    If the block `varies`, which means that its output may differ between runs, its files only have to exist.
    """
    for path, page_content in page_block.files.items():
        replayed_content = replay.files.get(path)
        if replayed_content is None:
            yield f"does not write {path}"
            continue
        if varies or page_content == replayed_content:
            continue
        if path.lower().endswith((".pdf", ".eps", ".ps")):
            continue  # These formats embed fonts, so only the picture that the page shows is compared.

        is_picture = path.lower().endswith(tuple(PICTURES))
        is_binary = b"\0" in page_content
        if is_picture:
            if not look_alike(page_content, replayed_content):
                yield f"draws another figure; {advice}"
        elif is_binary:
            yield f"writes another {path}; {advice}"
        else:
            page_lines = page_content.decode(errors="replace").splitlines()
            replayed_lines = replayed_content.decode(errors="replace").splitlines()
            diff = _short_diff(page_lines, replayed_lines, download_name)
            yield f"writes another {path}; {advice}\n{diff}"


def _short_diff(page_lines: list[str], replayed_lines: list[str], download_name: str) -> str:
    """Return the start of a unified diff between the page's lines and the download's."""
    diff_lines = ["--- page", f"+++ {download_name}"]
    for line in changed_lines(page_lines, replayed_lines, most=MAX_COMPARED_LINES):
        diff_lines.append(line[:MAX_DIFF_LINE_LENGTH])
    return "\n".join(diff_lines[:MAX_DIFF_LINES])
