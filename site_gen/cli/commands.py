"""One function for each command, which returns or yields the lines to print.

Each function imports what it needs, so that a build with nothing to do stays quick.
"""

import os
import time
from argparse import Namespace
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from site_gen import layout
from site_gen.problems import Problem, Problems, count_with_noun, warning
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

    root = _dictionary_root()
    demos_dir = settings_in(root).demos.folder
    return new_entry(root, arguments.key, demos_dir)


def check(arguments: Namespace, progress: Progress) -> Lines:
    """Check the dictionary without running a demo. Raise its problems, or yield warnings and a summary."""
    from site_gen import pipeline
    from site_gen.publish.mkdocs.config import settings_in

    root = _dictionary_root()
    dictionary = pipeline.check(root, settings_in(root))
    yield from map(warning, dictionary.warnings)

    entries = count_with_noun(len(dictionary.entries), "entry", "entries")
    demos = count_with_noun(len(dictionary.demos), "demo")
    yield f"No problems in {entries} and {demos}. Checks, claims and values are tried by 'site-gen build'."


def run(arguments: Namespace, progress: Progress) -> Lines:
    """Run the selected demos, and yield the output of their blocks."""
    from site_gen.cli.report import demo_report
    from site_gen.publish.mkdocs.config import settings_in
    from site_gen.run.runner import open_runner
    from site_gen.run.variants import variant_jobs
    from site_gen.selection import selected_demos

    root = _dictionary_root()
    demos = selected_demos(root, settings_in(root).demos, arguments.names)
    with open_runner(root, progress, arguments.jobs) as runner:
        runs = runner.run(demos, force=lambda _demo: arguments.force)  # --force applies to every demo.

    if arguments.force:
        # This command runs no variants. Forgetting their results makes the next build run them anew.
        for demo in demos:
            for job in variant_jobs(demo).values():
                runner.cache.forget(job)

    for demo in demos:
        result = runs.results.get(demo.name)
        if result:
            yield from demo_report(demo, result, root, was_reused=demo.name in runs.reused)
    if runs.problems:
        raise Problems(runs.problems)


def build(arguments: Namespace, progress: Progress) -> Lines:
    """Build the site, and yield a summary."""
    start_time = time.monotonic()
    site_dir = arguments.site_dir.resolve() if arguments.site_dir else None
    options = _build_options(
        arguments, progress, scheduler=arguments.scheduler, site_dir=site_dir, refresh=arguments.refresh
    )
    stamp = build_site(options)
    yield from stamp.summary

    seconds = time.monotonic() - start_time
    yield f"The site is in {os.path.relpath(stamp.site_dir)}/ ({seconds:.1f} s)."


def serve(arguments: Namespace, progress: Progress) -> Lines:
    """Preview the site, and update it on every change."""
    from site_gen.publish.serve.session import serve as serve_site

    options = _build_options(arguments, progress)
    import_changed_latex = partial(_import_changed_latex, options.root, progress)
    return serve_site(options, arguments.port, import_changed_latex)


def verify(arguments: Namespace, progress: Progress) -> Lines:
    """Run the downloads, and compare them with their pages."""
    from site_gen.verify.verify import verify as verify_downloads

    demo_count = verify_downloads(_build_options(arguments, progress), arguments.names)
    demos = count_with_noun(demo_count, "demo")
    yield f"{demos} verified: each download prints and writes what its page shows."


def audit(arguments: Namespace, progress: Progress) -> Lines:
    """Yield for each check of the selected demos whether it can fail."""
    from site_gen.audit.audit import audit as audit_checks
    from site_gen.audit.verdicts import as_json, problems_of, report_lines
    from site_gen.diff.revision import demos_changed_since
    from site_gen.publish.mkdocs.config import settings_in
    from site_gen.run.runner import open_runner
    from site_gen.selection import selected_demos

    root = _dictionary_root()
    demos = selected_demos(root, settings_in(root).demos, arguments.names)
    if arguments.since:
        demos = demos_changed_since(root, arguments.since, demos)

    with open_runner(root, progress, arguments.jobs) as runner:
        runs = runner.run(demos)
        verdicts = audit_checks(runner, demos, runs.results)

    demos_by_name = {demo.name: demo for demo in demos}
    if arguments.json:
        yield as_json(verdicts, demos_by_name)
    else:
        yield from report_lines(verdicts, demos_by_name)

    problems = [*runs.problems, *problems_of(verdicts, demos_by_name)]
    if problems:
        raise Problems(problems)


