"""A script's syntax tree, with the way up from each node and back to its text."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import decode_source
from io import BytesIO
from itertools import accumulate
from tokenize import detect_encoding
from types import UnionType
from typing import Any, TypeVar

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Loop = ast.For | ast.AsyncFor | ast.While
Node = TypeVar("Node", bound=ast.AST)


class Code:
    """A parsed script that knows the parent and the source text of each node."""

    def __init__(self, script: bytes) -> None:
        """Parse a script, and index the parent of each node, the block of each statement, and the lines."""
        self.encoding, _ = detect_encoding(BytesIO(script).readline)
        self.source = decode_source(script).encode()  # Python counts columns in bytes of UTF-8.
        self.tree = ast.parse(self.source.decode())
        self.nodes = list(ast.walk(self.tree))

        self.parent: dict[ast.AST, ast.AST] = {}
        self._block_by_statement: dict[ast.AST, list[ast.stmt]] = {}
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                self.parent[child] = node
            for field in ("body", "orelse", "finalbody"):
                block = getattr(node, field, None)
                if isinstance(block, list):  # The body of a lambda or of `a if b else c` is one expression.
                    for statement in block:
                        self._block_by_statement[statement] = block
        self._ifs_around = cache(self._find_ifs_around)

        lines = self.source.split(b"\n")
        line_lengths = [len(line) + 1 for line in lines]  # Each length includes the line break.
        self.line_starts = [0, *accumulate(line_lengths)]

    def start(self, node: Any) -> int:
        """Return the byte offset in `source` at which a node starts."""
        line_start: int = self.line_starts[node.lineno - 1]  # Python counts lines from 1.
        column: int = node.col_offset
        return line_start + column

    def end(self, node: Any) -> int:
        """Return the byte offset in `source` just after a node."""
        line_start: int = self.line_starts[node.end_lineno - 1]  # Python counts lines from 1.
        column: int = node.end_col_offset
        return line_start + column

    def text(self, node: ast.AST) -> str:
        """Return a node's source text, or its unparsed form if its offsets are wrong."""
        if self.has_right_offsets(node):
            return self._text_between_offsets(node)
        return ast.unparse(node)

    def has_right_offsets(self, node: ast.AST) -> bool:
        """Return whether the node's offsets are right. In an f-string before Python 3.12, they may not be."""
        is_in_f_string = bool(self.ancestors_of_type(node, ast.JoinedStr))
        if not is_in_f_string:
            return True
        try:
            tree_at_offsets = ast.parse(self._text_between_offsets(node))
        except SyntaxError:
            return False
        return ast.unparse(tree_at_offsets) == ast.unparse(node)

    def _text_between_offsets(self, node: ast.AST) -> str:
        """Return the source text between a node's offsets."""
        source_bytes = self.source[self.start(node) : self.end(node)]
        # Before Python 3.12, the offsets of a node in an f-string can be wrong, and so split a character.
        return source_bytes.decode(errors="replace")

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the ancestors of a node, from its parent to the module."""
        while node in self.parent:
            node = self.parent[node]
            yield node

    def ancestors_of_type(self, node: ast.AST, node_type: type | UnionType) -> list[ast.AST]:
        """Return the ancestors of a node that are instances of `node_type`, from the innermost on."""
        return [ancestor for ancestor in self.ancestors(node) if isinstance(ancestor, node_type)]

    def child_parent_pairs(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Yield each pair of child and parent on the way up from a node to its function or the module."""
        for parent in self.ancestors(node):
            yield node, parent
            if isinstance(parent, Function):
                return
            node = parent

    def ancestors_up_to_function(self, node: ast.AST) -> list[ast.AST]:
        """Return the ancestors of a node, from its parent to its function or else the module."""
        return [parent for _child, parent in self.child_parent_pairs(node)]

    def statement_of(self, node: ast.AST) -> ast.stmt:
        """Return the innermost statement that is or contains the node."""
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node

    def function_of(self, node: ast.AST) -> Function | None:
        """Return the innermost function or lambda that contains the node, or None."""
        for ancestor in self.ancestors(node):
            if isinstance(ancestor, Function):
                return ancestor
        return None

    def block_of(self, node: ast.AST) -> list[ast.stmt]:
        """Return the list of statements, such as a loop's body, that a node is in, or else an empty list."""
        return self._block_by_statement.get(node, [])

    def if_tests_around(self, node: ast.AST, unless_also_around: ast.AST | None = None) -> list[ast.expr]:
        """Return the test of each `if` around a node within its function, from the innermost on.

        If a second node is given as `unless_also_around`, an `if` that contains both is left out.
        """
        tests = []
        for if_statement in self._ifs_around(node):
            if unless_also_around and if_statement in self.ancestors(unless_also_around):
                continue
            tests.append(if_statement.test)
        return tests

    def _find_ifs_around(self, node: ast.AST) -> list[ast.If]:
        """Return the `if` statements around a node within its function, from the innermost on."""
        return [ancestor for ancestor in self.ancestors_up_to_function(node) if isinstance(ancestor, ast.If)]


