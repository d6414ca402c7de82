"""The code that a condition merely says again, so that a change to it fails the check and proves nothing.

Each expression gets a fingerprint. Names and the script's own functions are followed, `+ - * /` are worked
out modulo a prime, and every other operation is hashed. So `h / C` and `f(X)` have the same fingerprint
after `h = C * f(X)`. The method is known as polynomial identity testing.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from hashlib import sha256
from math import isfinite

from site_gen.analysis.code import callee_name, is_literal, results_of
from site_gen.analysis.variables import Calls, Variables

PRIME = 2**127 - 1
DEPTH, CALL_DEPTH = 100, 3  # An expression is followed through so many nodes, and so many nested calls.

KEEP_VALUE = {"copy", "deepcopy", "array", "asarray", "float", "list", "tuple", "tolist", "item"}
OPERATORS: dict[str, type] = {"add": ast.Add, "subtract": ast.Sub, "multiply": ast.Mult, "divide": ast.Div}
OPERATORS |= {"dot": ast.MatMult, "matmul": ast.MatMult, "power": ast.Pow, "pow": ast.Pow}
NEVER_NEGATIVE = {"len", "abs", "fabs", "absolute", "norm", "sqrt", "square", "exp", "std", "var", "hypot"}
NEVER_NEGATIVE |= {"count", "count_nonzero"}
KEEP_SIGN = {"sum", "mean", "median", "min", "max", "int", "round"}


@dataclass(frozen=True)
class Expression:
    """A symbolic value. Expressions with the same `fingerprint` are taken to be algebraically equal."""

    fingerprint: int
    nodes: frozenset[ast.AST] = frozenset()  # The nodes of the script that compute the value.
    is_number: bool = False  # Only numbers and arithmetic go into the value.
    is_literal: bool = False  # The expression is one literal, or a name for one.
    is_never_negative: bool = False
    has_sum: bool = False


class Restatements:
    """A finder for the code that a condition repeats, which must therefore not be mutated."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self.code = variables, variables.code
        self._terms: dict[object, Expression] = {}
        self._terms_at: dict[ast.AST, list[Expression]] = defaultdict(list)  # A node has one for each call.
        self._depth = 0

    def among(self, tests: list[ast.AST], steps: Iterable[ast.AST]) -> set[ast.AST]:
        """Return the nodes that belong to one copy of an expression, or that make a test true by design."""
        roots = [self._term(root, {}) for root in (*steps, *tests)]
        copies: dict[int, list[Expression]] = defaultdict(list)
        literals = {0}
        for node in {node for root in roots for node in root.nodes}:
            for term in self._terms_at[node] if isinstance(node, ast.expr) else ():
                if term.is_literal:
                    literals.add(term.fingerprint)
                else:
                    copies[term.fingerprint].append(term)
        restated = {node for test in tests for term in self._signs_tested(test) for node in term.nodes}
        for fingerprint, terms in copies.items():
            if fingerprint in literals:  # The results cancel, as in `p + q` after `q = 1 - p`.
                restated.update(*(term.nodes for term in terms if not term.is_number))
            # A name and its value are not two copies, and a change to what all copies share moves them all.
            outer = [
                candidate.nodes
                for candidate in terms
                if not any(candidate.nodes < other.nodes for other in terms)
            ]
            restated |= frozenset.union(*outer) - frozenset.intersection(*outer)
        return restated

    def _signs_tested(self, test: ast.AST) -> Iterator[Expression]:
        """Yield each term whose sign is tested although it is never negative, as in `len(x) >= 0`."""
        for node in ast.walk(test):
            match node:
                case ast.Compare(high, [ast.Gt() | ast.GtE() as sign], [low]) | ast.Compare(
                    low, [ast.Lt() | ast.LtE() as sign], [high]
                ):
                    bound, term = self._term(low, {}), self._term(high, {})
                    is_zero = bound.fingerprint == 0 and isinstance(sign, ast.GtE | ast.LtE)
                    if (
                        term.is_never_negative
                        and bound.is_literal
                        and (is_zero or not bound.is_never_negative)
                    ):
                        yield term

    def _term(self, node: ast.AST, calls: Calls) -> Expression:
        """Return the symbolic value of a node during these calls, and cache it."""
        if (key := (node, *calls.values())) not in self._terms:
            # This term is the answer if the way leads back here, or too far.
            term = self._terms[key] = _hashed(id(node))
            if self._depth < DEPTH:
                self._depth += 1
                term = self._worked_out(node, calls)
                self._depth -= 1
            self._terms[key] = replace(term, nodes=term.nodes | {node})
            self._terms_at[node].append(self._terms[key])
        return self._terms[key]

    def _worked_out(self, node: ast.AST, calls: Calls) -> Expression:
        """Compute the symbolic value of a node from those of its parts."""
        match node:
            case ast.Constant(int() | float() as value) if isinstance(value, int) or isfinite(value):
                numerator, denominator = Fraction(
                    value if isinstance(value, int) else str(value)
                ).as_integer_ratio()
                residue = numerator * pow(denominator, -1, PRIME) % PRIME
                return Expression(residue, is_number=True, is_literal=True, is_never_negative=True)
            case ast.Constant(value):
                return replace(_hashed(value), is_number=True, is_literal=True)
            case ast.Name():
                return self._of_name(node, calls)
            case ast.UnaryOp(ast.USub(), operand):
                term = self._term(operand, calls)
                return replace(term, fingerprint=-term.fingerprint % PRIME, is_never_negative=False)
            case ast.BinOp(left, operator, right):
                return _combined(type(operator), self._term(left, calls), self._term(right, calls))
            case ast.Call():
                return self._of_call(node, calls)
            case ast.Subscript(ast.Attribute(owner, "shape"), index):
                length = _hashed("shape", self._term(owner, calls), self._term(index, calls))
                return replace(length, is_never_negative=True)
        words = [getattr(node, field, None) for field in ("attr", "arg")]
        words += (type(child) for child in ast.iter_child_nodes(node) if not child._fields)
        children = (self._term(child, calls) for child in ast.iter_child_nodes(node) if child._fields)
        term = _hashed((type(node), words), *children)
        return replace(term, is_literal=is_literal(node), is_never_negative=words[0] in ("size", "ndim"))

    def _of_name(self, name: ast.Name, calls: Calls) -> Expression:
        """Return the symbolic value of a name, which is opaque unless its assignment can be followed."""
        if argument := self.variables.argument_for(name, calls):
            return self._term(*argument)
        is_stored = not isinstance(name.ctx, ast.Load)
        holder = self.code.parent[name]
        if is_stored and not isinstance(holder, ast.comprehension):
            return _hashed(id(name))
        writes = [] if is_stored else self.variables.sources(name)
        match [holder] if is_stored else [write.node for write in writes]:
            case [ast.For(ast.Name(), items) | ast.comprehension(ast.Name(), items)]:
                return _hashed("item", self._term(items, calls))
            case [first, *later] if writes and (value := writes[0].value):
                # Statements such as `h *= C` are followed if they are in the same block as the assignment.
                updates = [
                    statement
                    for statement in later
                    if isinstance(statement, ast.AugAssign) and statement in self.code.block_of(first)
                ]
                if updates == later and all(isinstance(statement.target, ast.Name) for statement in updates):
                    term = self._term(value, calls)
                    for update in updates:
                        term = _combined(type(update.op), term, self._term(update.value, calls))
                    return replace(term, nodes=term.nodes.union(updates))
        return _hashed((name.id, [id(write) for write in writes]))

    def _of_call(self, call: ast.Call, calls: Calls) -> Expression:
        """Return the symbolic value of a call, following the script's own functions where possible."""
        operands, word = (
            [self._term(argument, calls) for argument in (*call.args, *call.keywords)],
            callee_name(call),
        )
        function = self.variables.callee(call)
        if function and function not in calls and len(calls) < CALL_DEPTH and len(results_of(function)) == 1:
            term = self._term(results_of(function)[0], calls | {function: call})
            # A function with a loop gives a result in which its arguments do not show.
            if all(operand.nodes <= term.nodes for operand in operands[: len(call.args)]):
                return term
        if isinstance(call.func, ast.Attribute) and not self.variables.is_imported(call.func):
            operands.insert(0, self._term(call.func.value, calls))  # `x.sum()` is `np.sum(x)`.
        if function or not word:
            return _hashed("call", self._term(call.func, calls), *operands)
        if word in KEEP_VALUE and len(operands) == 1:
            return operands[0]
        if word in OPERATORS and len(operands) == 2:
            return _combined(OPERATORS[word], *operands)
        keeps_sign = word in KEEP_SIGN and bool(operands) and operands[0].is_never_negative
        return replace(_hashed(word, *operands), is_never_negative=word in NEVER_NEGATIVE or keeps_sign)


