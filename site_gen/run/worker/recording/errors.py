"""Records uncaught exceptions. Of one in a thread or a child process, Python only prints the traceback."""

from __future__ import annotations

import os
import threading
import traceback
from typing import Any

from ..imports import after_import
from ..protocol import Log


def watch_threads(log: Log, folder: str) -> None:
    """Log each uncaught exception of a thread as an error of the demo."""

    def on_exception(about: threading.ExceptHookArgs) -> None:
        if about.exc_value and not isinstance(about.exc_value, SystemExit):
            log.record("error", describe(about.exc_value, folder))

    threading.excepthook = on_exception


def watch_processes(log: Log, folder: str) -> None:
    """Log each uncaught exception of a `multiprocessing` child as an error of the demo.

    Every child of `multiprocessing` begins in `_bootstrap`, which calls `run` and prints its exception.
    """

    def wrap(module: Any) -> None:
        bootstrap = module.BaseProcess._bootstrap

        def watched_bootstrap(process: Any, *arguments: Any, **options: Any) -> Any:
            run = process.run

            def watched_run() -> None:
                try:
                    run()
                except Exception as error:
                    log.record("error", describe(error, folder))
                    raise

            process.run = watched_run
            return bootstrap(process, *arguments, **options)

        module.BaseProcess._bootstrap = watched_bootstrap

    after_import("multiprocessing.process", wrap)


def describe(error: BaseException, folder: str) -> dict[str, object]:
    """Return the fields of a `Failure` for an exception, whose traceback keeps only the files in `folder`."""
    whole = traceback.TracebackException.from_exception(error)
    chained: traceback.TracebackException | None = whole
    while chained:
        chained.stack[:] = [frame for frame in chained.stack if frame.filename.startswith(f"{folder}/")]
        chained = chained.__cause__ or chained.__context__
    where = None
    if whole.stack:
        innermost = whole.stack[-1]
        where = os.path.relpath(innermost.filename, folder), innermost.lineno
    class_name = type(error).__name__
    first_line = f"{class_name}: {error}".partition("\n")[0]
    return {
        "summary": first_line.removesuffix(": "),
        "traceback": "".join(whole.format()).rstrip(),
        "where": where,
        "top_line": whole.stack[0].lineno if whole.stack else None,
        "exception": class_name,
        "missing_module": error.name if isinstance(error, ModuleNotFoundError) else None,
    }
