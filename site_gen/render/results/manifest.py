"""What Python in the browser has to know of a demo. A build writes it, and `site_gen/browser/` reads it."""

from dataclasses import dataclass

from site_gen.read.demos.block import Block
from site_gen.render.results.privacy import Privacy
from site_gen.render.results.slots import Slots
from site_gen.run.job import Job
from site_gen.run.result import Result


@dataclass(frozen=True)
class DeclaredPackages:
    """The packages that a demo's author has declared, by where a browser may take them from."""

    # The build's pins, keyed by name. Pyodide's own build of a package comes first.
    from_pypi: dict[str, str]
    from_pyodide: list[str]  # These may have come from another index, so PyPI must not be asked for them.
    wheels: list[str]  # The paths of the inputs that are wheels.
    # The build took these from a folder, a repository, a URL or an index of their own.
    unavailable: list[str]


@dataclass(frozen=True)
class Manifest:
    """A demo without its inputs. It holds only what its pages and downloads publish too."""

    job: Job
    input_paths: list[str]
    blocks: tuple[Block, ...]
    prologue_line_count: (
        int  # The number of lines that must stay first, for the docstring and `from __future__`.
    )
    varies: list[str]
    privacy: Privacy
    packages: DeclaredPackages
    slots: Slots
    default_result: (
        Result  # The default run, with its texts and quoted values, but without the content of its files.
    )
