"""What goes into a run. It is a plain value, so it can travel to a cluster."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import basename

from site_gen.limits import Limits
from site_gen.read.header import Header
from site_gen.read.model import Demo, Policy
from site_gen.store import digest


@dataclass(frozen=True)
class Needs:
    """What a script's own header asks for."""

    python: str
    dependencies: tuple[str, ...]
    tools: str

    @classmethod
    def of(cls, header: Header) -> "Needs":
        return cls(header.python, header.dependencies, header.tools)


@dataclass(frozen=True)
class Job:
    name: str  # Its results are stored under this name, which is the demo's.
    path: str  # The script's path in the dictionary decides where inputs such as ../a.csv lie.
    script: bytes = field(repr=False)
    inputs: dict[str, bytes] = field(repr=False)  # They are named by their paths from the script.
    block_lines: tuple[int, ...] = (1,)
    needs: Needs | None = None
    limits: Limits = field(default_factory=Limits)
    policy: Policy = field(default_factory=Policy)
    hash_seed: int = 0  # A fixed seed makes a rebuild equal a clean build. `verify` tries others.

    @property
    def filename(self) -> str:
        return basename(self.path)

    @property
    def files(self) -> dict[str, bytes]:
        return {self.filename: self.script, **self.inputs}

    @cached_property
    def key(self) -> str:
        return digest(self, *(part for item in self.files.items() for part in item))


def job_for(demo: Demo) -> Job:
    script = demo.script
    return Job(
        name=demo.name,
        path=f"{demo.folder}/{demo.name}.py",
        # Python reads all line ends alike, so another editor's are no reason to run again.
        script=re.sub(rb"\r\n?", b"\n", script.content.removeprefix(b"\xef\xbb\xbf")),
        inputs=demo.inputs,
        block_lines=tuple(block.line for block in script.blocks),
        needs=Needs.of(script.header) if script.header else None,
        limits=demo.limits,
        policy=demo.policy,
    )


def top_names(inputs: Iterable[str]) -> set[str]:
    """The names by which a script could import these inputs."""
    return {path.partition("/")[0].removesuffix(".py") for path in inputs}
