"""The builder's side of running one job in a sandboxed process.

Start reading at `run_job.py`. It fills a `scratch.py` folder, gets the allowed paths from `sandbox.py`, and
has `monitor.py` start the demo through one of the `fork_servers.py` and enforce its limits. The other side is
in `../worker/`.
"""
