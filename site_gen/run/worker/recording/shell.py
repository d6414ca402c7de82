"""Runs a notebook's cells in IPython, and hands what they display to the recorder.

Only a demo that came from Jupyter imports this module.
"""

from __future__ import annotations

import ast
import sys
import warnings
from importlib.util import decode_source
from types import CodeType, ModuleType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ..blocks import assigned_by, statements_by_block
from ..protocol import Bundle, Request
from .displays import bundle_of, error_bundle, without_memory_addresses
from .recorder import Recorder

FIGURE = "application/x-matplotlib-figure"  # This form holds the figure itself, which `Figures` draws.


class Compiler(CachingCompiler):
    """Compiles the running cell from the script's own statements, so that it has the script's lines."""

    script = cell = ""
    statements: list[ast.stmt]

    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.AST:
        if source.strip() == self.cell.strip():
            return ast.Module(list(self.statements), [])
        return super().ast_parse(source, filename, symbol)

    def __call__(self, source: Any, filename: str, symbol: str, **options: Any) -> CodeType:
        # `%%time` takes the last expression out of its statement.
        own = [*self.statements, getattr(self.statements[-1], "value", None)]
        is_own = isinstance(source, ast.AST) and any(node in own for node in ast.iter_child_nodes(source))
        return super().__call__(source, self.script if is_own else filename, symbol, **options)


class Publisher(DisplayPublisher):
    """Receives what `display`, `update_display` and `clear_output` send."""

    shell: Any

    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        recorder: Recorder = self.shell.recorder
        name = (options.get("transient") or {}).get("display_id")
        animation = recorder.figures.animations.by_player.get(str(data.get("text/html")))
        figure = animation._fig if animation else data.get(FIGURE)
        # An update replaces every display of its name, and so does a new display of that name.
        earlier = self.shell.displays_by_name.setdefault(name, []) if name else []
        if figure is not None and not options.get("update"):
            recorder.figures.show(figure, if_changed=True, again=True)
            if picture := recorder.figures.pictures.get(figure):
                earlier.append(picture.display)
            return
        bundle = bundle_of(data) if figure is None else recorder.figures.redraw(figure)
        for display in earlier:
            recorder.update(display, bundle)
        if not options.get("update"):
            earlier.append(recorder.display(bundle))

    def clear_output(self, wait: bool = False) -> None:
        self.shell.recorder.clear(wait)


class LastExpression(DisplayHook):
    """Displays the value of a cell's last expression, with no `Out[1]:` before it."""

    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.display_pub.publish(format_dict, md_dict)