def _hashed(operation: object, *operands: Expression) -> Expression:
    """Return an opaque symbolic value, whose fingerprint is a hash of an operation and its operands."""
    text = ascii((operation, [operand.fingerprint for operand in operands]))
    nodes = frozenset[ast.AST]().union(*(operand.nodes for operand in operands))
    return Expression(int.from_bytes(sha256(text.encode()).digest()) % PRIME, nodes)


def _combined(operator: type, left: Expression, right: Expression) -> Expression:
    """Return the term of a binary operation.

    The square of a sum is not multiplied out, since a central difference would then restate a derivative.
    """
    a, b = left.fingerprint, right.fingerprint
    results: dict[type, int] = {ast.Add: a + b, ast.Sub: a - b, ast.Mult: a * b}
    if operator is ast.Div and b:
        results[operator] = a * pow(b, -1, PRIME)
    if operator is ast.Pow and b == 2 and not left.has_sum:
        return _combined(ast.Mult, left, replace(left, nodes=right.nodes))
    if operator not in results:
        is_square = operator is ast.Pow and right.is_literal and b in (2, 4)
        return replace(_hashed(operator, left, right), is_never_negative=is_square)
    keeps_sign = operator is not ast.Sub and left.is_never_negative and right.is_never_negative
    return Expression(
        results[operator] % PRIME,
        left.nodes | right.nodes,
        is_number=left.is_number and right.is_number,
        is_never_negative=keeps_sign or (operator is ast.Mult and a == b),
        has_sum=operator in (ast.Add, ast.Sub) or left.has_sum or right.has_sum,
    )
