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
    def __init__(self, script: bytes) -> None:
        self.encoding, _ = detect_encoding(BytesIO(script).readline)
        self.source = decode_source(script).encode()  # Python counts columns in bytes of UTF-8.
        self.tree = ast.parse(self.source.decode())
        self.nodes = list(ast.walk(self.tree))
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        fields = (
            getattr(node, name, None) for node in self.nodes for name in ("body", "orelse", "finalbody")
        )
        self._blocks = {each: block for block in fields if isinstance(block, list) for each in block}
        self._ifs_around = cache(lambda node: [x for _, x in self.steps_up(node) if isinstance(x, ast.If)])
        self.line_starts = [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]

    def start(self, node: Any) -> int:
        return int(self.line_starts[node.lineno - 1] + node.col_offset)

    def end(self, node: Any) -> int:
        return int(self.line_starts[node.end_lineno - 1] + node.end_col_offset)

    def text(self, node: ast.AST) -> str:
        return self._written(node) if self.is_placed_right(node) else ast.unparse(node)

    def is_placed_right(self, node: ast.AST) -> bool:
        """Return whether the node's offsets are right. In an f-string before Python 3.12, they may not be."""
        if not any(isinstance(above, ast.JoinedStr) for above in self.above(node)):
            return True
        try:
            return ast.unparse(ast.parse(self._written(node))) == ast.unparse(node)
        except SyntaxError:
            return False

    def _written(self, node: ast.AST) -> str:
        return self.source[self.start(node) : self.end(node)].decode(errors="replace")

    def above(self, node: ast.AST) -> Iterator[ast.AST]:
        """The nodes that hold this one, from the nearest to the whole script."""
        while node in self.parent:
            yield (node := self.parent[node])

    def steps_up(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each child and its parent, up to the function that holds the node."""
        for parent in self.above(node):
            yield node, parent
            if isinstance(node := parent, Function):
                return

    def statement_of(self, node: ast.AST) -> ast.stmt:
        return next(each for each in (node, *self.above(node)) if isinstance(each, ast.stmt))

    def function_of(self, node: ast.AST) -> Function | None:
        return next((each for each in self.above(node) if isinstance(each, Function)), None)

    def block_of(self, node: ast.AST) -> list[ast.stmt]:
        """The statements that stand in one row with this node. It is empty for what is no statement."""
        return self._blocks.get(node, [])

    def tests_around(self, node: ast.AST, apart_from: ast.AST | None = None) -> list[ast.expr]:
        """The test of each `if` that holds the node, from the nearest on, unless it holds the other too."""
        return [x.test for x in self._ifs_around(node) if not apart_from or x not in self.above(apart_from)]


def lines_of(node: Any) -> range:
    return range(node.lineno, node.end_lineno + 1)


def by_line(nodes: Iterable[Node]) -> dict[int, list[Node]]:
    """Return the nodes that cover each line, in their given order."""
    found = defaultdict(list)
    for node in nodes:
        for line in lines_of(node):
            found[line].append(node)
    return found


def is_simple(node: ast.AST) -> bool:
    """Whether this is a statement that holds no others."""
    return isinstance(node, ast.stmt) and not hasattr(node, "body") and not isinstance(node, ast.Match)


def within(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but it stays out of the functions that the node defines."""
    nodes = [node]
    for each in nodes:
        yield each
        nodes += (child for child in ast.iter_child_nodes(each) if not isinstance(child, Function))


def results_of(function: Function) -> list[ast.expr]:
    if isinstance(function, ast.Lambda):
        return [function.body]
    return [each.value for each in within(function) if isinstance(each, ast.Return) and each.value]


def names_in(node: ast.AST) -> list[ast.Name]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Name)]


def called(call: ast.AST) -> str:
    """The last word of what is called: `norm` in `np.linalg.norm(x)`. It is empty for anything else."""
    match call:
        case ast.Call(ast.Name(word) | ast.Attribute(attr=word)):
            return word
    return ""


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def parameters_given(function: Function, call: ast.Call) -> dict[ast.arg, ast.expr]:
    """What a call gives each parameter. A `*` or `**` in it leaves them unknown."""
    if any(isinstance(each, ast.Starred) for each in call.args) or not all(k.arg for k in call.keywords):
        return {}
    signature, by_name = function.args, {keyword.arg: keyword.value for keyword in call.keywords}
    positional = signature.posonlyargs + signature.args
    given = dict(zip(reversed(positional), reversed(signature.defaults), strict=False))
    given |= {p: v for p, v in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if v}
    has_self = isinstance(call.func, ast.Attribute) and positional and positional[0].arg in ("self", "cls")
    given |= zip(positional[bool(has_self) :], call.args, strict=False)
    return given | {p: by_name[p.arg] for p in positional + signature.kwonlyargs if p.arg in by_name}


def is_literal(node: ast.AST) -> bool:
    parts = ast.Constant | ast.Tuple | ast.List | ast.Set | ast.Dict | ast.UnaryOp | ast.unaryop | ast.Load
    return all(isinstance(part, parts) for part in ast.walk(node))
