"""Compares the files that two versions of a dictionary build, with their themes, hooks and plugins."""

from collections.abc import Iterator

from site_gen.cache import hash_of
from site_gen.diff.markdown import code_span
from site_gen.parallel import map_in_forks
from site_gen.publish.mkdocs.config import build_frames, load
from site_gen.publish.site_folder import FILE_LIST
from site_gen.render.site import Site

MAX_FORKS = 2  # At most the old and the new site are built at once.
MAX_ADDRESSES = 50  # Only this many new or changed addresses are listed. All that are gone are listed.


def address_changes(before: Site, after: Site, expected: Site | None) -> Iterator[str]:
    """Yield a report item for each address that is gone, new or changed.

    `expected` is the old site plus the changes that the report has already listed. A changed file that comes
    out as expected needs no further item.
    """
    old_hashes, new_hashes = _file_hashes_in_forks([before, after])
    removed_addresses = old_hashes.keys() - new_hashes.keys()
    added_addresses = new_hashes.keys() - old_hashes.keys()
    common_addresses = old_hashes.keys() & new_hashes.keys()
    changed_addresses = _differing_addresses(common_addresses, old_hashes, new_hashes)
    if expected and changed_addresses:
        [expected_hashes] = _file_hashes_in_forks([expected], only_addresses=changed_addresses)
        changed_addresses = _differing_addresses(changed_addresses, expected_hashes, new_hashes)

    for address in sorted(removed_addresses):
        yield f"**gone**: {code_span(address)}"
    yield from _address_items("added", added_addresses)
    yield from _address_items("changed", changed_addresses)


def _differing_addresses(
    addresses: set[str], hashes: dict[str, str], other_hashes: dict[str, str]
) -> set[str]:
    """Return those of the addresses at which two sites have different files, or only one has a file."""
    return {address for address in addresses if hashes.get(address) != other_hashes.get(address)}


def _address_items(label: str, addresses: set[str]) -> Iterator[str]:
    """Yield a labelled item for each of the first addresses, pages first, and one that counts the rest."""
    pages = {address for address in addresses if address.endswith(".html")}
    pages_first = sorted(pages) + sorted(addresses - pages)
    for address in pages_first[:MAX_ADDRESSES]:
        yield f"{label}: {code_span(address)}"
    if len(addresses) > MAX_ADDRESSES:
        yield f"{label}: {len(addresses) - MAX_ADDRESSES:,} more"


def _file_hashes_in_forks(sites: list[Site], only_addresses: set[str] | None = None) -> list[dict[str, str]]:
    """Return the hashes of the built files of each site. `only_addresses` limits which files are hashed.

    Each site is built in a fork, since the hooks of two versions may import modules of the same names.
    """
    # A fork inherits the sites and is sent only an index, so no site has to be pickled.
    indexes = range(len(sites))
    return map_in_forks(lambda index: _file_hashes(sites[index], only_addresses), indexes, forks=MAX_FORKS)


def _file_hashes(site: Site, only_addresses: set[str] | None) -> dict[str, str]:
    """Return the hash of each built file, keyed by address. `only_addresses` limits which are hashed."""
    mkdocs_config, plugin = load(site.original.dictionary.root)
    themed_frames = build_frames(site, mkdocs_config, plugin)
    hashes = {}
    for address, make_content in themed_frames.site_contents(site).items():
        if address == FILE_LIST:  # This file only lists the others.
            continue
        if only_addresses is None or address in only_addresses:
            hashes[address] = hash_of(make_content())
    return hashes
