"""Step 2 of a build: turn each demo into a `Job`, and run each job to get a `Result`.

Start reading at `runner.py`, which reuses a result from `result_cache.py` or submits the job to one of the
`executors.py`. `variants.py` runs demos with other parameter values, `checks.py` parses checks, and
`failures.py` explains why a demo failed. The folders are:

- `environment/`: the Python, packages and programs that a demo runs with.
- `process/`: the builder's side of starting, sandboxing and monitoring a demo's process.
- `worker/`: the code that runs in that process and in its parents.
- `output/`: the parsing and cleaning of what the process printed and logged.
"""
