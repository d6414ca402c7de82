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

from ..blocks import names_assigned_by, statements_by_block
from ..protocol import Bundle, Request
from .displays import bundle_of, error_bundle, without_memory_addresses
from .recorder import Recorder

FIGURE = "application/x-matplotlib-figure"  # This form holds the figure itself, which `Figures` draws.


class Compiler(CachingCompiler):
    """Compiles the running cell from the script's own statements, so that it has the script's lines."""

    script_path = ""
    cell_source = ""  # The text of the running cell.
    cell_statements: list[ast.stmt]  # The statements of the running cell, from the script's syntax tree.

    def is_running_cell(self, source: str) -> bool:
        """Return whether code that IPython handles is the running cell, and not, say, a magic's argument."""
        return source.strip() == self.cell_source.strip()

    def set_running_cell(self, source: str, statements: list[ast.stmt]) -> None:
        """Have `ast_parse` give these statements of the script when IPython asks it to parse `source`."""
        self.cell_source = source
        self.cell_statements = statements

    def has_one_line_cell(self) -> bool:
        """Return whether the running cell is a single line of the script."""
        return "\n" not in self.cell_source

    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.AST:
        """Return the syntax tree of some code. For the running cell, it has the script's own statements."""
        if self.is_running_cell(source):
            return ast.Module(body=list(self.cell_statements), type_ignores=[])
        return super().ast_parse(source, filename, symbol)

    def __call__(self, source: Any, filename: str, symbol: str, **options: Any) -> CodeType:
        """Compile code as IPython does, but under the script's path if it comes from the running cell."""
        if isinstance(source, ast.AST) and self._has_node_of_cell(source):
            filename = self.script_path
        return super().__call__(source, filename, symbol, **options)

    def _has_node_of_cell(self, tree: ast.AST) -> bool:
        """Return whether a tree directly holds a statement of the running cell, or its last expression."""
        last_statement = self.cell_statements[-1]
        # `%%time` compiles the last statement's expression alone. The syntax tree calls that its `value`.
        last_expression = getattr(last_statement, "value", None)
        cell_nodes = [*self.cell_statements, last_expression]
        return any(node in cell_nodes for node in ast.iter_child_nodes(tree))


class Publisher(DisplayPublisher):
    """Receives what `display`, `update_display` and `clear_output` send."""

    shell: Any

    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        """Show the forms in `data`, which are keyed by MIME type, or with `update=True` only update displays.

        A display can have a name, as in `display(x, display_id="loss")`, by which it is updated later.
        """
        recorder: Recorder = self.shell.recorder
        name = self._display_name_in(options)
        figure = self._figure_in(data)

        if options.get("update"):
            bundle = bundle_of(data) if figure is None else recorder.figures.redraw(figure)
            self._update_displays_named(name, bundle)
        elif figure is not None:
            # A figure that is on the page already appears again if it has changed or is in another cell.
            recorder.figures.show(figure, if_changed=True, repeat_if_in_other_cell=True)
            record = recorder.figures.records_by_figure.get(figure)
            if record:  # An empty figure is not shown, and has no record.
                self._name_display(record.display_id, name)
        else:
            bundle = bundle_of(data)
            # As in Jupyter, a new display also gives its content to the earlier displays of the same name.
            self._update_displays_named(name, bundle)
            display_id = recorder.display(bundle)
            self._name_display(display_id, name)

    def _update_displays_named(self, name: str | None, bundle: Bundle) -> None:
        """Replace the content of each display that has this name, if a name is given."""
        if name:
            for display_id in self.shell.displays_by_name.get(name, []):
                self.shell.recorder.set_display_content(display_id, bundle)

    def _name_display(self, display_id: str, name: str | None) -> None:
        """Remember a display under the name that the demo has given it, if any."""
        if name:
            self.shell.displays_by_name.setdefault(name, []).append(display_id)

    def _display_name_in(self, options: dict[str, Any]) -> str | None:
        """Return a display's name, if any, which IPython passes as `transient={"display_id": name}`."""
        transient_options = options.get("transient") or {}
        return transient_options.get("display_id")

    def _figure_in(self, forms_by_mime_type: dict[str, Any]) -> Any:
        """Return the figure that a display holds, or whose animation its HTML plays, or else None."""
        recorder: Recorder = self.shell.recorder
        if "text/html" in forms_by_mime_type:
            html = str(forms_by_mime_type["text/html"])
            animation = recorder.figures.animations.by_player_html.get(html)
            if animation:
                return animation._fig
        return forms_by_mime_type.get(FIGURE)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.recorder.clear_output(wait)


