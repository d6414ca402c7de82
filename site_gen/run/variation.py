"""The settings of a run that differ between machines."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Variation:
    """A hash seed, a time zone and an order of files. A build uses the defaults, `verify` others."""

    hash_seed: int = 0  # A fixed seed makes a rebuild equal a clean build.
    time_zone: str = "UTC"
    listing_order: str = ""  # Folders are listed "ascending", "descending", or else as the disk has them.
