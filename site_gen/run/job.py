"""The input of a run. A job is a plain value, so it can be sent to a cluster."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from posixpath import basename, join
from typing import TYPE_CHECKING

from site_gen.cache import hash_of
from site_gen.limits import Limits, Policy
from site_gen.read.demos.block import Block
from site_gen.run.variation import Variation

if TYPE_CHECKING:  # A browser imports this module, and lacks the packages that these two need.
    from site_gen.read.demos.header import Header
    from site_gen.read.model import Demo


@dataclass(frozen=True)
class Requirements:
    """The Python version, packages and tool settings that a script's PEP 723 header asks for."""

    python: str
    dependencies: tuple[str, ...]
    tools: str
    files: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)  # The files of local packages.

    @classmethod
    def of(cls, header: "Header", inputs: Mapping[str, bytes]) -> "Requirements":
        """Return a header's requirements, with the inputs that belong to its local packages."""
        local_sources = header.local_sources
        package_files = []
        for path, content in inputs.items():
            if any(_is_at_or_below(path, source) for source in local_sources):
                package_files.append((path, content))
        return cls(header.python, header.dependencies, header.tools, tuple(package_files))


def _is_at_or_below(path: str, top_path: str) -> bool:
    """Return whether a relative path equals `top_path` or lies inside it. Every path counts as inside "."."""
    return top_path == "." or path == top_path or path.startswith(f"{top_path}/")


@dataclass(frozen=True)
class Job:
    """Everything that is needed to run one demo: its script, inputs, limits and permissions."""

    name: str  # The demo's name, under which results are cached.
    path: str  # The script's path in the dictionary decides where inputs such as ../a.csv lie.
    script: bytes = field(repr=False)
    inputs: dict[str, bytes] = field(repr=False)  # Keyed by path relative to the script.
    block_lines: tuple[int, ...] = (1,)
    requirements: Requirements | None = None
    limits: Limits = field(default_factory=Limits)
    policy: Policy = field(default_factory=Policy)
    variation: Variation = field(default_factory=Variation)
    is_notebook: bool = False
    uses_ipython: bool = False
    needs_ipython: bool = False  # Whether the downloads have to pin IPython.
    cell_magics: tuple[tuple[int, str], ...] = ()  # Each pair is a block and the magics that open its cell.
    defers_figures: tuple[int, ...] = ()  # These blocks leave their figures to the next one.
    blocks_with_value: tuple[int, ...] = ()  # These blocks end in an expression that is displayed.
    blocks_that_may_raise: tuple[int, ...] = ()  # These blocks show an exception, and the script goes on.
    items: tuple[str, ...] = ()  # The run records these items and attributes, beside all plain variables.
    preload: tuple[str, ...] | None = None  # The modules to import in advance, or None for what is safe.
    jupyter_input: str = ""  # This input is a notebook, which Jupyter runs in place of the script.

    @property
    def filename(self) -> str:
        return basename(self.path)

    @property
    def environment_requirements(self) -> Requirements | None:
        """Return what the job's own environment has to hold, or None if the job runs in the builder's."""
        if self.requirements and self.uses_ipython:
            # The script is run in an IPython shell, whether or not its header names that package.
            dependencies = (*self.requirements.dependencies, "ipython")
            return replace(self.requirements, dependencies=dependencies)
        return self.requirements

    @property
    def files(self) -> dict[str, bytes]:
        """Return the contents of the script and its inputs, by their paths from the script's folder."""
        return {self.filename: self.script, **self.inputs}

    def with_blocks(self, blocks: Sequence[Block]) -> "Job":
        """Return a copy of the job whose script is divided into these blocks."""
        numbered_blocks = list(enumerate(blocks))
        # Only the cells of a notebook display their last value, or go on after an exception.
        numbered_cells = numbered_blocks if self.is_notebook else []
        cell_magics = [(index, block.cell_magics) for index, block in numbered_blocks if block.cell_magics]
        return replace(
            self,
            block_lines=tuple(block.line for block in blocks),
            cell_magics=tuple(cell_magics),
            defers_figures=tuple(index for index, block in numbered_blocks if block.defers_figures),
            blocks_with_value=tuple(index for index, cell in numbered_cells if cell.has_value),
            blocks_that_may_raise=tuple(index for index, cell in numbered_cells if cell.may_raise),
        )

    @cached_property
    def key(self) -> str:
        """Return the hash of the job and its files, under which its result is cached."""
        # A value is hashed by its `repr`, and that of a job leaves out its files.
        paths_and_contents = chain.from_iterable(self.files.items())
        return hash_of(self, *paths_and_contents)


def job_for(demo: "Demo") -> Job:
    """Return the job that runs a demo's script."""
    script = demo.script
    requirements = Requirements.of(script.header, demo.inputs) if script.header else None
    job = Job(
        name=demo.name,
        path=join(demo.run_folder, f"{demo.name}.py"),
        script=script.content,
        inputs=demo.inputs,
        requirements=requirements,
        limits=demo.limits,
        policy=demo.policy,
        is_notebook=script.is_notebook,
        uses_ipython=script.uses_ipython,
        needs_ipython=script.needs_ipython,
        items=demo.items,
    )
    return job.with_blocks(script.blocks)


def top_level_module_names(inputs: Iterable[str]) -> set[str]:
    """Return the top-level module names by which a script could import these inputs.

    "plots.py" gives "plots", and "tools/io.py" gives "tools".
    """
    names = set()
    for path in inputs:
        first_part, _, _ = path.partition("/")
        names.add(first_part.removesuffix(".py"))
    return names
