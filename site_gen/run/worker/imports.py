"""Lets us adjust a module that the demo may or may not import."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


def after_import(name: str, callback: Callable[[Any], None]) -> None:
    """Call `callback` with the module of this name: now if it is loaded, or else when the demo imports it."""
    if name in sys.modules:
        callback(sys.modules[name])
    else:
        sys.meta_path.insert(0, _CallbackFinder(name, callback))


class _CallbackFinder:
    """An import hook that calls a function with one module, as soon as that module's code has run."""

    def __init__(self, module_name: str, callback: Callable[[Any], None]) -> None:
        self.module_name = module_name
        self.callback = callback

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        """Return the module's usual spec with a loader that also calls back. None leaves it to Python."""
        if name != self.module_name:
            return None
        spec = PathFinder.find_spec(name, path)
        if not spec or not spec.loader:
            return spec

        loader: Any = spec.loader
        original_exec_module = loader.exec_module

        def exec_module_and_call_back(module: Any) -> None:
            original_exec_module(module)
            self.callback(module)

        loader.exec_module = exec_module_and_call_back
        return spec
