"""`site-gen build`: one at a time, and not at all if nothing has changed."""

from pathlib import Path

from site_gen import layout
from site_gen.cache import DiskCache
from site_gen.publish.build_options import BuildOptions
from site_gen.publish.stamp import Stamp
from site_gen.run.environment.interpreter import Interpreter, installation_hash
from site_gen.run.process.fork_servers import FORK_SERVERS, PYPLOT, ForkServerConfig
from site_gen.run.worker.protocol import USES_LINUX


def build(options: BuildOptions, keeps_edited_site: bool = False) -> Stamp:
    """Build the site unless it is up to date, and return the build's stamp.

    With `keeps_edited_site`, edits to the built site are no reason to build again.
    """
    with options.lock():
        cache = DiskCache(options.folder, cache_version=f"{installation_hash()} {options.site_dir}")
        stamp: Stamp | None = cache.get("stamp")
        if stamp and _can_skip_build(stamp, options, keeps_edited_site):
            return stamp

        runs_demos_locally = not options.scheduler
        if USES_LINUX and runs_demos_locally:
            # The fork server starts now, so that its slow imports run in parallel with our own below.
            modules = _modules_to_preload(options.root, cache)
            FORK_SERVERS.ensure_running(ForkServerConfig(Interpreter.of_builder(), modules))
        from site_gen.publish.rebuild import rebuild  # This import loads MkDocs and all the steps.

        return rebuild(options, cache)


def _can_skip_build(last_stamp: Stamp, options: BuildOptions, keeps_edited_site: bool) -> bool:
    """Return whether the site of the last build is still the one that these options ask for."""
    if options.refresh:
        return False
    if options.scheduler:  # The demos run on a cluster, and a stamp cannot tell what has changed there.
        return False
    if not last_stamp.sources_unchanged(options.root):
        return False
    if keeps_edited_site:  # The caller wants the site with any edits, so its folder only has to exist.
        return last_stamp.site_dir.is_dir()
    return last_stamp.site_unchanged()


def _modules_to_preload(root: Path, cache: DiskCache) -> tuple[str, ...]:
    """Return the modules that the next demo will probably import. A wrong forecast only wastes some time."""
    modules_of_last_demo: tuple[str, ...] | None = cache.get("preload")
    if modules_of_last_demo is not None:
        return modules_of_last_demo
    if (root / layout.DEMOS).is_dir():
        return PYPLOT  # Most demos draw a figure.
    return ()
