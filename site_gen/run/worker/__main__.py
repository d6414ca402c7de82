"""Starts the fork server: python __main__.py SOCKET [MODULE…]"""

import sys

loaded_at_start = set(sys.modules)

if __name__ == "__main__":
    from importlib import import_module
    from types import ModuleType

    # Our modules load under a name of their own, so that a demo can have helpers called `blocks` or `script`.
    worker_folder = sys.path.pop(0)
    package = ModuleType("_site_gen_worker")
    package.__path__ = [worker_folder]
    sys.modules["_site_gen_worker"] = package

    control_fd = int(sys.argv[1])
    preload = sys.argv[2:]
    import_module("_site_gen_worker.listings").sort_listings()
    request = import_module("_site_gen_worker.fork_server").fork_supervisors(control_fd, preload)
    # Only a demo's process gets this far.
    import_module("_site_gen_worker.script").run(request, loaded_at_start)
