"""Runs other programs as a job, which gives them a fresh folder, limits and an end to all their processes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from site_gen.limits import Limits
from site_gen.run.attempt import run_job
from site_gen.run.interpreter import Interpreter
from site_gen.run.job import Job, Result

INSTALL_SECONDS = 1800
LAST_LINES = 12
DRIVER = """
import os, subprocess, sys
os.remove(__file__)
del os.environ["PYTHONPATH"]
for command in {commands!r}:
    if status := subprocess.call(command, env=os.environ | {variables!r}):
        sys.exit(status)
"""


def run_programs(
    commands: Sequence[Sequence[str]], variables: Mapping[str, str], files: dict[str, bytes], limits: Limits
) -> Result:
    """One after another, until one fails. Installing packages is allowed for on top of the limits."""
    driver = DRIVER.format(commands=commands, variables=dict(variables)).encode()
    roomy = replace(
        limits,
        timeout=limits.timeout + INSTALL_SECONDS,
        memory_gib=limits.memory_gib + 1,
        files_mb=float("inf"),
    )
    return run_job(Job(".driver.py", driver, files, (1,), None, roomy), Interpreter.of_builder(), preload=())


def complaint(ran: Result) -> str | None:
    last_lines = ran.blocks[0].output.strip().splitlines()[-LAST_LINES:]
    return "\n".join([ran.failure.summary, *(f"| {line}" for line in last_lines)]) if ran.failure else None
