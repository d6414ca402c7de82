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
from site_gen.read.demos.python import imports_among, walk_without_expressions
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.job import Job, top_level_module_names

# These packages decide numbers and pictures, so they are pinned even where another package imports them.
PINNED_IF_LOADED = {"numpy", "scipy", "matplotlib"}


class Packages:
    """The distributions that are installed for one interpreter, with a hash of them all in `digest`."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._folders = list(interpreter.package_folders)
        self._file_lists = {
            distribution: _file_list(distribution) for distribution in distributions(path=self._folders)
        }
        # The lists include a hash of each file, so the digest even tells two builds of one version apart.
        all_file_lists = "".join(sorted(self._file_lists.values()))
        self.digest = hash_of(interpreter.version, platform.machine(), all_file_lists.encode())

        # These two methods remember their answers for as long as this instance lives.
        self.providers = cache(self._find_providers)
        self.version = cache(self._find_version)

    def pins(self, job: Job, loaded_modules: set[str]) -> tuple[str, ...]:
        """Return pinned requirements for what the job's code imports and what its header names.

        `loaded_modules` has the names of the modules that were loaded during the run.
        """
        requirements = {}
        for module in _modules_to_pin(job, loaded_modules):
            for name in self.providers(module):
                requirements[name] = Requirement(name)

        if job.requirements:
            for dependency in job.requirements.dependencies:
                requirement = Requirement(dependency)
                requirements[canonicalize_name(requirement.name)] = requirement

        # The [tool] tables of a header can name another package index than PyPI.
        has_own_index = bool(job.requirements and job.requirements.tools)
        names = sorted(requirements)
        return tuple(self._pin(name, requirements[name], has_own_index=has_own_index) for name in names)

    def _pin(self, name: str, requirement: Requirement, *, has_own_index: bool) -> str:
        """Return the requirement with its installed version, such as `numpy==2.1.0`.

        `has_own_index` says whether the script's header may name another package index than PyPI.
        """
        version = self.version(name)
        if requirement.url:
            return str(requirement)  # The URL already says what to install.
        if not version:
            return str(requirement)  # The package is not installed, as when it is only for another system.

        # A version can end in a label, as 2.1.0+cpu does. PyPI has no such versions, but other indexes do.
        asks_for_label = "+" in str(requirement.specifier)
        keeps_label = has_own_index or asks_for_label
        if not keeps_label:
            version, _, _ = version.partition("+")

        pin = name
        if requirement.extras:
            extras = ",".join(sorted(requirement.extras))
            pin += f"[{extras}]"
        pin += f"=={version}"
        if requirement.marker:
            pin += f"; {requirement.marker}"
        return pin

    def _find_providers(self, module: str) -> list[str]:
        """Return the names of the distributions that provide a module.

        This searches their lists of files, which is much quicker than Python's `packages_distributions`.
        """
        # For the module `six`, this matches a line that starts with "six/", "six.py,", "six.cpython" or
        # "six.abi3".
        file_of_module = re.compile(rf"\n{re.escape(module)}(?:/|\.py,|\.cpython|\.abi3)")
        names: list[str] = []
        for distribution, file_list in self._file_lists.items():
            if file_of_module.search(file_list):
                names.append(canonicalize_name(distribution.name))
        return names

    def _find_version(self, name: str) -> str | None:
        """Return the installed version of a distribution, or None if it is not installed."""
        matches = iter(distributions(name=name, path=self._folders))
        first_match = next(matches, None)
        return None if first_match is None else first_match.version


packages_of = lru_cache(maxsize=64)(Packages)


def _file_list(distribution: Distribution) -> str:
    """Return a distribution's list of files as in its RECORD file.

    A line break is put before the first line, so that a search finds every line in the same way.
    """
    record = distribution.read_text("RECORD")
    if record:
        return f"\n{record}"
    # A system package has no RECORD, so it gets a line such as "yaml/,6.0" for each of its modules.
    module_names = distribution.read_text("top_level.txt") or ""
    return "".join(f"\n{module}/,{distribution.version}" for module in module_names.split())


def _modules_to_pin(job: Job, loaded_modules: set[str]) -> set[str]:
    """Return the modules whose packages a reader needs to run a job, without the demo's own helpers."""
    modules = set(_imported_modules(job))
    modules |= loaded_modules & PINNED_IF_LOADED
    if job.needs_ipython:
        modules.add("IPython")
    helper_paths = [path for path in job.inputs if path.endswith(".py")]
    return modules - top_level_module_names(helper_paths)


def _imported_modules(job: Job) -> Iterator[str]:
    """Yield the modules that the script and its Python inputs import."""
    helpers = [content for path, content in job.inputs.items() if path.endswith(".py")]
    for source in [job.script, *helpers]:
        with suppress(SyntaxError, ValueError):  # A helper that is never imported may be broken.
            statements = walk_without_expressions(ast.parse(source))
            for name, _ in imports_among(statements):
                yield name
