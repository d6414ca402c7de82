"""Notices that nothing has changed since the last build, in less time than importing MkDocs takes."""

import sys
from dataclasses import dataclass
from pathlib import Path

from site_gen import layout
from site_gen.disk_state import state_of
from site_gen.git import remote_url
from site_gen.run.interpreter import Interpreter
from site_gen.run.opened import all_hold
from site_gen.store import digest

TOOL = Path(__file__).parent.parent


@dataclass(frozen=True)
class Stamp:
    """What a site was built from, each as the build saw it."""

    root: Path
    sources: tuple[Path, ...]
    sources_state: str
    results_state: str  # `run --force` changes it
    opened: frozenset[tuple[str, str]]  # the other files that demos opened, each with its digest
    remote: tuple[str, str | None]  # its name and address, which Colab links can rest on
    site_dir: Path
    site_state: str
    built_names: tuple[str, ...]  # in the site's folder, beside any hidden files of the user's
    summary: tuple[str, ...]

    def sources_hold(self, root: Path) -> bool:
        return (
            self.root == root
            and self.sources_state == state_of(*self.sources)
            and self.results_state == state_of(root / layout.RESULTS)
            and self.remote[1] == remote_url(root, self.remote[0])
            and all_hold(self.opened)
        )

    def site_holds(self, strictly: bool) -> bool:
        return self.site_state == state_of(self.site_dir) if strictly else self.site_dir.is_dir()


def own_sources(root: Path) -> list[Path]:
    return [root / name for name in (layout.CONFIG, layout.ENTRIES, layout.DEMOS, layout.TEMPLATES)]


def state_of_tool() -> str:
    return digest(sys.version, Interpreter.of_builder(), state_of(TOOL))