class Shell(InteractiveShell):
    """An IPython shell that behaves as Jupyter's kernel does, with the recorder in place of a browser."""

    kernel = None  # pandas lays tables out for Jupyter if the shell has this attribute.
    recorder: Recorder
    displays_by_name: dict[str, list[str]]  # The ids of the displays that have each `display_id`.
    may_raise = False  # Whether the running cell has the tag `raises-exception`.
    unexpected_errors: list[BaseException]
    last_error: BaseException | None = None

    def transform_cell(self, raw_cell: str) -> str:
        """Return a cell as Python. The script's own cells are Python already, unless one is like `ls`."""
        compiler: Any = self.compile
        is_python = raw_cell.strip() == compiler.cell.strip() and "\n" in compiler.cell
        return raw_cell if is_python else super().transform_cell(raw_cell)  # type: ignore[no-untyped-call]

    def system(self, cmd: str) -> None:
        """Run a `!` line. IPython's own way needs a terminal device, which the sandbox does not offer."""
        print(self.getoutput(cmd, split=False, depth=1), end="")  # type: ignore[no-untyped-call]

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "inline"  # `Figures` shows the figures.

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Take an exception that IPython has caught.

        IPython goes on after some, such as one in a `_repr_*_` method or in a script that `%run` runs.
        """
        error = exc_tuple[1] if exc_tuple else sys.exc_info()[1]
        if error is not None:
            self.note_error(error)

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def note_error(self, error: BaseException) -> None:
        """Display an exception if the running cell may raise one, and otherwise keep it to end the run."""
        if error is self.last_error:
            return  # `%%time` shows an error and then raises it again.
        self.last_error = error
        if self.may_raise and isinstance(error, Exception):
            self.recorder.display(error_bundle(error))
        else:
            self.unexpected_errors.append(error)


def run_cells(
    request: Request, source: bytes, tree: ast.Module, main: ModuleType, recorder: Recorder
) -> list[str]:
    """Run each block as a cell, and return the names that the last one surely assigned.

    Raise the exception of a cell that may not raise one.
    """
    shell = _start_shell(main, recorder)
    main.__doc__ = ast.get_docstring(tree, clean=False)
    compiler: Any = shell.compile
    compiler.script = request["script"]
    lines = decode_source(source).split("\n")
    magics = dict(request["cell_magics"])
    assigned: list[str] = []
    for block, statements in statements_by_block(tree, request):
        if block not in request["has_value"] and _is_constant(statements[-1]):
            statements.pop()  # The string of a docstring or a Markdown cell is no value to display.
        if not statements:
            continue
        if block > 0:  # The recorder starts in the first block.
            recorder.enter(block, assigned)
        decorators = getattr(statements[0], "decorator_list", [])
        first_line = min(node.lineno for node in [statements[0], *decorators])
        compiler.cell = "\n".join(lines[first_line - 1 : statements[-1].end_lineno])
        compiler.statements = statements
        shell.may_raise = block in request["may_raise"]
        shell.last_error = None
        shell.run_cell(magics.get(block, "") + compiler.cell, store_history=True)
        if shell.unexpected_errors:
            raise shell.unexpected_errors[0]
        if shell.ast_node_interactivity != "last_expr" or shell.ast_transformers:
            # With such settings, IPython can display a string that we would take for a comment.
            recorder.log.record("own_source", True)
        assigned = [] if shell.last_error else assigned_by(statements)
    return assigned


def _is_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _start_shell(main: ModuleType, recorder: Recorder) -> Any:
    """Return a new shell whose variables are those of `main`."""
    shell: Any = Shell.instance(
        config=Config(HistoryManager={"enabled": False}),  # The history would start a thread.
        user_module=main,
        compiler_class=Compiler,
        display_pub_class=Publisher,
        displayhook_class=LastExpression,
    )
    shell.recorder = recorder
    shell.displays_by_name = {}
    shell.unexpected_errors = []
    shell.push({"exit": sys.exit, "quit": sys.exit}, interactive=False)
    warnings.filterwarnings("ignore", "To exit: use")
    shell.set_hook("show_in_pager", lambda *_, **__: None)  # Jupyter keeps `len?` out of a cell's output too.
    shell.show_usage_error = shell.note_error
    shell.events.register("pre_run_cell", lambda _: recorder.begin_cell())

    formatter = shell.display_formatter
    for_bundles = formatter.mimebundle_formatter.for_type_by_name
    for_bundles("matplotlib.figure", "Figure", lambda figure: {FIGURE: figure})
    for_bundles("matplotlib.animation", "Animation", lambda animation: {FIGURE: animation._fig})
    format_value = formatter.format

    def format_without_memory_addresses(value: object, *arguments: Any, **options: Any) -> Any:
        data, metadata = format_value(value, *arguments, **options)
        if isinstance(data.get("text/plain"), str):
            data["text/plain"] = without_memory_addresses(data["text/plain"])
        return data, metadata

    formatter.format = format_without_memory_addresses
    _let_capture_take_figures(shell, recorder)
    return shell


def _let_capture_take_figures(shell: Any, recorder: Recorder) -> None:
    """Send the figures of a `%%capture` cell to the publisher that the magic has put in place of ours."""
    publisher = shell.display_pub

    def display(bundle: Bundle, block: int | None = None) -> str:
        if shell.display_pub is publisher:
            return recorder.display(bundle, block)
        shell.display_pub.publish(bundle)
        return ""

    def after_cell() -> None:
        if shell.display_pub is not publisher:
            recorder.figures.show_and_close()

    recorder.figures.display = recorder.displays.put = display
    shell.events.register("post_execute", after_cell)
