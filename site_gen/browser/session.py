"""The steps of a run in the browser: `prepare`, `run`, and then `compare` or `report`.

A browser cannot fork. In place of that, the worker copies Python's memory before `run` and puts the copy back
afterwards, so `run` leaves nothing behind but the files in its scratch folder.
"""

import atexit
import base64
import gc
import importlib
import io
import json
import os
import pickle
import random
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from site_gen.browser import packages
from site_gen.browser.edits import EditedScript
from site_gen.browser.report import Reporter
from site_gen.limits import MB
from site_gen.render.results.manifest import Manifest
from site_gen.run.output.gather import result_of
from site_gen.run.output.scrub import Scrubber
from site_gen.run.output.transcript import Transcript
from site_gen.run.process.scratch import ScratchFolder
from site_gen.run.result import Failure, Result
from site_gen.run.worker.audit_hook import AuditHook
from site_gen.run.worker.execution import execute
from site_gen.run.worker.protocol import HOME, LOG, Log, Sandbox

SCRATCH = Path("/tmp/run")
PRINTED = Path("/tmp/printed")
# The files of a browser are nobody's secret, but a file that is written elsewhere would outlive its run.
SANDBOX = Sandbox(readable=[""], listable=[], writable=["/dev"], network=True, local_port=None)
KEPT_MODULES = {"builtins", "os", "sys", "site_gen"}  # A helper of the demo cannot hide these.


class OutputLimit(BaseException):
    """The demo has printed more than its limit allows. `except Exception` does not catch this."""


class Session:
    """One demo in one browser."""

    def __init__(self, pickled: str, language: str, inputs: Any) -> None:
        """`language` is JSON, and `inputs` is a JavaScript array with the bytes of each input."""
        self.manifest: Manifest = pickle.loads(base64.b64decode(pickled))
        contents = [content.to_bytes() for content in inputs]
        self.inputs = dict(zip(self.manifest.input_paths, contents, strict=True))
        self.reporter = Reporter(self.manifest, json.loads(language))

    async def install(self) -> str | None:
        """Install the demo's packages, and return the name of one that is not available, if any."""
        self._populate(EditedScript.of(self.manifest, {}, {}))
        try:
            if self.manifest.job.uses_ipython:
                await packages.load_from_pyodide(["ipython", "packaging"])
            await packages.install_declared(self.manifest.packages, str(self.scratch.folder))
        except packages.MissingPackage as missing:
            return str(missing)
        return None

    async def prepare(self, changes: str) -> None:
        """Write the script with the reader's changes, which are JSON, and import what it needs."""
        fields = json.loads(changes)
        edits = {int(block): code for block, code in fields["edits"].items()}
        lines = {int(number): line for number, line in fields["lines"].items()}
        self._populate(EditedScript.of(self.manifest, edits, lines))
        for requirement in self.script.packages:
            with suppress(packages.MissingPackage):  # The run itself reports the import that fails.
                await packages.install(requirement)
        await packages.import_ahead(self.scratch.job)

    def _populate(self, script: EditedScript) -> None:
        os.chdir("/")
        shutil.rmtree(SCRATCH, ignore_errors=True)
        self.script = script
        self.scratch = ScratchFolder(SCRATCH, script.job(self.inputs))
        self.request = self.scratch.populate(SANDBOX)
        (SCRATCH / LOG).touch()
        os.chdir(self.scratch.folder)  # Matplotlib looks here for a matplotlibrc when it is imported.

    def run(self) -> None:
        """Run the prepared script, with its output going into a file."""
        job = self.scratch.job
        _print_into_file(job.limits.output_mb)
        gc.freeze()  # The collection at the end then visits only the run's own objects.
        random.seed()  # Otherwise every unseeded run would draw the same numbers.
        importlib.invalidate_caches()
        log = Log(str(SCRATCH))
        exit_code = execute(self.request, job.script, log, AuditHook(self.request, log), KEPT_MODULES)
        if exit_code not in (0, None):
            log.record("exit_code", str(exit_code))
        _close_files()

    def compare(self) -> str:
        """Return as JSON how the run, which had no changes, compares with the build's."""
        return json.dumps(self.reporter.comparison(self._result()))

    def report(self, unchanged_files: str) -> str:
        """Return as JSON what the page shows of the run. The argument is JSON too."""
        return json.dumps(
            self.reporter.parts(self._result(), self.script.blocks, json.loads(unchanged_files))
        )

    def _result(self) -> Result:
        stand_ins = {str(self.scratch.folder): ".", str(SCRATCH / HOME): "~"}
        log = (SCRATCH / LOG).read_bytes()
        transcript = Transcript(PRINTED.read_bytes(), log, self.request["token"], Scrubber(stand_ins))
        failure = transcript.error() or _exit_failure(transcript) or self.script.syntax_error
        if failure:
            failure = self.script.with_places_in_blocks(failure)
        return result_of(self.scratch.job, transcript, dict(self.scratch.output_files()), failure)


class _LimitedFile(io.FileIO):
    """A file that raises `OutputLimit` when it is written beyond a size."""

    megabytes: float

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self.megabytes * MB:
            raise OutputLimit(f"stopped at the limit of {self.megabytes:g} MB of output")
        return super().write(data)


def _print_into_file(megabytes: float) -> None:
    """Send both standard streams into `PRINTED`, unbuffered."""
    descriptor = os.open(PRINTED, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
    streams = []
    for number in (1, 2):
        os.dup2(descriptor, number)
        file = _LimitedFile(number, "a", closefd=False)
        file.megabytes = megabytes
        streams.append(io.TextIOWrapper(file, "utf-8", "backslashreplace", write_through=True))
    sys.stdout, sys.stderr = streams
    vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr)


def _close_files() -> None:
    """Do what Python's exit would do to the files that the script has left open."""
    atexit._run_exitfuncs()
    vars(sys.modules["__main__"]).clear()
    gc.collect()


def _exit_failure(transcript: Transcript) -> Failure | None:
    """Return the failure of a script that has called `sys.exit` with an error."""
    for code in transcript.recorded("exit_code"):
        return Failure(transcript.last_block, f"SystemExit: {code}")
    return None
