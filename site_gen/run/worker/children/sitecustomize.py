"""Installs the audit hook in a demo's Python children. Python imports a module of this name at startup."""

import os
import sys

if __name__ == "sitecustomize":
    from importlib import import_module
    from types import ModuleType

    children_folder = os.path.dirname(__file__)
    sys.path.remove(children_folder)

    # The worker's modules load under the same name of their own as in `../__main__.py`.
    package = ModuleType("_site_gen_worker")
    package.__path__ = [os.path.dirname(children_folder)]
    sys.modules["_site_gen_worker"] = package

    import_module("_site_gen_worker.listings").sort_listings()
    import_module("_site_gen_worker.audit_hook").install_in_child()