class LastExpression(DisplayHook):
    """Displays the value of a cell's last expression, with no `Out[1]:` before it."""

    shell: Any

    def write_output_prompt(self) -> None:
        """Write nothing, where IPython would write `Out[1]:`."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        """Publish the value's forms and their metadata, as `display` would."""
        self.shell.display_pub.publish(format_dict, md_dict)


class Shell(InteractiveShell):
    """An IPython shell that behaves as Jupyter's kernel does, with the recorder in place of a browser."""

    kernel = None  # pandas lays tables out for Jupyter if the shell has this attribute.
    recorder: Recorder
    displays_by_name: dict[str, list[str]]  # The ids of the displays that have each `display_id`.
    may_raise = False  # Whether the running cell has the tag `raises-exception`.
    unexpected_errors: list[BaseException]
    last_error: BaseException | None = None

    def reset_for_cell(self, *, may_raise: bool) -> None:
        """Forget the last cell's exception, and note whether the next cell is allowed to raise one."""
        self.may_raise = may_raise
        self.last_error = None

    def transform_cell(self, raw_cell: str) -> str:
        """Return a cell with its magics turned into Python."""
        if self._is_already_python(raw_cell):
            return raw_cell
        python_source: str = super().transform_cell(raw_cell)  # type: ignore[no-untyped-call]
        return python_source

    def _is_already_python(self, source: str) -> bool:
        """Return whether some code is a cell whose magics all became Python when the script was read."""
        # IPython keeps our `Compiler` in `self.compile`, and `run_cells` tells that object which cell runs.
        compiler: Any = self.compile
        if not compiler.is_running_cell(source):
            return False
        # In a cell of one line, even a bare name like `ls` can be a magic, so IPython has to look again.
        return not compiler.has_one_line_cell()

    def system(self, cmd: str) -> None:
        """Run a `!` line. IPython's own way needs a terminal device, which the sandbox does not offer."""
        # With `depth=1`, a `$name` in the command is looked up among the variables of our caller.
        output = self.getoutput(cmd, split=False, depth=1)  # type: ignore[no-untyped-call]
        print(output, end="")

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        """Answer `%matplotlib` with no GUI and the inline back end. `Figures` shows the figures."""
        return None, "inline"

    def enable_gui(self, gui: Any = None) -> None:
        """Do nothing for `%gui`, since a demo has no screen."""

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Note an exception that IPython has caught, in place of printing it.

        IPython would otherwise just go on after an error in a `_repr_*_` method or in a script of `%run`.
        """
        exception_info = exc_tuple or sys.exc_info()
        error = exception_info[1]  # The three items are the exception's type, itself, and its traceback.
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
    """Run each block as a cell, and return the variables that the last one is known to have assigned.

    If a cell raises an exception and is not tagged `raises-exception`, that exception is raised here.
    The recorder notes which cell last assigned each variable, but cannot see an assignment that leaves the
    value as it was. So after each cell it is told the names that the cell has assigned.
    """
    shell = _start_shell(main, recorder)
    main.__doc__ = ast.get_docstring(tree, clean=False)
    compiler: Compiler = shell.compile
    compiler.script_path = request["script"]
    script_lines = decode_source(source).split("\n")
    magics_by_block = dict(request["cell_magics"])
    blocks_that_display_value = request["has_value"]
    blocks_that_may_raise = request["may_raise"]

    last_assigned_names: list[str] = []
    for block, statements in statements_by_block(tree, request):
        if block not in blocks_that_display_value and _is_constant(statements[-1]):
            statements.pop()  # IPython would display a docstring or a Markdown cell as the block's value.
        if not statements:
            continue
        if block > 0:  # The recorder starts in the first block.
            recorder.enter_block(block, last_assigned_names)

        cell_source = _source_of_statements(statements, script_lines)
        # IPython takes a cell as text. Our compiler swaps in the statements, which have the script's lines.
        compiler.set_running_cell(cell_source, statements)
        shell.reset_for_cell(may_raise=block in blocks_that_may_raise)
        cell_magics = magics_by_block.get(block, "")
        shell.run_cell(cell_magics + cell_source, store_history=True)

        if shell.unexpected_errors:
            raise shell.unexpected_errors[0]
        if _may_display_docstrings(shell):
            # A cached result normally outlives an edit of a docstring, but here that could change the output.
            recorder.require_rerun_after_any_edit()
        # A cell that was allowed to raise, and did, may have stopped before any of its assignments.
        last_assigned_names = [] if shell.last_error else names_assigned_by(statements)
    return last_assigned_names


def _may_display_docstrings(shell: Any) -> bool:
    """Return whether the demo has set IPython up so that it may display any bare string of a cell."""
    displays_only_last_expression = shell.ast_node_interactivity == "last_expr"  # This is the default.
    rewrites_cells = bool(shell.ast_transformers)
    return rewrites_cells or not displays_only_last_expression


def _source_of_statements(statements: list[ast.stmt], script_lines: list[str]) -> str:
    """Return the script's text from the first of some consecutive statements to the last."""
    first_statement = statements[0]
    # The `lineno` of a function or a class is that of its `def` or `class`, below any decorators.
    decorators = getattr(first_statement, "decorator_list", [])
    first_line = min(node.lineno for node in [first_statement, *decorators])
    last_line = statements[-1].end_lineno
    return "\n".join(script_lines[first_line - 1 : last_line])


