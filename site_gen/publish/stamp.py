"""Notices that nothing has changed since the last build, in less time than importing MkDocs takes."""

from dataclasses import dataclass
from pathlib import Path

from site_gen.disk_state import state_of
from site_gen.publish.destination import Destination
from site_gen.read.history import history_of
from site_gen.run.programs import state_of_programs


@dataclass(frozen=True)
class Stamp:
    """What a build made, and what from."""

    root: Path
    sources: tuple[str, ...]  # The stored results are among them, since `run --force` changes those.
    sources_state: str
    programs: frozenset[str]  # The demos that started a program found PATH in these states.
    head: str | None  # The pages' dates rest on this commit.
    destination: Destination
    colab_url: str | None  # It can change with git's remote, and with the CNAME there.
    site_dir: Path
    site_state: str
    summary: tuple[str, ...]

    def sources_hold(self, root: Path) -> bool:
        return (
            self.root == root
            and self.sources_state == state_of(*self.sources)
            and all(state == state_of_programs() for state in self.programs)
            and self.head == history_of(root).head
            and self.colab_url == self.destination.colab_url()
        )

    def site_holds(self, may_be_edited: bool) -> bool:
        return self.site_dir.is_dir() if may_be_edited else self.site_state == state_of(self.site_dir)
