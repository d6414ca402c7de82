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
    sources_state: str
    programs: frozenset[str]  # The demos that started a program found PATH in these states.
    head: str | None  # The pages' dates rest on this commit.
    destination: Destination
    colab_url: str | None  # This URL can change with git's remote, and with the CNAME there.
    site_dir: Path
    site_state: str
    summary: tuple[str, ...]

    def sources_unchanged(self, root: Path) -> bool:
        """Return whether the sources, the programs on PATH, git's HEAD and the Colab URL are unchanged."""
        return (
            self.root == root
            and self.sources_state == stat_hash(*self.sources)
            and all(state == programs_hash() for state in self.programs)
            and self.head == history_of(root).head
            and self.colab_url == self.destination.colab_url()
        )

    def site_unchanged(self, may_be_edited: bool) -> bool:
        """Return whether the built site is unchanged or, with `may_be_edited`, whether its folder exists."""
        if may_be_edited:
            return self.site_dir.is_dir()
        return self.site_state == stat_hash(self.site_dir)
