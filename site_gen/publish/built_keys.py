"""Remembers the key of each file that a build made, so that the next build can pass over unchanged ones."""

import os
from collections.abc import Mapping
from pathlib import Path

from site_gen.cache import DiskCache

CACHE_NAME = "keys"


def up_to_date(site_dir: Path, keys: Mapping[str, str], cache: DiskCache) -> set[str]:
    """Return the addresses of the files that need not be made again.

    `keys` has for each address the hash of what its file is made from. A file is up to date if the last
    build into this folder had the same key for it, and nobody has touched the file since.
    """
    last_states = cache.get(CACHE_NAME, version=site_dir) or {}
    unchanged_addresses = set()
    for address, state in _file_states(site_dir, keys).items():
        if last_states.get(address) == state:
            unchanged_addresses.add(address)
    return unchanged_addresses


def remember(site_dir: Path, keys: Mapping[str, str], cache: DiskCache) -> None:
    """Store the keys that the files in the site's folder have just been made from."""
    states = _file_states(site_dir, keys)
    cache.set(CACHE_NAME, states, version=site_dir)


def _file_states(site_dir: Path, keys: Mapping[str, str]) -> dict[str, tuple[str, int, int, int]]:
    """Return the key, size, inode and ctime of each file that exists, by its address.

    A file's key is the hash of what it is made from. Its ctime shows any write, and cannot be set back.
    """
    states = {}
    for address, key in keys.items():
        try:
            status = os.lstat(f"{site_dir}/{address}")
        except OSError:
            continue
        states[address] = key, status.st_size, status.st_ino, status.st_ctime_ns
    return states
