"""Tries each demo's downloads, and gathers what differs from its page."""

import sys
from collections.abc import Collection, Iterator
from concurrent.futures import as_completed
from pathlib import Path

from site_gen import addresses, pipeline
from site_gen.problems import Place, Problem, Problems
from site_gen.publish.build import build
from site_gen.publish.config import settings_in
from site_gen.publish.order import Order
from site_gen.read.model import Demo
from site_gen.run import executors
from site_gen.run.job import Result
from site_gen.run.runner import Runner
from site_gen.verify import reader
from site_gen.verify.compare import differences
from site_gen.verify.mirror import Mirror, served

# What lies here belongs to the system or to Python, and readers have their own.
SYSTEM = ("/etc/", "/usr/", "/lib/", "/nix/", "/System/", "/Library/", "/private/etc/", f"{sys.base_prefix}/")


def verify(order: Order, names: Collection[str]) -> int:
    """The number of demos that were tried. It builds first if a source has changed."""
    settings = settings_in(order.root)
    demos = pipeline.select(order.root, settings.limits, names)
    site_dir = build(order, as_published=True).site_dir
    with executors.local(order.jobs) as executor:
        if problems := _problems(demos, Runner(order.root, executor, order.progress), site_dir, settings.url):
            raise Problems(problems)
    return len(demos)


def _problems(demos: Collection[Demo], runner: Runner, site_dir: Path, site_url: str | None) -> list[Problem]:
    runs = runner.run(demos)
    problems = list(runs.problems)
    with served(site_dir, site_url) as mirror:
        started = {
            runner.executor.submit(_try, kind, demo, runs.results[demo.name], mirror): f"{demo.name} ({kind})"
            for demo in demos
            for kind in ("notebook", "script")
            if demo.name in runs.results
        }
        for done, future in enumerate(as_completed(started), start=1):
            problems += future.result()
            runner.progress(
                done, len(started), f"{'DIFFERS' if future.result() else 'same'}: {started[future]}"
            )
    return problems


def _try(kind: str, demo: Demo, page: Result, mirror: Mirror) -> list[Problem]:
    address = addresses.script(demo.name) if kind == "script" else addresses.notebook(demo.name)
    if not (mirror.site_dir / address).is_file():
        return [Problem(Place(demo.path), f"the site lacks {address}; run 'site-gen build'")]
    download = mirror.download(mirror.site_dir / address)
    beside = {} if mirror.site_url else demo.inputs  # as the page tells the reader then
    if kind == "notebook":
        attempt = reader.try_notebook(demo, page, download, beside)
    elif mirror.site_url:
        attempt = reader.try_script(demo, page, addresses.url(address, mirror.url), beside)
    else:
        attempt = reader.try_script(demo, page, f"{demo.name}.py", beside | {f"{demo.name}.py": download})
    return [*differences(demo, page, attempt, kind), *_private_files(demo, page)]


def _private_files(demo: Demo, page: Result) -> Iterator[Problem]:
    """The attempts find these too, since they run on this machine. A reader would not."""
    for path, _ in page.provenance.opened:
        if Path(path).is_file() and "site-packages" not in path and not path.startswith(SYSTEM):
            fix = "put it beside the script, and list it under 'inputs'"
            yield Problem(Place(demo.path), f"it reads {path}, which readers do not have; {fix}")
