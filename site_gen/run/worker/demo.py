"""Runs a script as `python -u name.py` does, with a signal to the recorder between its blocks."""

import ast
import os
import sys
import threading
import traceback
from bisect import bisect_right
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType

from .protocol import HOME, TEMPORARY, Request
from .recorder import NEXT_BLOCK, Recorder
from .watch import sitecustomize


def run(request: Request, loaded_at_start: set[str]) -> None:
    script = request["script"]
    _move_in(request, loaded_at_start)
    # Which of these names a script starts with depends on Python's version. Ours is a script too.
    special = {name: value for name, value in vars(sys.modules["__main__"]).items() if name[:2] == "__"}
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(special, __file__=script, __doc__=None)
    main.__loader__ = SourceFileLoader("__main__", script)
    recorder = Recorder(request)
    _fail_with_threads(recorder)
    try:
        exec(_compile(script, request["block_lines"]), vars(main))
    except SystemExit as stop:
        if os.getpid() == recorder.pid:  # the script goes on after a forked child's exit
            frames = traceback.extract_tb(stop.__traceback__)
            recorder.record("exit", next(frame.lineno for frame in frames if frame.filename == script))
        raise
    except BaseException as error:
        recorder.record("error", _describe(error, os.path.dirname(script)))
        sys.exit(1)
    finally:
        recorder.finish(vars(main))  # before Matplotlib closes its figures, at exit


def _move_in(request: Request, loaded_at_start: set[str]) -> None:
    """Make the fork look like an interpreter that was started for this script."""
    folder, name = os.path.split(request["script"])
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.argv[:] = [name]
    sys.orig_argv[1:] = ["-u", name]
    os.environ.update(HOME=f"{request['scratch']}/{HOME}", TMPDIR=f"{request['scratch']}/{TEMPORARY}")
    os.environ["PYTHONPATH"] = os.path.dirname(sitecustomize.__file__)
    os.environ[sitecustomize.SCRATCH_VARIABLE] = request["scratch"]
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None
    if random := sys.modules.get("numpy.random"):
        random.seed()  # or every unseeded demo would draw the launcher's numbers
    for helper in {file.removesuffix(".py") for file in os.listdir()} - loaded_at_start:
        if os.path.isfile(f"{helper}.py") or os.path.isfile(f"{helper}/__init__.py"):
            sys.modules.pop(helper, None)


def _fail_with_threads(recorder: Recorder) -> None:
    """Python prints a thread's exception, and exits with 0 all the same."""

    def on_exception(about: threading.ExceptHookArgs) -> None:
        if about.exc_value and not isinstance(about.exc_value, SystemExit):
            recorder.record("error", _describe(about.exc_value, recorder.folder))

    threading.excepthook = on_exception


def _compile(script: str, block_lines: list[int]) -> CodeType:
    with open(script, "rb") as file:
        tree = ast.parse(file.read(), script)
    body, current = [], 0
    for statement in tree.body:
        block = bisect_right(block_lines, statement.lineno) - 1
        is_docstring = statement is tree.body[0] and ast.get_docstring(tree) is not None
        if block > current and not is_docstring and getattr(statement, "module", "") != "__future__":
            [signal] = ast.parse(f"__import__('sys').audit({NEXT_BLOCK!r}, {block})").body
            body.append(ast.increment_lineno(signal, statement.lineno - 1))
            current = block
        body.append(statement)
    return compile(ast.Module(body, []), script, "exec", dont_inherit=True)


def _describe(error: BaseException, folder: str) -> dict[str, object]:
    """The traceback, cut to the frames of the script and its helpers."""
    whole = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = whole
    while link:
        link.stack[:] = [frame for frame in link.stack if frame.filename.startswith(f"{folder}/")]
        link = link.__cause__ or link.__context__
    last = whole.stack[-1] if whole.stack else None
    return {
        "summary": f"{type(error).__name__}: {error}".partition("\n")[0].removesuffix(": "),
        "traceback": "".join(whole.format()).rstrip(),
        "where": last and (os.path.relpath(last.filename, folder), last.lineno),
        "missing_module": error.name if isinstance(error, ModuleNotFoundError) else None,
    }
