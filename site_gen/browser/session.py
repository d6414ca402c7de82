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
OUTPUT_FILE = Path("/tmp/printed")
# The files of a browser are nobody's secret, but a file that is written elsewhere would outlive its run.
SANDBOX_PERMISSIONS = Sandbox(readable=[""], listable=[], writable=["/dev"], network=True, local_port=None)
UNSHADOWABLE_MODULES = {"builtins", "os", "sys", "site_gen"}  # A helper of the demo cannot hide these.
NOTEBOOK_PACKAGES = ("ipython", "packaging")  # We convert a notebook's cells with these, and run them.
STDOUT_DESCRIPTOR = 1
STDERR_DESCRIPTOR = 2


class OutputLimit(BaseException):
    """The demo has printed more than its limit allows. `except Exception` does not catch this."""


class Session:
    """One demo in one browser."""

    def __init__(self, pickled_manifest: str, language_json: str, input_arrays: Any) -> None:
        """Unpack what the page has sent about a demo.

        The manifest is in base64, and `input_arrays` is a JavaScript array with the bytes of each input file.
        """
        self.manifest: Manifest = pickle.loads(base64.b64decode(pickled_manifest))
        contents = [array.to_bytes() for array in input_arrays]
        self.inputs = dict(zip(self.manifest.input_paths, contents, strict=True))
        self.reporter = Reporter(self.manifest, json.loads(language_json))

    async def install(self) -> str | None:
        """Install the demo's packages, and return the name of one that is not available, if any."""
        # The demo's inputs have to be on disk, since some of them may be wheels.
        self._write_scratch_folder(EditedScript.of(self.manifest, edits={}, changed_lines={}))
        try:
            if self.manifest.job.uses_ipython:
                await packages.load_from_pyodide(NOTEBOOK_PACKAGES)
            await packages.install_declared(self.manifest.packages, str(self.scratch.folder))
        except packages.MissingPackage as error:
            return str(error)  # The error's text is just the package's name.
        return None

    async def prepare(self, changes_json: str) -> None:
        """Write the script with the reader's changes, and install and import what it needs."""
        changes = json.loads(changes_json)
        # The keys are block indexes and line numbers, which JSON has turned into strings.
        edits = {int(index): code for index, code in changes["edits"].items()}
        changed_lines = {int(number): line for number, line in changes["lines"].items()}
        self._write_scratch_folder(EditedScript.of(self.manifest, edits, changed_lines))

        for requirement in self.script.packages:
            with suppress(packages.MissingPackage):  # The run itself reports the import that fails.
                await packages.install(requirement)
        await packages.import_ahead(self.scratch.job)

    def _write_scratch_folder(self, script: EditedScript) -> None:
        """Replace the scratch folder by one with this script and the demo's inputs, and change into it."""
        os.chdir("/")  # The working directory may lie in the folder that is about to be removed.
        shutil.rmtree(SCRATCH, ignore_errors=True)

        self.script = script
        self.scratch = ScratchFolder(SCRATCH, script.job(self.inputs))
        # `populate` writes the files, and returns the settings with which `run` later executes the script.
        self.request = self.scratch.populate(sandbox=SANDBOX_PERMISSIONS)
        (SCRATCH / LOG).touch()
        os.chdir(self.scratch.folder)  # Matplotlib looks here for a matplotlibrc when it is imported.

    def run(self) -> None:
        """Run the prepared script, with its output going into a file."""
        job = self.scratch.job
        _print_into_file(job.limits.output_mb)
        # The garbage collection after the run need not search the objects that exist already.
        gc.freeze()
        # Each run starts from the same copy of Python's memory, and would draw the same random numbers.
        random.seed()
        # Python caches the listings of folders, and could overlook the demo's newly written modules.
        importlib.invalidate_caches()

        log = Log(str(SCRATCH))
        audit_hook = AuditHook(self.request, log)
        exit_code = execute(self.request, job.script, log, audit_hook, UNSHADOWABLE_MODULES)
        if exit_code not in (0, None):
            log.record("exit_code", str(exit_code))
        _simulate_python_exit()

    def compare(self) -> str:
        """Return as JSON how the run, which had no changes, compares with the build's."""
        return json.dumps(self.reporter.comparison(self._read_result()))

    def report(self, unedited_files_json: str) -> str:
        """Return as JSON the HTML and the files that the page shows of the run.

        `unedited_files_json` is a list with the base64 of each file that the unedited demo writes in this
        browser. The page marks none of the run's files as changed that equals one of these.
        """
        unedited_files_base64 = json.loads(unedited_files_json)
        html_and_files = self.reporter.parts(self._read_result(), self.script.blocks, unedited_files_base64)
        return json.dumps(html_and_files)

    def _read_result(self) -> Result:
        """Return the result of the last run, from the output, the log and the files that it has left."""
        # The output shows the run's folder as "." and its home folder as "~".
        scrubber = Scrubber({str(self.scratch.folder): ".", str(SCRATCH / HOME): "~"})
        log = (SCRATCH / LOG).read_bytes()
        transcript = Transcript(OUTPUT_FILE.read_bytes(), log, self.request["token"], scrubber)

        # The blocks before a syntax error have run, so a failure in them comes first.
        failure = transcript.error() or _exit_failure(transcript) or self.script.syntax_error
        if failure:
            failure = self.script.with_places_in_blocks(failure)
        output_files = dict(self.scratch.output_files())
        return result_of(self.scratch.job, transcript, output_files, failure)


class _LimitedFile(io.FileIO):
    """A file that raises `OutputLimit` when it is written beyond a size."""

    max_megabytes: float

    def write(self, data: Any) -> int:
        """Write some bytes, or raise `OutputLimit` if the file would then be too large."""
        new_size = self.tell() + len(data)
        if new_size > self.max_megabytes * MB:
            raise OutputLimit(f"stopped at the limit of {self.max_megabytes:g} MB of output")
        return super().write(data)


def _print_into_file(max_megabytes: float) -> None:
    """Send stdout and stderr into OUTPUT_FILE, unbuffered, and limit that file's size."""
    file_descriptor = os.open(OUTPUT_FILE, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
    streams = []
    for stream_descriptor in (STDOUT_DESCRIPTOR, STDERR_DESCRIPTOR):
        os.dup2(file_descriptor, stream_descriptor)
        file = _LimitedFile(stream_descriptor, "a", closefd=False)
        file.max_megabytes = max_megabytes
        streams.append(
            io.TextIOWrapper(file, encoding="utf-8", errors="backslashreplace", write_through=True)
        )
    sys.stdout, sys.stderr = streams
    # A script may print through `sys.__stdout__` too. Type checkers forbid a plain assignment to it.
    vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr)


def _simulate_python_exit() -> None:
    """Run the script's `atexit` handlers and close the files that it left open, as Python's exit would."""
    atexit._run_exitfuncs()
    # Python flushes and closes a file when no variable refers to it any more.
    script_variables = vars(sys.modules["__main__"])
    script_variables.clear()
    gc.collect()


def _exit_failure(transcript: Transcript) -> Failure | None:
    """Return the failure of a script that has called `sys.exit` with an error, or else None."""
    # The log has an exit code only if that code stands for an error.
    error_codes = list(transcript.recorded("exit_code"))
    if not error_codes:
        return None
    return Failure(transcript.last_block, f"SystemExit: {error_codes[0]}")
