"""What `site-gen run` prints of a demo, and the files that it leaves to look at."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from site_gen import layout
from site_gen.problems import counted
from site_gen.read.model import Demo
from site_gen.run.checks import on_screen
from site_gen.run.result import Result


def report(demo: Demo, result: Result, was_reused: bool, root: Path) -> Iterator[str]:
    folder = root / layout.RUN_FILES / demo.name
    shutil.rmtree(folder, ignore_errors=True)
    yield f"{demo.path} ({'reused; --force runs it again' if was_reused else f'{result.seconds:.1f} s'})"
    for index, (block, ran) in enumerate(zip(demo.script.blocks, result.blocks, strict=True)):
        if block.code and (not result.failure or index <= result.failure.block):
            yield f"── {block.name}"
        if ran.printed.strip():
            yield indent(on_screen(ran.printed).rstrip("\n"), "   ")
        figures = [png for display in ran.displays if isinstance(png := display.data.get("image/png"), bytes)]
        shown = {f"shown-{index}-{number}.png": png for number, png in enumerate(figures, start=1)}
        for path, content in (shown | ran.files).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
            yield f"   → {os.path.relpath(folder / path)}"
    passed = sum(check.passed for check in result.checks)
    total = f"{passed} of {counted(len(result.checks), 'check')} passed"
    yield f"FAILED: {result.failure.summary}\n" if result.failure else f"{total}\n"
