"""What `site-gen run` prints of a demo, and `site-gen translations` of the languages."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill, indent

from site_gen import layout
from site_gen.problems import Problem, counted
from site_gen.read.model import Demo, Dictionary
from site_gen.read.translations import out_of_date
from site_gen.render.results.outputs import Outputs, Shown
from site_gen.run.output.screen import on_screen
from site_gen.run.result import Result


def report(demo: Demo, result: Result, was_reused: bool, root: Path) -> Iterator[str]:
    """Yield the lines that show a demo's result, and write its files into the cache for the user to open."""
    folder = root / layout.RUN_FILES / demo.name
    shutil.rmtree(folder, ignore_errors=True)
    duration = "reused; --force runs it again" if was_reused else f"{result.seconds:.1f} s"
    yield f"{demo.path} ({duration})"
    outputs = Outputs(result, files_at="", shown_at="shown-")
    for index, (block, ran) in enumerate(zip(demo.script.blocks, result.blocks, strict=True)):
        was_reached = not result.failure or index <= result.failure.block
        if block.code and was_reached:
            yield f"── {block.name}"
        for shown in outputs.of(ran):
            if text := _terminal_text(shown, folder):
                yield indent(text, "   ")
    if result.failure:
        yield f"FAILED: {result.failure.summary}\n"
    else:
        passed = sum(check.passed for check in result.checks)
        yield f"{passed} of {counted(len(result.checks), 'check')} passed\n"


def _terminal_text(shown: Shown, folder: Path) -> str:
    """Return the text of an output. One that is a file is written into `folder`, and its path is returned."""
    if artifact := shown.saved_as or shown.artifact:
        file = folder / artifact.address
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(artifact.content)
        return f"→ {os.path.relpath(file)}"
    if shown.kind == "markdown":  # The plain text of a Markdown object only names its class.
        return shown.text.strip()
    if not shown.output:
        return ""
    text = str(shown.output.data.get("text/plain", shown.text))
    return on_screen(text).rstrip("\n") if text.strip() else ""


def translation_report(dictionary: Dictionary, problems: list[Problem]) -> Iterator[str]:
    """Yield lines that list each language's missing and outdated entries, and those with no original."""
    for code, translation in dictionary.translations.items():
        missing, stale = translation.untranslated, out_of_date(translation)
        yield f"{code}: {len(dictionary.entries) - len(missing)} of {len(dictionary.entries)} translated"
        without_original = translation.entries.keys() - dictionary.entries.keys()
        keys_by_heading = {"missing": missing, "out of date": stale, "with no original": without_original}
        for heading, keys in keys_by_heading.items():
            if keys:
                listing = f"{heading} ({len(keys)}): {', '.join(sorted(keys))}"
                yield fill(
                    listing, 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
                )
    if not dictionary.translations:
        yield f"There are no translations. Each is a folder such as {layout.TRANSLATIONS}/es/."
    elif not dictionary.history.head:
        yield "Without git's whole history, it is not known which translations are out of date."
    if problems:
        yield "A file with a problem may count as missing; 'site-gen check' shows the problems."