def lines_of(node: Any) -> range:
    """Return the line numbers that a node covers."""
    return range(node.lineno, node.end_lineno + 1)


def nodes_by_line(nodes: Iterable[Node]) -> dict[int, list[Node]]:
    """Return for each line number the nodes that cover that line, in their given order."""
    nodes_on_line = defaultdict(list)
    for node in nodes:
        for line in lines_of(node):
            nodes_on_line[line].append(node)
    return nodes_on_line


def is_simple_statement(node: ast.AST) -> bool:
    """Return whether a node is a statement that contains no other statements."""
    if not isinstance(node, ast.stmt):
        return False
    # A `match` is the only compound statement that has no `body`.
    is_compound = hasattr(node, "body") or isinstance(node, ast.Match)
    return not is_compound


def walk_scope(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and its descendants, as `ast.walk` does, but skip nested functions."""
    queue = [node]
    for current_node in queue:  # The loop also reaches the nodes that are appended meanwhile.
        yield current_node
        for child in ast.iter_child_nodes(current_node):
            if not isinstance(child, Function):
                queue.append(child)


def returned_expressions(function: Function) -> list[ast.expr]:
    """Return the expressions that a function returns."""
    if isinstance(function, ast.Lambda):
        return [function.body]
    return [statement.value for statement in return_statements(function) if statement.value]


def return_statements(function: Function) -> list[ast.Return]:
    """Return a function's own `return` statements, without those of functions inside it."""
    return [node for node in walk_scope(function) if isinstance(node, ast.Return)]


def nodes_of_type(root: ast.AST, node_type: type[Node]) -> list[Node]:
    """Return the nodes of a syntax tree, including its root, that are instances of `node_type`."""
    return [node for node in ast.walk(root) if isinstance(node, node_type)]


def names_in(node: ast.AST) -> list[ast.Name]:
    """Return the nodes of all names that are read, assigned or deleted in some code."""
    return nodes_of_type(node, ast.Name)


def callee_name(call: ast.AST) -> str:
    """Return the last name of what a call calls, such as `norm` in `np.linalg.norm(x)`, or else ""."""
    match call:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def is_print_statement(node: ast.AST) -> bool:
    """Return whether a node is a statement that only calls `print`."""
    return isinstance(node, ast.Expr) and callee_name(node.value) == "print"


def arguments_of(call: ast.Call) -> list[ast.expr]:
    """Return the values of a call's positional arguments, and then of its keyword arguments."""
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def arguments_by_parameter(function: Function, call: ast.Call) -> dict[ast.arg, ast.expr]:
    """Return the argument or default that each parameter gets in a call, or {} if it has `*` or `**`."""
    has_star = any(isinstance(argument, ast.Starred) for argument in call.args)
    has_double_star = any(keyword.arg is None for keyword in call.keywords)
    if has_star or has_double_star:
        return {}

    signature = function.args
    arguments = _defaults_by_parameter(signature)

    positional_parameters = signature.posonlyargs + signature.args
    is_method_call = isinstance(call.func, ast.Attribute)
    has_self = bool(positional_parameters) and positional_parameters[0].arg in ("self", "cls")
    if is_method_call and has_self:  # The object before the dot fills the first parameter.
        arguments.update(zip(positional_parameters[1:], call.args, strict=False))
    else:
        arguments.update(zip(positional_parameters, call.args, strict=False))

    keyword_arguments = {keyword.arg: keyword.value for keyword in call.keywords}
    for parameter in positional_parameters + signature.kwonlyargs:
        if parameter.arg in keyword_arguments:
            arguments[parameter] = keyword_arguments[parameter.arg]
    return arguments


def _defaults_by_parameter(signature: ast.arguments) -> dict[ast.arg, ast.expr]:
    """Return the default value of each parameter that has one."""
    positional_parameters = signature.posonlyargs + signature.args
    # Python lists only the defaults that exist, and they belong to the last positional parameters.
    pairs_from_last = zip(reversed(positional_parameters), reversed(signature.defaults), strict=False)
    defaults = dict(pairs_from_last)
    for parameter, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True):
        if default:
            defaults[parameter] = default
    return defaults


def is_literal(node: ast.AST) -> bool:
    """Return whether an expression consists only of constants, unary operators and containers of them."""
    container_types = ast.Tuple | ast.List | ast.Set | ast.Dict
    # `ast.walk` also yields the operator of a `UnaryOp`, and the `Load` context of a tuple or list.
    literal_types = ast.Constant | container_types | ast.UnaryOp | ast.unaryop | ast.Load
    return all(isinstance(descendant, literal_types) for descendant in ast.walk(node))
