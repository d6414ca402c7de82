"""The statements that can have given a top-level variable its final value."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from textwrap import dedent

from site_gen.analysis.code import Code, callee_name, is_simple_statement, names_in, nodes_of_type
from site_gen.analysis.variables import Variables, Write

MAX_LINES = 6
# Code that calls one of these can assign a variable without naming it in a statement.
DYNAMIC_ASSIGNMENT_FUNCTIONS = {"globals", "vars", "locals", "exec", "get_ipython"}


@dataclass(frozen=True)
class Assignment:
    """The source of the statements behind a value."""

    source: str
    lines: list[int]  # The line of each statement.
    is_certain: bool  # Whether each of the statements is sure to have run.


def assignment_of(name: str, executed_lines: range, variables: Variables) -> Assignment | None:
    """Return the statements that can have given a global variable its value, or None if they are unknown.

    `executed_lines` are the lines that ran in the block that last changed the variable.
    """
    code = variables.code
    write_by_statement = _writes_to_global(name, variables)
    writers = sorted(write_by_statement, key=code.start)
    statements = _deciding_statements(name, writers, executed_lines, code)
    if not statements:
        return None

    sources = [_source_of(statement, name, write_by_statement[statement], code) for statement in statements]
    return Assignment(
        source=_cut_to_max_lines("\n".join(sources)),
        lines=[statement.lineno for statement in statements],
        is_certain=_have_surely_run(statements, code),
    )


def _writes_to_global(name: str, variables: Variables) -> dict[ast.stmt, Write]:
    """Return the writes to a global variable, keyed by the statements that make them."""
    global_scope = variables.code.tree
    writes = variables.writes.get((global_scope, name), [])
    return {variables.code.statement_of(write.node): write for write in writes}


def _have_surely_run(deciding_statements: list[ast.stmt], code: Code) -> bool:
    """Return whether each of the statements that can have given a variable its value is sure to have run."""
    if len(deciding_statements) == 1:
        return True  # The variable has a value, and nothing else can have assigned it.
    return all(_always_runs(statement, code) for statement in deciding_statements)


def _deciding_statements(name: str, writers: list[ast.stmt], lines: range, code: Code) -> list[ast.stmt]:
    """Return the statements that can decide a variable's value once `lines` have run, or [] if unknown.

    `writers` are all statements of the script that write the variable, in their order. Of `x = 1`, `x = 2`
    and `x += 3`, the last two decide the value.
    """
    direct_writers = [writer for writer in writers if writer.lineno in lines and not code.function_of(writer)]
    # A call or an import can assign the variable without naming it.
    calls_and_imports = _calls_and_imports_on(lines, code)

    overwrite = _last_overwrite(name, direct_writers, code)
    if overwrite:  # Nothing that ran before this statement has an effect on the value.
        direct_writers = direct_writers[direct_writers.index(overwrite) :]
        calls_and_imports = [node for node in calls_and_imports if code.start(node) >= code.end(overwrite)]

    if any(_can_assign_any_variable(node) for node in calls_and_imports):
        return []

    writers_in_functions = [writer for writer in writers if code.function_of(writer)]
    if not direct_writers:  # Only a function can have assigned the variable.
        return writers_in_functions
    if any(isinstance(node, ast.Call) for node in calls_and_imports):  # A call may have run any function.
        return direct_writers + writers_in_functions
    return direct_writers


def _last_overwrite(name: str, writers: list[ast.stmt], code: Code) -> ast.stmt | None:
    """Return the last of a variable's writers that is sure to run and to discard its old value, or None."""
    for writer in reversed(writers):
        if _always_runs(writer, code) and _assigns_without_reading(writer, name):
            return writer
    return None


def _cut_to_max_lines(source: str) -> str:
    """Return some source with at most MAX_LINES lines, of which the last is "..." if any were cut."""
    lines = source.split("\n")
    if len(lines) <= MAX_LINES:
        return source
    return "\n".join([*lines[: MAX_LINES - 1], "..."])


def _always_runs(statement: ast.stmt, code: Code) -> bool:
    """Return whether a statement stands directly in the module, outside any branch, loop or function."""
    return code.parent[statement] is code.tree


def _calls_and_imports_on(lines: range, code: Code) -> list[ast.Call | ast.alias]:
    """Return the calls on these lines, and the names that their `import` statements list."""
    return [node for node in code.nodes if isinstance(node, (ast.Call, ast.alias)) and node.lineno in lines]


def _can_assign_any_variable(node: ast.Call | ast.alias) -> bool:
    """Return whether a node is a call such as `exec(...)`, or the `*` of `from module import *`."""
    if isinstance(node, ast.Call):
        return callee_name(node) in DYNAMIC_ASSIGNMENT_FUNCTIONS
    return node.name == "*"


def _assigns_without_reading(statement: ast.stmt, name: str) -> bool:
    """Return whether a statement is a plain assignment whose value does not use the name."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or not statement.value:
        return False
    names_in_value = {node.id for node in names_in(statement.value)}
    return name not in names_in_value


def _source_of(statement: ast.stmt, name: str, write: Write, code: Code) -> str:
    """Return the source of a statement that assigns a name. For `a` in `a, b = 1, 2`, that is `a = 1`."""
    is_unpacking = isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Tuple)
    if is_unpacking and write.value:
        return f"{name} = {_dedented_source(write.value, code)}"
    source = _dedented_source(statement, code)
    if is_simple_statement(statement):
        return source
    first_line, _, _ = source.partition("\n")
    return first_line  # A loop or a `with` assigns the name in its first line.


def _dedented_source(node: ast.stmt | ast.expr, code: Code) -> str:
    """Return a node's source without the indentation of its statement."""
    # The first line of a node's text lacks the indentation, which `dedent` needs to find on every line.
    first_line_indent = " " * code.statement_of(node).col_offset
    return dedent(first_line_indent + code.text(node))


def last_assigning_line(variable: str, source: str) -> int | None:
    """Return the last line of the last top-level statement that assigns a variable, or None if not known."""
    tree = _parse_cached(source)
    global_declarations = nodes_of_type(tree, ast.Global)
    if any(variable in declaration.names for declaration in global_declarations):
        return None  # Any call of a function could assign the variable.

    for statement in reversed(tree.body):
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        for name in names_in(statement):
            if name.id == variable and isinstance(name.ctx, ast.Store):
                return statement.end_lineno
    return None


@lru_cache(maxsize=8)
def _parse_cached(source: str) -> ast.Module:
    return ast.parse(source)
