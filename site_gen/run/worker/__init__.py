"""The code on the demo's side. It runs in the demo's own environment, so it needs only the standard library,
and IPython for a notebook. `jupyter.py` serves `verify` alone.

Start reading at `__main__.py`. Three kinds of process run here, each a fork of the one before:

- `fork_server.py` imports numpy and pyplot once, and forks a supervisor for each run.
- `supervisor.py` forks one demo, waits for it, kills every process that it left, and exits.
- `script.py` enters the sandbox (`landlock.py`, `audit_hook.py`), has `execution.py` run the script while
  `recording/` logs its results, and exits through `teardown.py`.
"""
