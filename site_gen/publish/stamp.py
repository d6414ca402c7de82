"""Notices that nothing has changed since the last build, in less time than importing MkDocs takes."""

from dataclasses import dataclass
from pathlib import Path

from site_gen.cache import stat_hash
from site_gen.publish.destination import Destination
from site_gen.read.history import history_of
from site_gen.run.environment.programs import programs_hash


@dataclass(frozen=True)
class Stamp:
    """A record of a build's sources and output, which tells the next build if anything has changed."""

    root: Path
    # The paths of the sources, and of the cached results, which `run --force` changes.
    sources: tuple[str, ...]
    sources_state: str  # The `stat_hash` of those paths.
    programs_hashes: frozenset[str]  # The `programs_hash` at the run of each demo that has started a program.
    head: str | None  # The pages' dates rest on this commit.
    destination: Destination
    colab_url: str | None  # This URL can change with git's remote, and with the CNAME there.
    site_dir: Path
    site_state: str  # The `stat_hash` of the site's folder.
    summary: tuple[str, ...]

    def sources_unchanged(self, root: Path) -> bool:
        """Return whether the sources, the programs on PATH, git's HEAD and the Colab URL are unchanged."""
        if root != self.root:
            return False
        if stat_hash(*self.sources) != self.sources_state:
            return False
        if not self._programs_unchanged():
            return False
        if history_of(root).head != self.head:
            return False
        current_colab_url = self.destination.colab_url()  # It changes with git's remote, which is no source.
        return current_colab_url == self.colab_url

    def _programs_unchanged(self) -> bool:
        """Return whether the programs on PATH are as they were for every demo that has started one."""
        if not self.programs_hashes:
            return True
        current_hash = programs_hash()
        return all(earlier_hash == current_hash for earlier_hash in self.programs_hashes)

    def site_unchanged(self) -> bool:
        """Return whether the files of the site are as the build has left them."""
        return stat_hash(self.site_dir) == self.site_state
