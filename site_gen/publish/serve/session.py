"""`site-gen serve`: reads the dictionary again after each change, and renders only what is asked for."""

import gc
import os
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import filterfalse
from pathlib import Path

from site_gen import layout, pipeline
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
from site_gen.read.import_record import changed_sources, records, watched_files
from site_gen.render.model import Settings
from site_gen.render.site import Site
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.runner import Runner, running

# Pages wait this many seconds for demos, at the start and after an edit, before they show without the
# results.
FIRST_WAIT_SECONDS, WAIT_SECONDS = 10, 1.5
NEWS_SECONDS = 2  # While many demos run, the browser reloads for their results no more often than this.
SECONDS_FOR_PAGE = 0.1

Importer = Callable[[], tuple[list[str], list[Problem]]]  # An importer returns summary lines and problems.


def serve(options: BuildOptions, port: int, import_latex: Importer) -> Iterator[str]:
    """Serve a preview until it is interrupted, and yield lines for the terminal after each change."""
    try:
        server = PreviewServer(port)
    except (OSError, OverflowError) as error:
        raise SiteGenError(f"cannot serve on port {port} ({error}); choose another with --port") from None
    with (
        server,
        closing(Watcher(options.root)) as watcher,
        running(options.root, options.progress, options.jobs) as runner,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"Serving at {server.url} (Ctrl-C ends it)"
        session = _Session(runner, server.url)
        session.watch_with(watcher)
        while True:
            started = time.monotonic()
            server.expect_next()
            try:
                yield from session.import_changes(import_latex)
                snapshot, lines = session.refresh(started)
            except Problems as found:
                snapshot = Snapshot(error=str(found))
                lines = session.terminal.new_problems(found.problems)
            except (SiteGenError, OSError) as error:
                lines = [error_message(error)]
                snapshot = Snapshot(error=lines[0])
            except Exception:  # Whatever an edit breaks, the next one can fix.
                lines = [traceback.format_exc()]
                snapshot = Snapshot(error=lines[0])
            server.show(snapshot)
            yield from lines
            session.wait_for_change(watcher)


class _Session:
    """What a preview keeps from one change to the next."""

    def __init__(self, runner: Runner, url: str) -> None:
        self.root = runner.root
        self.runner = runner
        self.url = url
        self.reader = Reader(self.root)
        self.wait_seconds: float = FIRST_WAIT_SECONDS
        self.settings: Settings | None = None
        self.plugin: SiteGenPlugin | None = None  # The plugin has the frames, and knows what they depend on.
        self.theme_sources = [self.root / name for name in (layout.CONFIG, "docs", layout.TEMPLATES)]
        self.latex_sources: list[Path] = []
        self.import_warnings: list[str] = []  # These are the warnings of the latest import.
        self.terminal = Terminal()

    def import_changes(self, import_latex: Importer) -> Iterator[str]:
        """Import the LaTeX sources if any has changed, and yield the lines to print.

        Raise the import's problems if they kept a changed source from being imported.
        """
        import_records = records(self.root)
        if not any(changed_sources(self.root, import_records)):
            return
        self.latex_sources = list(watched_files(self.root, import_records))
        lines, problems = import_latex()
        self.import_warnings = list(filter(is_warning, lines))
        yield from filterfalse(is_warning, lines)
        if problems and any(changed_sources(self.root, records(self.root))):
            raise Problems(problems)
        # The dictionary builds in spite of these problems, and the next import repeats them as warnings.
        self.import_warnings += map(warning, problems)

    def refresh(self, started: float) -> tuple[Snapshot, list[str]]:
        """Read the dictionary again, start the demos that changed, and return a snapshot and lines to print.

        `started` is the time at which the change was noticed.
        """
        if not self.settings:
            config, loaded_plugin = load(self.root, site_url=self.url)
            self.theme_sources = theme_sources(config)
            self.plugin = None  # The old frames may not fit the new settings.
            self.settings = settings_from(config, loaded_plugin.config)
        rendered = pipeline.preview(self.runner, self.settings, self.reader, self.wait_seconds)
        self.wait_seconds = WAIT_SECONDS
        plugin = self._plugin_with_frames(rendered.site)
        unfinished = sorted(rendered.dictionary.demos.keys() - rendered.runs.results.keys())
        error = str(Problems(rendered.problems)) if rendered.problems else None
        list_running = partial(running_demos, self.runner, rendered.dictionary.demos)
        warnings = [*self.import_warnings, *summary.of_warnings(rendered, plugin.markdown_extension.warnings)]
        snapshot = Snapshot(
            files=plugin.frames.filled(rendered.site),
            unfinished=unfinished,
            running=list_running if self.runner.is_busy() else None,
            error=error,
            warnings=warnings,
            broken=broken_pages(rendered),
        )
        lines = self.terminal.new_warnings(warnings)
        lines += self.terminal.new_problems(rendered.problems)
        if error:
            return snapshot, lines
        if unfinished:
            state = f"Still running: {', '.join(unfinished)}."
        else:
            state = " ".join(summary.of_contents(rendered))
        return snapshot, [*lines, f"{state} Built in {time.monotonic() - started:.2f} s."]

    def _plugin_with_frames(self, site: Site) -> SiteGenPlugin:
        """Return a plugin whose frames fit the site, and have MkDocs build new ones only if necessary."""
        if self.plugin:
            has_same_plan = self.plugin.plan == ThemePlan.of(site, config_text(self.root))
            if has_same_plan and self.plugin.markdown_extension.is_current_for(site):
                return self.plugin
        config, plugin = load(self.root, site_url=self.url)
        build_frames(site, config, plugin)
        self.plugin = plugin
        return plugin

    def watch_with(self, watcher: Watcher) -> bool:
        """Have the watcher watch all current sources, and return whether any watch is new."""
        builder = Interpreter.of_builder()
        own_sources = [self.root / name for name in layout.SOURCES]
        trees = {*own_sources, *self.theme_sources, *self.reader.other_sources, *self.latex_sources}
        trees.update(map(Path, builder.editable_code()))
        for source in own_sources:
            trees.update(_link_targets(source))
        self.runner.cache.folder.mkdir(parents=True, exist_ok=True)
        trees.add(self.runner.cache.folder)
        trees |= {tree.resolve() for tree in trees}
        return watcher.watch(trees, list(map(Path, builder.package_folders)))

    def wait_for_change(self, watcher: Watcher) -> None:
        """Block until a source is edited, or until demos have results that the pages lack."""
        time.sleep(SECONDS_FOR_PAGE)  # The browser asks for its page now, and the work below would slow that.
        if self.watch_with(watcher):
            return  # A new source may have changed before it was watched.
        shown_at = time.monotonic()
        gc.collect(1)  # Doing it now keeps a long collection out of the next edit's way.
        while True:
            is_running = self.runner.is_busy()
            is_due = not is_running or time.monotonic() - shown_at > NEWS_SECONDS
            if is_due and self.runner.take_news():
                return
            changes = watcher.changes(timeout=0.2 if is_running else None)
            edits = {path for path in changes if not path.is_relative_to(self.runner.cache.folder)}
            if any(map(self._may_affect_theme, edits)):
                self.settings = None  # The next refresh then loads the settings and builds the frames again.
            if edits:
                return

    def _may_affect_theme(self, path: Path) -> bool:
        """Return whether a changed file lies outside the entries, translations, demos and LaTeX sources."""
        demos_dir = self.settings.demos.folder if self.settings else layout.DEMOS
        folders = [(self.root / name).resolve() for name in (layout.ENTRIES, layout.TRANSLATIONS, demos_dir)]
        return not any(map(path.is_relative_to, [*folders, *self.latex_sources]))


def _link_targets(folder: Path) -> Iterator[Path]:
    """Yield where the links below a folder lead. The system reports a change there, not at the link."""
    if not folder.is_dir():
        return
    for item in list(os.scandir(folder)):
        if item.is_symlink():
            yield Path(item).resolve()
        elif item.is_dir() and not layout.is_clutter(item.name):
            yield from _link_targets(Path(item))
