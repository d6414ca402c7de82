"""One run of a job in a scratch folder, and the `Result` gathered from there."""

import json
import os
import secrets
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from site_gen.run import opened
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import BlockResult, Failure, Job, Provenance, Result
from site_gen.run.packages import packages_of
from site_gen.run.scrub import Scrubber
from site_gen.run.supervise import Ending, supervise
from site_gen.run.worker.protocol import FIGURES, HOME, TEMPORARY, Request
from site_gen.run.worker.watch.sitecustomize import EVENTS

Events = dict[str, list[tuple[int, Any]]]  # by kind: the block that was running, and a value


def run_job(job: Job, interpreter: Interpreter, preload: tuple[str, ...]) -> Result:
    packages = packages_of(interpreter)
    with TemporaryDirectory(prefix="site-gen-", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary).resolve() / "demo"
        request = _furnish(folder, job)
        ending = supervise(interpreter, preload, request, job.limits)
        events = _events(folder.parent / EVENTS)
        scrub = Scrubber(folder, interpreter)
        blocks = tuple(
            _blocks(job, folder, ending.output.split(request["divider"].encode()), events, scrub, ending)
        )

    digests = opened.digests_after_run((seen for _, seen in events["opened"]), interpreter)
    values = {name: value for _, values in events["values"] for name, value in values.items()}
    return Result(
        blocks=blocks,
        values={
            name: scrub.text(value) if isinstance(value, str) else value for name, value in values.items()
        },
        failure=_failure(ending, events, scrub),
        exit_line=next((line for _, line in events["exit"]), None),
        figure_spans_blocks=bool(events["figure_spans_blocks"]),
        used_network=bool(events["network"]),
        python=interpreter.version,
        pins=packages.pins(job, {name for _, names in events["modules"] for name in names}),
        provenance=Provenance(packages.digest, digests),
        seconds=ending.seconds,
    )


def _furnish(folder: Path, job: Job) -> Request:
    for path, content in job.files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    for name in (HOME, TEMPORARY, FIGURES):
        (folder.parent / name).mkdir()
    (folder.parent / EVENTS).touch()
    return Request(
        script=str(folder / job.filename),
        scratch=str(folder.parent),
        block_lines=list(job.block_lines),
        divider=f"\0{secrets.token_hex(8)}\0",
    )


def _events(file: Path) -> Events:
    events: Events = defaultdict(list)
    *whole_lines, _ = file.read_bytes().split(b"\n")
    for kind, block, value in map(json.loads, whole_lines):
        events[kind].append((block, value))
    return events


def _blocks(
    job: Job, folder: Path, outputs: list[bytes], events: Events, scrub: Scrubber, ending: Ending
) -> Iterator[BlockResult]:
    given, writers = job.files, {path: block for block, path in events["wrote"]}
    files: dict[int, dict[str, bytes]] = defaultdict(dict)
    for path, content in () if ending.at_limit else _files_in(folder):
        if content != given.get(path):
            files[writers.get(path, len(outputs) - 1)][path] = scrub.file(content)
    figures = [(block, file) for _, pictures in events["figures"] for block, file in pictures]
    for index in range(len(job.block_lines)):
        output = outputs[index].decode(errors="replace") if index < len(outputs) else ""
        own_figures = tuple(Path(file).read_bytes() for block, file in figures if block == index)
        yield BlockResult(scrub.text(output), files[index], own_figures)


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        is_own = file.resolve().is_relative_to(folder) and not {"__pycache__", ".git"} & set(path.parts)
        if is_own and file.is_file() and os.access(file, os.R_OK):
            yield str(path), file.read_bytes()


def _failure(ending: Ending, events: Events, scrub: Scrubber) -> Failure | None:
    if events["error"] and not ending.at_limit:
        block, error = events["error"][-1]
        texts = {name: scrub.text(error[name]) for name in ("summary", "traceback") if name in error}
        return Failure(block, **error | texts)
    block = max((block for block, _ in events["entered"]), default=0)
    return Failure(block, ending.complaint) if ending.complaint else None
