"""`site-gen serve`: reads the dictionary again after each change, and renders only what is asked for."""

import gc
import os
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from site_gen import layout, pipeline
from site_gen.pipeline import Rendered
from site_gen.problems import Problem, Problems, SiteGenError, error_message, is_warning, warning
from site_gen.publish import summary
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.mkdocs.config import build_frames, load
from site_gen.publish.mkdocs.options import config_text, settings_from
from site_gen.publish.mkdocs.plan import ThemePlan
from site_gen.publish.mkdocs.plugin import SiteGenPlugin
from site_gen.publish.mkdocs.sources import theme_sources
from site_gen.publish.serve.server import PreviewServer, Snapshot
from site_gen.publish.serve.status import broken_pages, running_demos
from site_gen.publish.serve.terminal import Terminal
from site_gen.publish.serve.watcher import Watcher
from site_gen.read.dictionary import Reader
from site_gen.read.import_record import ImportRecord, read_records, reasons_to_import, watched_files
from site_gen.render.model import Settings
from site_gen.render.site import Site
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.runner import Runner, open_runner

# Pages wait this many seconds for demos, at the start and after an edit, before they show without the
# results.
FIRST_WAIT_SECONDS, WAIT_SECONDS = 10, 1.5
# While many demos run, the browser reloads for their results no more often than this.
SECONDS_BETWEEN_RELOADS = 2
SECONDS_FOR_PAGE = 0.1  # After a change, the browser gets this long to fetch its page undisturbed.
RESULT_POLL_SECONDS = 0.2  # While demos run, the session looks for their results this often.

Importer = Callable[[], tuple[list[str], list[Problem]]]  # An importer returns summary lines and problems.