def diff(arguments: Namespace, progress: Progress) -> Lines:
    """Return a Markdown report on what changes on the site since a commit."""
    from site_gen.diff.diff import diff as diff_site
    from site_gen.run.runner import open_runner

    import_changed_latex = partial(_import_changed_latex, progress=progress)
    with open_runner(_dictionary_root(), progress, arguments.jobs) as runner:
        return diff_site(runner, arguments.revision, import_changed_latex)


def deploy(arguments: Namespace, progress: Progress) -> Lines:
    """Publish the site on its git branch."""
    from site_gen.deploy.deploy import DeployFlags
    from site_gen.deploy.deploy import deploy as deploy_site

    flags = DeployFlags(
        built=arguments.built,
        no_verify=arguments.no_verify,
        allow_dirty=arguments.allow_dirty,
        allow_rollback=arguments.allow_rollback,
        adopt=arguments.adopt,
    )
    options = _build_options(arguments, progress, scheduler=arguments.scheduler)
    return deploy_site(options, flags)


def translations(arguments: Namespace, progress: Progress) -> Lines:
    """Yield what is missing or out of date in each translation."""
    from site_gen.cli.report import translation_report
    from site_gen.publish.mkdocs.config import settings_in
    from site_gen.read.dictionary import read_dictionary

    root = _dictionary_root()
    dictionary, problems = read_dictionary(root, settings_in(root).demos)
    yield from translation_report(dictionary, problems)


def import_latex(arguments: Namespace, progress: Progress) -> Lines:
    """Import a LaTeX glossary, or repeat the earlier imports, and yield a summary."""
    from site_gen.publish.provenance import counting_import_as_committed

    if arguments.files:
        yield from _import_and_write_back(arguments, progress)
    else:
        # What a repeated import writes from committed sources counts as committed, so it can be deployed.
        with counting_import_as_committed(_dictionary_root()):
            yield from _import_and_write_back(arguments, progress)


def _import_and_write_back(arguments: Namespace, progress: Progress) -> Lines:
    """Import a LaTeX glossary, write the demos' numbers back into its book, and yield a summary."""
    from site_gen.latex.importer import import_latex
    from site_gen.latex.write_back import write_back

    root = _dictionary_root()
    summary, problems = import_latex(
        root, arguments.files, progress, draft=arguments.draft, language=arguments.language
    )
    yield from summary

    try:
        has_replaced_picture_data = yield from write_back(root, progress, replaces_data=arguments.update)
        if has_replaced_picture_data:  # Another import draws the pictures from the new data.
            second_summary, second_problems = _import_changed_latex(root, progress)
            yield from second_summary
            problems += second_problems
    except Problems as failure:
        problems += failure.problems
    if problems:
        raise Problems(problems)


def _import_changed_latex(root: Path, progress: Progress) -> tuple[list[str], list[Problem]]:
    """Repeat the imports whose sources have changed, and return a summary and the problems."""
    from site_gen.latex.importer import import_latex

    return import_latex(root, files=[], progress=progress, only_changed=True)


def _build_options(arguments: Namespace, progress: Progress, **other_options: Any) -> BuildOptions:
    """Return the options for building the dictionary that contains the current directory."""
    return BuildOptions(_dictionary_root(), progress, arguments.jobs, **other_options)


def _dictionary_root() -> Path:
    """Return the folder of the dictionary that contains the current directory."""
    return layout.find_root(Path.cwd())
