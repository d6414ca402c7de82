"""What `site-gen run` prints of a demo, and `site-gen translations` of the languages."""

import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from textwrap import fill, indent

from site_gen import layout
from site_gen.problems import Problem, count_with_noun
from site_gen.read.model import Demo, Dictionary
from site_gen.read.translations import outdated_keys
from site_gen.render.results.outputs import OutputItem, Outputs
from site_gen.run.output.screen import on_screen
from site_gen.run.result import Result

LINE_WIDTH = 100  # A list of keys is wrapped at this width.


def demo_report(demo: Demo, result: Result, root: Path, was_reused: bool) -> Iterator[str]:
    """Yield the lines that show a demo's result, and write its files into the cache for the user to open.

    `was_reused` says that the result came from the cache.
    """
    files_folder = root / layout.RUN_FILES / demo.name
    shutil.rmtree(files_folder, ignore_errors=True)  # The folder has the files of the last report.

    duration = "reused; --force runs it again" if was_reused else f"{result.seconds:.1f} s"
    yield f"{demo.path} ({duration})"
    yield from _block_lines(demo, result, files_folder)

    if result.failure:
        yield f"FAILED: {result.failure.summary}\n"
    else:
        passed_count = sum(1 for check in result.checks if check.passed)
        yield f"{passed_count} of {count_with_noun(len(result.checks), 'check')} passed\n"


def _block_lines(demo: Demo, result: Result, files_folder: Path) -> Iterator[str]:
    """Yield a heading and the outputs for each block that ran, and write its files into `files_folder`."""
    # A file that the demo wrote gets no prefix, and a displayed picture gets a name such as "shown-1.png".
    outputs = Outputs(result, file_address_prefix="", display_address_prefix="shown-")
    blocks_with_results = zip(demo.script.blocks, result.blocks, strict=True)
    for index, (block, block_result) in enumerate(blocks_with_results):
        was_reached = not result.failure or index <= result.failure.block
        if block.code and was_reached:
            yield f"── {block.name}"
        for item in outputs.items_of(block_result):
            text = _terminal_text(item, files_folder)
            if text:
                yield indent(text, "   ")


def _terminal_text(item: OutputItem, files_folder: Path) -> str:
    """Return the text to print for one item of a block's output, or "" if it has none.

    An item that is a file or a picture is written into `files_folder`, and its path is returned.
    """
    # If the demo has saved a displayed figure, the saved file is preferred to the displayed picture.
    artifact = item.saved_as or item.artifact
    if artifact:
        file = files_folder / artifact.address
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(artifact.content)
        return f"→ {os.path.relpath(file)}"

    if item.kind == "markdown":
        # Markdown is printed as its source, since its "text/plain" form only names the object's class.
        return item.text.strip()
    if not item.output:  # The item was neither printed nor displayed.
        return ""
    plain_text = str(item.output.data.get("text/plain", item.text))
    if not plain_text.strip():
        return ""
    return on_screen(plain_text).rstrip("\n")


def translation_report(dictionary: Dictionary, problems: list[Problem]) -> Iterator[str]:
    """Yield lines that list each language's missing and outdated entries, and those with no original."""
    for language_code, translation in dictionary.translations.items():
        entry_count = len(dictionary.entries)
        missing_keys = translation.untranslated_keys
        keys_by_heading = {
            "missing": missing_keys,
            "out of date": outdated_keys(translation),
            "with no original": translation.entries.keys() - dictionary.entries.keys(),
        }
        translated_count = entry_count - len(missing_keys)
        yield f"{language_code}: {translated_count} of {entry_count} translated"
        for heading, keys in keys_by_heading.items():
            if keys:
                yield _key_list(heading, keys)

    has_whole_history = bool(dictionary.history.head)  # `head` is None without git, and in a shallow clone.
    if not dictionary.translations:
        yield f"There are no translations. Each is a folder such as {layout.TRANSLATIONS}/es/."
    elif not has_whole_history:
        yield "Without git's whole history, it is not known which translations are out of date."
    if problems:
        yield "A file with a problem may count as missing; 'site-gen check' shows the problems."


def _key_list(heading: str, keys: Collection[str]) -> str:
    """Return an indented and wrapped list of entry keys, such as "  missing (2): gd, mean"."""
    keys_text = ", ".join(sorted(keys))
    line = f"{heading} ({len(keys)}): {keys_text}"
    # A key may have hyphens, and should stay in one piece.
    return fill(line, width=LINE_WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