def serve(options: BuildOptions, port: int, import_latex: Importer) -> Iterator[str]:
    """Serve a preview until it is interrupted, and yield lines for the terminal after each change."""
    try:
        server = PreviewServer(port)
    except (OSError, OverflowError) as error:  # A port above 65535 raises OverflowError.
        raise SiteGenError(f"cannot serve on port {port} ({error}); choose another with --port") from None
    with (
        server,
        closing(Watcher(options.root)) as watcher,
        open_runner(options.root, options.progress, options.jobs) as runner,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"Serving at {server.url} (Ctrl-C ends it)"
        session = _Session(runner, server.url)
        session.watch_sources(watcher)
        while True:
            yield from _update_preview(server, session, import_latex)
            session.wait_for_change(watcher)


def _update_preview(server: PreviewServer, session: "_Session", import_latex: Importer) -> Iterator[str]:
    """Have the server show the dictionary as it is now, or its error, and yield lines for the terminal."""
    start_time = time.monotonic()
    server.expect_next_snapshot()  # Requests now wait a moment for the snapshot that is made below.
    try:
        yield from session.import_changes(import_latex)
        snapshot, lines = session.refresh(start_time)
    except Problems as error:
        snapshot = Snapshot(error=str(error))
        lines = session.terminal.new_problems(error.problems)
    except (SiteGenError, OSError) as error:
        message = error_message(error)
        snapshot = Snapshot(error=message)
        lines = [message]
    except Exception:  # The preview goes on, since the next edit may fix whatever this one broke.
        message = traceback.format_exc()
        snapshot = Snapshot(error=message)
        lines = [message]
    server.show(snapshot)
    yield from lines


class _Session:
    """What a preview keeps from one change to the next."""

    def __init__(self, runner: Runner, url: str) -> None:
        self.root = runner.root
        self.runner = runner
        self.url = url
        self.reader = Reader(self.root)
        self.seconds_to_wait_for_demos: float = FIRST_WAIT_SECONDS
        self.settings: Settings | None = None
        # This plugin holds the frames, which are the themed pages that MkDocs last built for us to fill.
        self.plugin: SiteGenPlugin | None = None
        self.theme_sources = [self.root / name for name in (layout.CONFIG, "docs", layout.TEMPLATES)]
        self.latex_sources: list[Path] = []
        self.import_warnings: list[str] = []  # These are the warnings of the latest import.
        self.terminal = Terminal()

    def import_changes(self, import_latex: Importer) -> Iterator[str]:
        """Import the LaTeX sources if any has changed, and yield the lines to print.

        Raise the import's problems if they kept a changed source from being imported.
        """
        import_records = read_records(self.root)
        if not _needs_import(self.root, import_records):
            return
        self.latex_sources = list(watched_files(self.root, import_records))

        lines, problems = import_latex()
        self.import_warnings = [line for line in lines if is_warning(line)]
        yield from (line for line in lines if not is_warning(line))
        if not problems:
            return

        records_after_import = read_records(self.root)
        if _needs_import(self.root, records_after_import):
            raise Problems(problems)
        # Every change was imported in spite of the problems, so the preview shows them only as warnings.
        self.import_warnings += [warning(problem) for problem in problems]

    def refresh(self, start_time: float) -> tuple[Snapshot, list[str]]:
        """Read the dictionary again, start the demos that changed, and return a snapshot and lines to print.

        `start_time` is the monotonic time at which the change was noticed.
        """
        if not self.settings:
            self.settings = self._load_settings()
            self.plugin = None  # The plugin holds pages that MkDocs themed with the old settings.
        preview = pipeline.preview(self.runner, self.settings, self.reader, self.seconds_to_wait_for_demos)
        self.seconds_to_wait_for_demos = WAIT_SECONDS  # Only the first refresh waits longer for the demos.
        snapshot = self._snapshot_of(preview)

        lines = self.terminal.new_warnings(snapshot.warnings)
        lines += self.terminal.new_problems(preview.problems)
        if snapshot.error:
            return snapshot, lines

        if snapshot.unfinished_demos:
            status = f"Still running: {', '.join(snapshot.unfinished_demos)}."
        else:
            status = " ".join(summary.of_contents(preview))
        seconds = time.monotonic() - start_time
        lines.append(f"{status} Built in {seconds:.2f} s.")
        return snapshot, lines

    def _load_settings(self) -> Settings:
        """Read mkdocs.yml, note which files its theme is made from, and return its settings."""
        config, plugin = load(self.root, site_url=self.url)
        self.theme_sources = theme_sources(config)
        return settings_from(config, plugin.config)

    def _snapshot_of(self, preview: Rendered) -> Snapshot:
        """Return what the server needs to show a rendered dictionary, with its problems and warnings."""
        # The plugin's `frames` are pages that MkDocs has themed, with placeholders that our content fills.
        plugin = self._plugin_with_themed_pages(preview.site)
        demos = preview.dictionary.demos
        unfinished_demos = sorted(demos.keys() - preview.runs.results.keys())
        list_running_demos = partial(running_demos, self.runner, demos)
        error = str(Problems(preview.problems)) if preview.problems else None
        site_warnings = summary.of_warnings(preview, plugin.markdown_extension.warnings)
        warnings = [*self.import_warnings, *site_warnings]
        return Snapshot(
            files=plugin.frames.site_contents(preview.site),
            unfinished_demos=unfinished_demos,
            list_running_demos=list_running_demos if self.runner.is_busy() else None,
            error=error,
            warnings=warnings,
            broken_pages=broken_pages(preview),
        )

    def _plugin_with_themed_pages(self, site: Site) -> SiteGenPlugin:
        """Return a plugin that holds the site's frames, which are the themed pages that we fill.

        MkDocs builds new frames only if the last ones no longer fit the site.
        """
        if self.plugin and _frames_still_fit(self.plugin, site, self.root):
            return self.plugin
        config, plugin = load(self.root, site_url=self.url)
        build_frames(site, config, plugin)
        self.plugin = plugin
        return plugin

    def watch_sources(self, watcher: Watcher) -> bool:
        """Have the watcher watch all current sources, and return whether any watch is new."""
        standard_sources = [self.root / name for name in layout.SOURCES]
        sources = {*standard_sources, *self.theme_sources, *self.reader.other_sources, *self.latex_sources}
        for source in standard_sources:
            sources.update(_link_targets(source))

        # A demo's result also depends on the installed packages, and on the code of editable installs.
        interpreter = Interpreter.of_builder()
        sources.update(Path(path) for path in interpreter.editable_code())
        package_folders = [Path(folder) for folder in interpreter.package_folders]

        # A result that another process saves to the cache has to wake `wait_for_change` too.
        cache_folder = self.runner.cache.folder
        cache_folder.mkdir(parents=True, exist_ok=True)
        sources.add(cache_folder)

        # A source may itself be a symbolic link, so its target is watched too.
        real_paths = {path.resolve() for path in sources}
        return watcher.watch(sources | real_paths, flat_folders=package_folders)

    def wait_for_change(self, watcher: Watcher) -> None:
        """Block until a source is edited, or until demos have results that the pages lack."""
        time.sleep(SECONDS_FOR_PAGE)  # The browser asks for its page now, and the work below would slow that.
        has_new_watch = self.watch_sources(watcher)
        if has_new_watch:
            return  # A new source may have changed before it was watched.
        # The browser has just reloaded, and should not reload again at once for each demo that finishes.
        next_reload_time = time.monotonic() + SECONDS_BETWEEN_RELOADS
        gc.collect(generation=1)  # Collecting garbage while idle avoids a long pause after the next edit.

        edited_paths = self._wait_for_edits_or_results(watcher, next_reload_time)
        if any(self._may_affect_theme(path) for path in edited_paths):
            self.settings = None  # The next refresh then loads the settings and applies the theme again.

    def _wait_for_edits_or_results(self, watcher: Watcher, next_reload_time: float) -> set[Path]:
        """Block until sources are edited or demos have new results, and return the edited paths, if any."""
        cache_folder = self.runner.cache.folder
        while True:
            are_demos_running = self.runner.is_busy()
            # While demos run, their results are taken only now and then, since the browser reloads each time.
            has_waited_enough = time.monotonic() > next_reload_time
            may_take_results = has_waited_enough or not are_demos_running
            if may_take_results and self.runner.take_new_results():
                return set()

            timeout = RESULT_POLL_SECONDS if are_demos_running else None
            changed_paths = watcher.changes(timeout)
            edited_paths = {path for path in changed_paths if not path.is_relative_to(cache_folder)}
            if edited_paths:
                return edited_paths

    def _may_affect_theme(self, path: Path) -> bool:
        """Return whether a changed file lies outside the entries, translations, demos and LaTeX sources."""
        demos_dir = self.settings.demos.folder if self.settings else layout.DEMOS
        folder_names = (layout.ENTRIES, layout.TRANSLATIONS, demos_dir)
        content_sources = [(self.root / name).resolve() for name in folder_names]
        content_sources += self.latex_sources
        return not any(path.is_relative_to(source) for source in content_sources)


def _needs_import(root: Path, import_records: dict[str, ImportRecord]) -> bool:
    """Return whether the files that were imported from LaTeX may be out of date."""
    reasons = reasons_to_import(root, import_records)
    return any(reasons)


def _frames_still_fit(plugin: SiteGenPlugin, site: Site, root: Path) -> bool:
    """Return whether a plugin's frames, the pages that MkDocs has themed, would be the same for this site."""
    new_plan = ThemePlan.of(site, config_text(root))  # A plan lists the pages, menus and titles to theme.
    return plugin.plan == new_plan and plugin.markdown_extension.is_current_for(site)


def _link_targets(folder: Path) -> Iterator[Path]:
    """Yield the targets of the symbolic links below a folder.

    The targets need watches of their own, since the watch of a folder does not follow links.
    """
    if not folder.is_dir():
        return
    children = list(os.scandir(folder))
    for child in children:
        if child.is_symlink():
            yield Path(child).resolve()
        elif child.is_dir() and not layout.is_clutter(child.name):
            yield from _link_targets(Path(child))
