"""`site-gen build`: one at a time, and not at all if nothing has changed."""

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
        stamps = DiskCache(options.folder, cache_version=f"{installation_hash()} {options.site_dir}")
        may_skip = not options.scheduler and not options.refresh
        stamp: Stamp | None = stamps.get("stamp") if may_skip else None
        if stamp and stamp.sources_unchanged(options.root) and stamp.site_unchanged(keeps_edited_site):
            return stamp
        if not options.scheduler and USES_LINUX:
            # The fork server for the demo that ran last does its imports while we do ours.
            FORK_SERVERS.warm(ForkServerConfig(Interpreter.of_builder(), stamps.get("preload") or PYPLOT))
        from site_gen.publish.rebuild import rebuild  # This import loads MkDocs and all the steps.

        return rebuild(options, stamps)