def _is_constant(statement: ast.stmt) -> bool:
    """Return whether a statement is only a literal, as a docstring is."""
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

    # The help that `len?` asks for goes to the pager. It is dropped, since Jupyter shows it in no cell.
    shell.set_hook("show_in_pager", lambda *_, **__: None)
    shell.show_usage_error = shell.note_error  # IPython calls this for an unknown or misused magic.
    shell.events.register("pre_run_cell", lambda _: recorder.begin_cell())

    _restore_plain_exit(shell)
    _leave_drawing_to_recorder(shell.display_formatter)
    _hide_memory_addresses(shell.display_formatter)
    _let_capture_take_figures(shell, recorder)
    return shell


def _restore_plain_exit(shell: Any) -> None:
    """Make `exit()` end the script as in plain Python, without IPython's advice on how to leave its shell."""
    shell.push({"exit": sys.exit, "quit": sys.exit}, interactive=False)
    warnings.filterwarnings("ignore", message="To exit: use")


def _leave_drawing_to_recorder(formatter: Any) -> None:
    """Have IPython publish the figure object itself when it displays a Matplotlib figure or animation."""
    register_formatter = formatter.mimebundle_formatter.for_type_by_name
    register_formatter("matplotlib.figure", "Figure", lambda figure: {FIGURE: figure})
    register_formatter("matplotlib.animation", "Animation", lambda animation: {FIGURE: animation._fig})


def _hide_memory_addresses(formatter: Any) -> None:
    """Patch IPython's display formatter so that the plain text of a value has no memory addresses."""
    original_format = formatter.format

    def format_without_memory_addresses(value: object, *arguments: Any, **options: Any) -> Any:
        forms, metadata = original_format(value, *arguments, **options)
        plain_text = forms.get("text/plain")
        if isinstance(plain_text, str):
            forms["text/plain"] = without_memory_addresses(plain_text)
        return forms, metadata

    formatter.format = format_without_memory_addresses


def _let_capture_take_figures(shell: Any, recorder: Recorder) -> None:
    """Send the figures of a `%%capture` cell to the publisher that the magic has put in place of ours."""
    our_publisher = shell.display_pub

    def is_capturing() -> bool:
        return shell.display_pub is not our_publisher

    def display_or_capture(bundle: Bundle, block: int | None = None) -> str:
        """Put a bundle on the page and return its display id, or hand it to `%%capture` and return ""."""
        if not is_capturing():
            return recorder.display(bundle, block)
        capturing_publisher = shell.display_pub
        capturing_publisher.publish(bundle)
        return ""

    def capture_open_figures() -> None:
        """Show the figures that a captured cell leaves open, before the magic puts our publisher back."""
        if is_capturing():
            recorder.figures.show_and_close()

    recorder.figures.display = display_or_capture
    recorder.displays.display_bundle = display_or_capture
    shell.events.register("post_execute", capture_open_figures)
