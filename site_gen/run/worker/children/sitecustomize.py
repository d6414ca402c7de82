"""Installs the audit hook in a demo's Python children. Python imports a module of this name at startup."""

import os
import sys

if __name__ == "sitecustomize":
    from importlib import import_module
    from types import ModuleType

    sys.path.remove(os.path.dirname(__file__))
    package = sys.modules["_site_gen_worker"] = ModuleType("_site_gen_worker")
    package.__path__ = [os.path.dirname(os.path.dirname(__file__))]
    import_module("_site_gen_worker.listings").sort_listings()
    import_module("_site_gen_worker.audit_hook").install_in_child()
