"""A script's syntax tree, with the way up from each node and back to its text."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import decode_source
from io import BytesIO
from itertools import accumulate
from tokenize import detect_encoding
from typing import Any, TypeVar

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Loop = ast.For | ast.AsyncFor | ast.While
Node = TypeVar("Node", bound=ast.AST)


class Code:
    """A parsed script that knows the parent and the source text of each node."""

    def __init__(self, script: bytes) -> None:
        self.encoding, _ = detect_encoding(BytesIO(script).readline)
        self.source = decode_source(script).encode()  # Python counts columns in bytes of UTF-8.
        self.tree = ast.parse(self.source.decode())
        self.nodes = list(ast.walk(self.tree))
        self.parent: dict[ast.AST, ast.AST] = {}
        self._blocks: dict[ast.AST, list[ast.stmt]] = {}
        for node in self.nodes:
            self.parent.update(dict.fromkeys(ast.iter_child_nodes(node), node))
            for field in ("body", "orelse", "finalbody"):
                block = getattr(node, field, None)
                if isinstance(block, list):
                    self._blocks.update(dict.fromkeys(block, block))
        self._ifs_around = cache(self._find_ifs_around)
        line_lengths = (len(line) + 1 for line in self.source.split(b"\n"))
        self.line_starts = [0, *accumulate(line_lengths)]

    def start(self, node: Any) -> int:
        """Return the byte offset in `source` at which a node starts."""
        return int(self.line_starts[node.lineno - 1] + node.col_offset)

    def end(self, node: Any) -> int:
        """Return the byte offset in `source` just after a node."""
        return int(self.line_starts[node.end_lineno - 1] + node.end_col_offset)

    def text(self, node: ast.AST) -> str:
        """Return a node's source text, or its unparsed form if its offsets are wrong."""
        return self._between_offsets(node) if self.is_placed_right(node) else ast.unparse(node)

    def is_placed_right(self, node: ast.AST) -> bool:
        """Return whether the node's offsets are right. In an f-string before Python 3.12, they may not be."""
        if not any(isinstance(above, ast.JoinedStr) for above in self.ancestors(node)):
            return True
        try:
            return ast.unparse(ast.parse(self._between_offsets(node))) == ast.unparse(node)
        except SyntaxError:
            return False

    def _between_offsets(self, node: ast.AST) -> str:
        """Return the source text between a node's offsets."""
        return self.source[self.start(node) : self.end(node)].decode(errors="replace")

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the ancestors of a node, from its parent to the module."""
        while node in self.parent:
            node = self.parent[node]
            yield node

    def steps_up(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Yield each pair of child and parent on the way up from a node to its function or the module."""
        for parent in self.ancestors(node):
            yield node, parent
            if isinstance(parent, Function):
                return
            node = parent

    def statement_of(self, node: ast.AST) -> ast.stmt:
        """Return the innermost statement that is or contains the node."""
        return next(outer for outer in (node, *self.ancestors(node)) if isinstance(outer, ast.stmt))

    def function_of(self, node: ast.AST) -> Function | None:
        """Return the innermost function or lambda that contains the node, or None."""
        return next((outer for outer in self.ancestors(node) if isinstance(outer, Function)), None)

    def block_of(self, node: ast.AST) -> list[ast.stmt]:
        """Return the list of statements, such as a loop's body, that a node is in, or else an empty list."""
        return self._blocks.get(node, [])

    def tests_around(self, node: ast.AST, apart_from: ast.AST | None = None) -> list[ast.expr]:
        """Return the test of each `if` around a node within its function, from the innermost on.

        An `if` that also contains `apart_from` is left out.
        """
        ifs = self._ifs_around(node)
        if apart_from:
            ifs = [outer for outer in ifs if outer not in self.ancestors(apart_from)]
        return [outer.test for outer in ifs]

    def _find_ifs_around(self, node: ast.AST) -> list[ast.If]:
        return [outer for _, outer in self.steps_up(node) if isinstance(outer, ast.If)]


def lines_of(node: Any) -> range:
    """Return the line numbers that a node covers."""
    return range(node.lineno, node.end_lineno + 1)


def by_line(nodes: Iterable[Node]) -> dict[int, list[Node]]:
    """Return the nodes that cover each line, in their given order."""
    covering = defaultdict(list)
    for node in nodes:
        for line in lines_of(node):
            covering[line].append(node)
    return covering


def is_simple(node: ast.AST) -> bool:
    """Return whether a node is a statement that contains no other statements."""
    return isinstance(node, ast.stmt) and not hasattr(node, "body") and not isinstance(node, ast.Match)


def walk_scope(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and its descendants, as `ast.walk` does, but skip nested functions."""
    nodes = [node]
    for current in nodes:  # The list grows during the loop, and so serves as a queue.
        yield current
        nodes += (child for child in ast.iter_child_nodes(current) if not isinstance(child, Function))


def results_of(function: Function) -> list[ast.expr]:
    """Return the expressions that a function returns."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    return [node.value for node in walk_scope(function) if isinstance(node, ast.Return) and node.value]


def names_in(node: ast.AST) -> list[ast.Name]:
    return [part for part in ast.walk(node) if isinstance(part, ast.Name)]


def callee_name(call: ast.AST) -> str:
    """Return the last name of what a call calls, such as `norm` in `np.linalg.norm(x)`, or else ""."""
    match call:
        case ast.Call(ast.Name(word) | ast.Attribute(attr=word)):
            return word
    return ""


def arguments_of(call: ast.Call) -> list[ast.expr]:
    """Return the values of a call's positional arguments, and then of its keyword arguments."""
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def parameters_given(function: Function, call: ast.Call) -> dict[ast.arg, ast.expr]:
    """Return the argument or default that each parameter gets in a call, or {} if it has `*` or `**`."""
    has_star = any(isinstance(argument, ast.Starred) for argument in call.args)
    has_double_star = any(keyword.arg is None for keyword in call.keywords)
    if has_star or has_double_star:
        return {}
    signature = function.args
    positional = signature.posonlyargs + signature.args
    # The defaults belong to the last parameters.
    given = dict(zip(reversed(positional), reversed(signature.defaults), strict=False))
    for parameter, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True):
        if default:
            given[parameter] = default

    is_method_call = isinstance(call.func, ast.Attribute)
    has_self = is_method_call and bool(positional) and positional[0].arg in ("self", "cls")
    filled_by_position = positional[1:] if has_self else positional
    given.update(zip(filled_by_position, call.args, strict=False))
    by_name = {keyword.arg: keyword.value for keyword in call.keywords}
    for parameter in positional + signature.kwonlyargs:
        if parameter.arg in by_name:
            given[parameter] = by_name[parameter.arg]
    return given


def is_literal(node: ast.AST) -> bool:
    """Return whether an expression consists only of constants, unary operators and containers of them."""
    parts = ast.Constant | ast.Tuple | ast.List | ast.Set | ast.Dict | ast.UnaryOp | ast.unaryop | ast.Load
    return all(isinstance(part, parts) for part in ast.walk(node))
