"""Starts the fork server: python __main__.py SOCKET [MODULE…]"""

import sys

at_start = set(sys.modules)

if __name__ == "__main__":
    from importlib import import_module
    from types import ModuleType

    # Our modules load under a name of their own, so that a demo can have helpers called `blocks` or `script`.
    package = sys.modules["_site_gen_worker"] = ModuleType("_site_gen_worker")
    package.__path__ = [sys.path[0]]
    del sys.path[0]
    import_module("_site_gen_worker.listings").sort_listings()
    request = import_module("_site_gen_worker.fork_server").fork_supervisors(int(sys.argv[1]), sys.argv[2:])
    import_module("_site_gen_worker.script").run(request, at_start)
