"""Python source: decoding it, compiling it, and what it imports."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib.util import decode_source
from inspect import CO_COROUTINE

from site_gen.problems import Place, Problem, Problems
from site_gen.read.files import NOT_UTF8

IPYTHON_NAME = re.compile(r"get_ipython|ls|pwd|In|Out|_{1,3}|_i{1,3}|_i?\d+")
UNNAMED = "<unknown>"  # `ast.parse` gives this name to its source.
# Many steps parse a demo. Python's warnings about it belong on its page, and not in the build's output.
warnings.filterwarnings("ignore", module=UNNAMED)


def decode(path: str, content: bytes) -> str:
    """Return a script's text, decoded as Python would decode it, or raise `Problems`."""
    try:
        return decode_source(content)
    except UnicodeDecodeError as error:
        raise Problems.at(Place(path, content.count(b"\n", 0, error.start) + 1), NOT_UTF8) from None
    except (SyntaxError, LookupError, ValueError) as error:
        raise Problems.at(Place(path), f"{error}; save the file as UTF-8") from None


def parse(source: str, place_of: Callable[[int], Place], allows_await: bool = False) -> ast.Module:
    """Return the syntax tree of a script, or raise `Problems` if the script does not compile."""
    try:
        tree = ast.parse(source)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if allows_await else 0
        compile(tree, UNNAMED, "exec", flags, dont_inherit=True)
    except (RecursionError, MemoryError):
        raise Problems.at(place_of(1), "an expression has too many terms in a row; split it up") from None
    except (SyntaxError, ValueError) as error:
        reason = getattr(error, "msg", str(error))
        line = getattr(error, "lineno", None) or 1
        fix = "; save the file as UTF-8" if "null bytes" in reason else ""
        if re.match(r"\s*[%!]", getattr(error, "text", None) or ""):
            fix = "; a .py file is a plain script, so remove this line of Jupyter's"
        raise Problems.at(place_of(line), f"SyntaxError: {reason}{fix}") from None
    return tree


def check_asserts(tree: ast.Module, place_of: Callable[[int], Place]) -> None:
    """Raise `Problems` for each `assert` of a tuple, which is true whatever the tuple holds."""
    message = 'this assert tests a tuple, so it always passes; write it as: assert condition, "message"'
    problems = []
    for node in all_statements(tree):
        if isinstance(node, ast.Assert) and isinstance(node.test, ast.Tuple) and node.test.elts:
            problems.append(Problem(place_of(node.lineno), message))
    if problems:
        raise Problems(problems)


def needs_ipython(tree: ast.Module) -> bool:
    """Return whether a notebook's code works only in IPython: it has a magic, `await`, `_` or the like."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    # A notebook may both loop over `_` and use it for the last result.
    assigned.discard("_")
    used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    unbound = used - assigned
    code = compile(tree, UNNAMED, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    # `print` can stand in for a call of `display` that has no options.
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.keywords)
    has_options = "display" in unbound and any(getattr(call.func, "id", "") == "display" for call in calls)
    has_await = bool(code.co_flags & CO_COROUTINE)
    return has_await or has_options or any(map(IPYTHON_NAME.fullmatch, unbound))


def all_statements(node: ast.AST) -> Iterator[ast.AST]:
    """Yield every node below this one, skipping expressions, which are most of a tree."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from all_statements(child)


def imports_among(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, int]]:
    """Yield the top-level module name and the line of each absolute import among the nodes."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0], node.lineno
