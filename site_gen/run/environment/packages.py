"""What an interpreter has installed, and the pins that let a reader install the same."""

import ast
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.metadata import Distribution, distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from site_gen.cache import hash_of
from site_gen.read.demos.python import all_statements, imports_among
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.job import Job, top_names

# These packages decide numbers and pictures, so they are pinned even where another package imports them.
ALWAYS_PINNED = {"numpy", "scipy", "matplotlib"}


class Packages:
    """The distributions that are installed for one interpreter, with a hash of them all in `digest`."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._folders = list(interpreter.package_folders)
        self._records = {installed: _record(installed) for installed in distributions(path=self._folders)}
        # A record holds the hash of each file, so another build of the same version differs too.
        records = "".join(sorted(self._records.values())).encode()
        self.digest = hash_of(interpreter.version, platform.machine(), records)
        self.providers = cache(self._providers)
        self.version = cache(self._version)

    def pins(self, job: Job, loaded: set[str]) -> tuple[str, ...]:
        """Return pinned requirements for what the job's code imports and what its header names.

        `loaded` has the names of the modules that were loaded during the run.
        """
        modules = set(_imports(job)) | (loaded & ALWAYS_PINNED)
        if job.needs_ipython:
            modules.add("IPython")
        modules -= top_names(path for path in job.inputs if path.endswith(".py"))
        wanted = {}
        for module in modules:
            for name in self.providers(module):
                wanted[name] = Requirement(name)
        has_own_index = False
        if job.requirements:
            has_own_index = bool(job.requirements.tools)
            for declared in map(Requirement, job.requirements.dependencies):
                wanted[canonicalize_name(declared.name)] = declared
        return tuple(self._pin(name, wanted[name], has_own_index) for name in sorted(wanted))

    def _pin(self, name: str, requirement: Requirement, has_own_index: bool) -> str:
        """Return the requirement with its installed version, such as `numpy==2.1.0`."""
        version = self.version(name)
        if requirement.url or not version:  # A marker can leave it uninstalled.
            return str(requirement)
        extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
        marker = f"; {requirement.marker}" if requirement.marker else ""
        # PyPI has no build such as +cpu, so a reader can install one only if the header says from where.
        if not has_own_index and "+" not in str(requirement.specifier):
            version, _, _ = version.partition("+")
        return f"{name}{extras}=={version}{marker}"

    def _providers(self, module: str) -> list[str]:
        """Return the names of the distributions that provide a module.

        Python's `packages_distributions` would take longer than a demo.
        """
        files = re.compile(rf"\n{re.escape(module)}(?:/|\.py,|\.cpython|\.abi3)")
        installed = (candidate for candidate, record in self._records.items() if files.search(record))
        return [canonicalize_name(candidate.name) for candidate in installed]

    def _version(self, name: str) -> str | None:
        """Return the installed version of a distribution, or None if it is not installed."""
        for installed in distributions(name=name, path=self._folders):
            return installed.version
        return None


packages_of = lru_cache(maxsize=64)(Packages)


def _record(distribution: Distribution) -> str:
    """Return a distribution's list of files, one to a line. A system package lists only its modules."""
    if record := distribution.read_text("RECORD"):
        return f"\n{record}"
    modules = (distribution.read_text("top_level.txt") or "").split()
    return "".join(f"\n{module}/,{distribution.version}" for module in modules)


def _imports(job: Job) -> Iterator[str]:
    """Yield the modules that the script and its Python inputs import."""
    helpers = [content for path, content in job.inputs.items() if path.endswith(".py")]
    for source in [job.script, *helpers]:
        with suppress(SyntaxError, ValueError):  # A helper that is never imported may be broken.
            statements = all_statements(ast.parse(source))
            for name, _ in imports_among(statements):
                yield name
