"""What a build is asked for, and where it keeps its own files."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from site_gen import layout
from site_gen.locks import file_lock
from site_gen.progress import Progress


@dataclass(frozen=True)
class BuildOptions:
    """The dictionary to build, and the command-line options of the build."""

    root: Path
    progress: Progress
    jobs: int | None = None
    scheduler: str | None = None  # The address of the Dask cluster that runs the demos, if any.
    site_dir: Path | None = None  # This folder replaces 'site_dir' of mkdocs.yml.
    refresh: bool = False  # Demos with `network: true` then run again, and every page is made again.

    @property
    def folder(self) -> Path:
        """The cache folder that holds the build's lock, its stamp and the keys of its files."""
        return self.root / layout.BUILD

    def lock(self) -> AbstractContextManager[None]:
        """Return a context manager that lets only one build of this dictionary run at a time."""

        def report_waiting() -> None:
            done = total = 0  # With no steps to count, the line is shown without a bar.
            self.progress(done, total, "waiting for another build to end")

        return file_lock(self.folder / "lock", report_waiting)
