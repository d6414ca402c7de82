"""Records uncaught exceptions. Of one in a thread or a child process, Python only prints the traceback."""

from __future__ import annotations

import os
import threading
import traceback
from collections.abc import Callable
from typing import Any

from ..imports import after_import
from ..protocol import Log


def watch_threads(log: Log, folder: str) -> None:
    """Log each uncaught exception of a thread as an error of the demo, whose files are in `folder`."""

    def log_exception(hook_arguments: threading.ExceptHookArgs) -> None:
        error = hook_arguments.exc_value
        if error and not isinstance(error, SystemExit):  # `sys.exit` is a normal way to end a thread.
            log.record("error", failure_fields(error, folder))

    threading.excepthook = log_exception


def watch_processes(log: Log, folder: str) -> None:
    """Log each uncaught exception of a `multiprocessing` child as an error of the demo."""
    after_import("multiprocessing.process", lambda module: _log_errors_of(module.BaseProcess, log, folder))


def _log_errors_of(process_class: Any, log: Log, folder: str) -> None:
    """Patch multiprocessing's `BaseProcess` so that an exception in a child's `run` method is logged.

    A subclass may override `run`, so we patch `_bootstrap`, in which every child begins and calls its `run`.
    """
    original_bootstrap = process_class._bootstrap

    def bootstrap(process: Any, *arguments: Any, **options: Any) -> Any:
        """Start a child process as usual, but with a `run` method that logs its exception."""
        process.run = _with_error_logging(process.run, log, folder)
        return original_bootstrap(process, *arguments, **options)

    process_class._bootstrap = bootstrap


def _with_error_logging(run: Callable[[], None], log: Log, folder: str) -> Callable[[], None]:
    """Return a version of `run` that logs its exception as an error of the demo, and raises it again."""

    def run_and_log_error() -> None:
        try:
            run()
        except Exception as error:
            log.record("error", failure_fields(error, folder))
            raise

    return run_and_log_error


def failure_fields(error: BaseException, folder: str) -> dict[str, object]:
    """Return the fields of a `Failure` for an exception, whose traceback keeps only the files in `folder`."""
    report = traceback.TracebackException.from_exception(error)
    _keep_only_frames_in(folder, report)

    outermost_line = None
    innermost_place = None
    if report.stack:
        outermost_frame = report.stack[0]
        innermost_frame = report.stack[-1]
        outermost_line = outermost_frame.lineno
        innermost_place = (os.path.relpath(innermost_frame.filename, folder), innermost_frame.lineno)

    class_name = type(error).__name__
    first_message_line, _, _ = f"{error}".partition("\n")
    summary = f"{class_name}: {first_message_line}".removesuffix(": ")  # The message may be empty.
    missing_module = error.name if isinstance(error, ModuleNotFoundError) else None
    return {
        "summary": summary,
        "traceback": "".join(report.format()).rstrip(),
        "where": innermost_place,
        "top_line": outermost_line,
        "exception": class_name,
        "missing_module": missing_module,
    }


def _keep_only_frames_in(folder: str, report: traceback.TracebackException) -> None:
    """Remove the frames of files outside a folder from a traceback, and from those of its causes."""
    chained_report: traceback.TracebackException | None = report
    while chained_report:
        own_frames = [frame for frame in chained_report.stack if frame.filename.startswith(f"{folder}/")]
        chained_report.stack[:] = own_frames
        chained_report = chained_report.__cause__ or chained_report.__context__
