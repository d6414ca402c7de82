"""Python source: decoding it, compiling it, and what it imports."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib.util import decode_source
from inspect import CO_COROUTINE

from site_gen.problems import Place, Problem, Problems
from site_gen.read.files import NOT_UTF8

# This matches a name that IPython defines, such as `Out`, `_`, `_ii` or `_3`.
IPYTHON_NAME = re.compile(r"get_ipython|ls|pwd|In|Out|_{1,3}|_i{1,3}|_i?\d+")
MAGIC_LINE = re.compile(r"\s*[%!]")  # This matches the start of `%timeit f()` or `!ls`.
ABSOLUTE_IMPORT_LEVEL = 0  # The `level` of an import is the number of dots before its module.
UNKNOWN_FILE_NAME = "<unknown>"  # `ast.parse` gives this name to its source.

# Many steps parse a demo. Python's warnings about it belong on its page, and not in the build's output.
warnings.filterwarnings("ignore", module=UNKNOWN_FILE_NAME)


def decode(path: str, content: bytes) -> str:
    """Return a script's text, decoded as Python would decode it, or raise `Problems`."""
    try:
        return decode_source(content)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Problems.at(Place(path, line), NOT_UTF8) from None
    except (SyntaxError, LookupError, ValueError) as error:
        raise Problems.at(Place(path), f"{error}; save the file as UTF-8") from None


def parse(source: str, place_of: Callable[[int], Place], allows_await: bool = False) -> ast.Module:
    """Return the syntax tree of a script, or raise `Problems` if the script does not compile.

    `place_of` returns where a line was typed. `allows_await` permits `await` outside a function.
    """
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if allows_await else 0
    try:
        tree = ast.parse(source)
        # Some errors, such as a `return` outside a function, are found only by the compiler.
        compile(tree, UNKNOWN_FILE_NAME, "exec", flags, dont_inherit=True)
    except (RecursionError, MemoryError):
        raise Problems.at(place_of(1), "an expression has too many terms in a row; split it up") from None
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        raise Problems.at(place_of(line), _syntax_error_message(error)) from None
    return tree


def _syntax_error_message(error: SyntaxError | ValueError) -> str:
    """Return the message for code that does not compile, with advice if the cause is a common one."""
    # Only a `SyntaxError` has the attributes `msg` and `text`.
    reason = getattr(error, "msg", str(error))
    faulty_line = getattr(error, "text", None) or ""
    if MAGIC_LINE.match(faulty_line):
        advice = "; a .py file is a plain script, so remove this line of Jupyter's"
    elif "null bytes" in reason:  # A file that was saved as UTF-16 is full of null bytes.
        advice = "; save the file as UTF-8"
    else:
        advice = ""
    return f"SyntaxError: {reason}{advice}"


def check_asserts(tree: ast.Module, place_of: Callable[[int], Place]) -> None:
    """Raise `Problems` for each `assert (condition, "message")`, since such a tuple is always true."""
    message = 'this assert tests a tuple, so it always passes; write it as: assert condition, "message"'
    problems = []
    for node in walk_without_expressions(tree):
        match node:
            case ast.Assert(test=ast.Tuple(elts=items)) if items:  # An empty tuple is false.
                problems.append(Problem(place_of(node.lineno), message))
    if problems:
        raise Problems(problems)


def needs_ipython(tree: ast.Module) -> bool:
    """Return whether a notebook's code works only in IPython: it has a magic, `await`, `_` or the like."""
    outside_names = _names_from_outside(tree)
    uses_ipython_name = any(IPYTHON_NAME.fullmatch(name) for name in outside_names)
    # Plain Python can use `print` in place of `display`, but `print` does not know the options of `display`.
    needs_display = "display" in outside_names and _calls_display_with_options(tree)
    return _has_top_level_await(tree) or needs_display or uses_ipython_name


def _names_from_outside(tree: ast.Module) -> set[str]:
    """Return the names that code may expect to be defined for it, since it reads and never assigns them."""
    name_nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    read_names = {node.id for node in name_nodes if isinstance(node.ctx, ast.Load)}
    assigned_names = {node.id for node in name_nodes if isinstance(node.ctx, ast.Store)}
    outside_names = read_names - assigned_names
    # `_` counts even if it is assigned: a notebook may loop over `_`, and also read it as the last result.
    if "_" in read_names:
        outside_names.add("_")
    return outside_names


def _calls_display_with_options(tree: ast.Module) -> bool:
    """Return whether code calls `display` with a keyword argument."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="display")) if node.keywords:
                return True
    return False


def _has_top_level_await(tree: ast.Module) -> bool:
    """Return whether code has `await` outside any function, which makes Python compile it as a coroutine."""
    code = compile(tree, UNKNOWN_FILE_NAME, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return bool(code.co_flags & CO_COROUTINE)


def walk_without_expressions(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the statements at every depth below a node, along with their parts such as `except` clauses.

    This is faster than `ast.walk`, since it skips expressions, which hold no statements.
    """
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from walk_without_expressions(child)


def imports_among(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, int]]:
    """Yield the top-level module name and the line of each absolute import among the nodes."""
    for node in nodes:
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == ABSOLUTE_IMPORT_LEVEL:
            modules = [node.module]
        else:
            continue
        for module in modules:
            top_level_name, _, _ = module.partition(".")
            yield top_level_name, node.lineno
