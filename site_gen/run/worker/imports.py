"""Lets us adjust a module that the demo may or may not import."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


def after_import(name: str, then: Callable[[Any], None]) -> None:
    """Call `then` with a module, now or when the demo imports it."""

    class Finder:
        def find_spec(self, wanted: str, path: Any, target: Any = None) -> ModuleSpec | None:
            spec = PathFinder.find_spec(wanted, path) if wanted == name else None
            if spec and spec.loader:
                load = spec.loader.exec_module

                def load_then_call(module: Any) -> None:
                    load(module)
                    then(module)

                vars(spec.loader)["exec_module"] = load_then_call
            return spec

    if name in sys.modules:
        then(sys.modules[name])
    else:
        sys.meta_path.insert(0, Finder())
