"""One `Job` into one `Result`, on whichever machine this is called."""

from pathlib import Path

from site_gen.run import opened
from site_gen.run.attempt import run_job
from site_gen.run.environments import interpreter_for
from site_gen.run.job import Job, Provenance, Result
from site_gen.run.packages import packages_of
from site_gen.run.preload import preload_for
from site_gen.store import user_cache


def execute(job: Job, known: Provenance | None = None, environments: Path | None = None) -> Result | None:
    """None if the job's earlier result, whose provenance is `known`, still holds on this machine."""
    interpreter = interpreter_for(job.needs, environments or user_cache() / "environments")
    if known and known.environment == packages_of(interpreter).digest and opened.all_hold(known.opened):
        return None
    return run_job(job, interpreter, preload_for(job))
