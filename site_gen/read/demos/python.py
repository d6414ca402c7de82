"""Python source: decoding it, compiling it, and what it imports."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib.util import decode_source

from site_gen.problems import Place, Problems
from site_gen.read.files import NOT_UTF8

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


def parse(source: str, place_of: Callable[[int], Place]) -> ast.Module:
    """Return the syntax tree of a script, or raise `Problems` if the script does not compile."""
    try:
        tree = ast.parse(source)
        compile(tree, UNNAMED, "exec", dont_inherit=True)
    except (RecursionError, MemoryError):
        raise Problems.at(place_of(1), "an expression has too many terms in a row; split it up") from None
    except (SyntaxError, ValueError) as error:
        reason, line = getattr(error, "msg", str(error)), getattr(error, "lineno", None) or 1
        fix = "; save the file as UTF-8" if "null bytes" in reason else ""
        if re.match(r"\s*[%!]", getattr(error, "text", None) or ""):
            fix = "; a .py file is a plain script, so remove this line of Jupyter's"
        raise Problems.at(place_of(line), f"SyntaxError: {reason}{fix}") from None
    return tree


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
