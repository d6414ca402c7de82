"""One function for each command, which returns or yields the lines to print.

Each function imports what it needs, so that a build with nothing to do stays quick.
"""

import os
import time
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from site_gen import layout
from site_gen.problems import Problem, Problems, counted, warning
from site_gen.progress import Progress
from site_gen.publish.build import build as build_site
from site_gen.publish.build_options import BuildOptions

Lines = Iterable[str]


def init(arguments: Namespace, progress: Progress) -> Lines:
    """Start a new dictionary in a folder."""
    from site_gen.scaffold.create import new_dictionary

    return new_dictionary(arguments.dir, arguments.site_url, arguments.repo_url)


def new(arguments: Namespace, progress: Progress) -> Lines:
    """Write a new entry and its demo."""
    from site_gen.publish.mkdocs.config import settings_in
    from site_gen.scaffold.create import new_entry

    return new_entry(_root(), arguments.key, settings_in(_root()).demos.folder)


def check(arguments: Namespace, progress: Progress) -> Lines:
    """Raise the problems that show without running a demo, or else yield the warnings and a summary."""
    from site_gen import pipeline
    from site_gen.publish.mkdocs.config import settings_in

    dictionary = pipeline.check(_root(), settings_in(_root()))
    yield from map(warning, dictionary.warnings)
    entries = counted(len(dictionary.entries), "entry", "entries")
    demos = counted(len(dictionary.demos), "demo")
    yield f"No problems in {entries} and {demos}. Checks, claims and values are tried by 'site-gen build'."


def run(arguments: Namespace, progress: Progress) -> Lines:
    """Run the selected demos, and yield the output of their blocks."""
    from site_gen.cli.report import report
    from site_gen.publish.mkdocs.config import settings_in
    from site_gen.run.runner import running
    from site_gen.run.variants import variant_jobs
    from site_gen.selection import selected_demos

    root = _root()
    demos = selected_demos(root, settings_in(root).demos, arguments.names)
    with running(root, progress, arguments.jobs) as runner:
        runs = runner.run(demos, lambda _: arguments.force)
    if arguments.force:
        for demo in demos:
            for job in variant_jobs(demo).values():
                runner.cache.forget(job)  # The next build runs it again.
    for demo in demos:
        if result := runs.results.get(demo.name):
            yield from report(demo, result, demo.name in runs.reused, root)
    if runs.problems:
        raise Problems(runs.problems)


def build(arguments: Namespace, progress: Progress) -> Lines:
    """Build the site, and yield a summary."""
    started = time.monotonic()
    site_dir = arguments.site_dir.resolve() if arguments.site_dir else None
    options = _options(
        arguments, progress, scheduler=arguments.scheduler, site_dir=site_dir, refresh=arguments.refresh
    )
    stamp = build_site(options)
    yield from stamp.summary
    yield f"The site is in {os.path.relpath(stamp.site_dir)}/ ({time.monotonic() - started:.1f} s)."


def serve(arguments: Namespace, progress: Progress) -> Lines:
    """Preview the site, and update it on every change."""
    from site_gen.publish.serve.session import serve

    return serve(_options(arguments, progress), arguments.port, partial(_import_changes, progress, _root()))


def verify(arguments: Namespace, progress: Progress) -> Lines:
    """Run the downloads, and compare them with their pages."""
    from site_gen.verify.verify import verify

    tried = verify(_options(arguments, progress), arguments.names)
    yield f"{counted(tried, 'demo')} verified: each download prints and writes what its page shows."


def audit(arguments: Namespace, progress: Progress) -> Lines:
    """Yield for each check of the selected demos whether it can fail."""
    from site_gen.audit.audit import audit
    from site_gen.audit.verdicts import as_json, as_lines, problems_of
    from site_gen.diff.revision import changed_since
    from site_gen.publish.mkdocs.config import settings_in
    from site_gen.run.runner import running
    from site_gen.selection import selected_demos

    root = _root()
    selected = selected_demos(root, settings_in(root).demos, arguments.names)
    if arguments.since:
        selected = changed_since(root, arguments.since, selected)
    with running(root, progress, arguments.jobs) as runner:
        runs = runner.run(selected)
        verdicts = audit(runner, selected, runs.results)
    demos = {demo.name: demo for demo in selected}
    if arguments.json:
        yield as_json(verdicts, demos)
    else:
        yield from as_lines(verdicts, demos)
    if problems := [*runs.problems, *problems_of(verdicts, demos)]:
        raise Problems(problems)


def diff(arguments: Namespace, progress: Progress) -> Lines:
    """Return a Markdown report on what changes on the site since a commit."""
    from site_gen.diff.diff import diff
    from site_gen.run.runner import running

    with running(_root(), progress, arguments.jobs) as runner:
        return diff(runner, arguments.revision, partial(_import_changes, progress))


def deploy(arguments: Namespace, progress: Progress) -> Lines:
    """Publish the site on its git branch."""
    from site_gen.deploy.deploy import DeployFlags, deploy

    flags = {flag.name: getattr(arguments, flag.name) for flag in fields(DeployFlags)}
    options = _options(arguments, progress, scheduler=arguments.scheduler)
    return deploy(options, DeployFlags(**flags))


def translations(arguments: Namespace, progress: Progress) -> Lines:
    """Yield what is missing or out of date in each translation."""
    from site_gen.cli.report import translation_report
    from site_gen.publish.mkdocs.config import settings_in
    from site_gen.read.dictionary import read_dictionary

    dictionary, problems = read_dictionary(_root(), settings_in(_root()).demos)
    yield from translation_report(dictionary, problems)


def import_latex(arguments: Namespace, progress: Progress) -> Lines:
    """Import a LaTeX glossary, or repeat the earlier imports, and yield a summary."""
    from site_gen.publish.provenance import repeating_import

    if arguments.files:
        yield from _import_and_write_back(arguments, progress)
    else:
        with repeating_import(_root()):
            yield from _import_and_write_back(arguments, progress)


def _import_and_write_back(arguments: Namespace, progress: Progress) -> Lines:
    """Write entries from a LaTeX glossary and the demos' numbers into it, and yield a summary."""
    from site_gen.latex.importer import import_latex
    from site_gen.latex.write_back import write_back

    summary, problems = import_latex(_root(), arguments.files, progress, arguments.draft, arguments.language)
    yield from summary
    try:
        has_changed_book = yield from write_back(_root(), progress, replaces_data=arguments.update)
        if has_changed_book:
            summary, more_problems = _import_changes(progress, _root())
            yield from summary
            problems += more_problems
    except Problems as found:
        problems += found.problems
    if problems:
        raise Problems(problems)


def _import_changes(progress: Progress, root: Path) -> tuple[list[str], list[Problem]]:
    """Repeat the imports whose sources have changed, and return a summary and the problems."""
    from site_gen.latex.importer import import_latex

    return import_latex(root, [], progress, only_changed=True)


def _options(arguments: Namespace, progress: Progress, **other_options: Any) -> BuildOptions:
    """Return the options for building the dictionary that contains the current directory."""
    return BuildOptions(_root(), progress, arguments.jobs, **other_options)


def _root() -> Path:
    """Return the folder of the dictionary that contains the current directory."""
    return layout.find_root(Path.cwd())
