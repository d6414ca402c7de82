"""Remembers the key of each file that a build made, so that the next build can pass over unchanged ones."""

import os
from collections.abc import Mapping
from pathlib import Path

from site_gen.cache import DiskCache

NAME = "keys"


def up_to_date(site_dir: Path, keys: Mapping[str, str], cache: DiskCache) -> set[str]:
    """Return the addresses whose key and file are both as the last build left them."""
    earlier = cache.get(NAME, version=site_dir) or {}
    current = _states(site_dir, keys)
    return {address for address, state in current.items() if earlier.get(address) == state}


def remember(site_dir: Path, keys: Mapping[str, str], cache: DiskCache) -> None:
    """Store the keys that the files in the site's folder have just been made from."""
    cache.set(NAME, _states(site_dir, keys), version=site_dir)


def _states(site_dir: Path, keys: Mapping[str, str]) -> dict[str, tuple[str, int, int, int]]:
    """Return the key, size, inode and ctime of each file that exists. No program can set a ctime back."""
    states = {}
    for address, key in keys.items():
        try:
            status = os.lstat(f"{site_dir}/{address}")
        except OSError:
            continue
        states[address] = key, status.st_size, status.st_ino, status.st_ctime_ns
    return states
