"""What a build is asked for, and where it keeps its own files."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from site_gen import layout
from site_gen.console import Progress
from site_gen.publish.stamp import state_of_tool
from site_gen.store import Store, locked


@dataclass(frozen=True)
class Order:
    root: Path
    progress: Progress
    jobs: int | None = None
    scheduler: str | None = None
    preview_url: str | None = None  # a preview goes into the cache, and leaves the site alone

    @property
    def folder(self) -> Path:
        return self.root / (layout.PREVIEW if self.preview_url else layout.BUILD)

    def notes(self) -> Store:
        """What the last build left for the next. They hold for the tool as it is at this moment."""
        return Store(self.folder, edition=f"{state_of_tool()} {self.preview_url}")

    def lock(self) -> AbstractContextManager[None]:
        return locked(self.folder / "lock", lambda: self.progress(0, 0, "waiting for another build to end"))
