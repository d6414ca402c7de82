"""What one demo may use and reach. The names are those of the options in `mkdocs.yml` and in an entry."""

import os
from dataclasses import dataclass

MB, GIB = 10**6, 2**30


@dataclass(frozen=True)
class Limits:
    """The limits on one demo's time in seconds, memory, output and written files."""

    timeout: float = 300
    memory_gib: float = 4
    output_mb: float = 10
    files_mb: float = 100


@dataclass(frozen=True)
class Policy:
    """What a demo may reach beyond its inputs."""

    reads: tuple[str, ...] = ()
    network: bool = False
    local_port: int | None = None  # `verify` serves the inputs there.

    def readable_paths(self) -> list[str]:
        """Return the paths that the demo may read besides its inputs, with `~` expanded."""
        return [os.path.expanduser(path) for path in self.reads]
