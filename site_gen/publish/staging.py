"""The folder in which a site is put together. It takes the old site's place only once it is whole."""

import os
import shutil
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


class Staging:
    def __init__(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        self.new, self._old = folder / "new", folder / "old"
        self._old.mkdir(parents=True)
        self.made_at_ns = self._old.stat().st_ctime_ns  # by the disk's own clock

    def can_link_from(self, site: Path) -> bool:
        """Not across disks, and not on all kinds."""
        try:
            os.link(site / "index.html", self._old / ".probe")
        except OSError:
            return False
        return True

    def link_from(self, site: Path, addresses: Collection[str]) -> None:
        for address, file in with_folders(self.new, addresses):
            os.link(f"{site}/{address}", file)

    def swap_into(self, site: Path) -> tuple[str, ...]:
        """The names that it puts there."""
        names = tuple(os.listdir(self.new))
        with ThreadPoolExecutor(1) as uninterrupted:  # Ctrl-C reaches the main thread alone
            uninterrupted.submit(self._swap, site, names).result()
        return names

    def _swap(self, site: Path, names: tuple[str, ...]) -> None:
        """The folder itself stays, for a server that runs in it; so do its hidden files, as under MkDocs."""
        site.mkdir(parents=True, exist_ok=True)
        for name in {*names, *(name for name in os.listdir(site) if not name.startswith("."))}:
            if os.path.lexists(site / name):
                shutil.move(site / name, self._old / name)
            if name in names:
                shutil.move(self.new / name, site / name)
        shutil.rmtree(self._old)


def with_folders(site: Path, addresses: Collection[str]) -> list[tuple[str, str]]:
    """Each address with its file, whose folder now exists."""
    for folder in set(map(os.path.dirname, addresses)):
        (site / folder).mkdir(parents=True, exist_ok=True)
    return [(address, f"{site}/{address}") for address in addresses]
