"""The audit finds a check's condition however it is written, and changes only what lies behind it."""

import json
from textwrap import dedent

import pytest
from support import contents, notebook

from site_gen.analysis.conditions import Conditions
from site_gen.audit.audit import audit
from site_gen.run.checks import Check
from site_gen.run.runner import open_runner

DESCENT = """
import math, sys

def check(name, ok):
    print(f"[{'ok' if ok else 'FAIL'}] {name}")

x = 4.0
for _ in range(30):
    x -= 0.25 * 2 * (x - 1)
"""
COMPUTATION = range(6, 9)  # These are its lines.

# Each way to write a check is tried with a real condition and with an empty one, in the place of COND.
WAYS = {
    "helper": 'check("c", COND)',
    "keywords": 'check(ok=COND, name="c")',
    "several lines": 'check(\n    "c",\n    COND,\n)',
    "shared line": 'check("other", x > 0); check("c", COND)',
    "f-string name": 'check(f"c ends at {x:.3f}", COND)',
    "named condition": 'passed = COND\ncheck("c", passed)',
    "name used again": 'ok = x > 0\ncheck("other", ok)\nok = COND\ncheck("c", ok)',
    "expression": 'print("[ok] c" if COND else "[FAIL] c")',
    "in an f-string": "print(f\"  [{'ok' if COND else 'FAIL'}] c\")",
    "two arguments": 'print("[FAIL]" if not (COND) else "[ok]", "c")',
    "percent": 'print("[%s] c" % ("FAIL", "ok")[COND])',
    "table of marks": 'MARKS = {True: "[ok]", False: "[FAIL]"}\nprint(MARKS[COND], "c")',
    "and or": 'print((COND) and "[ok] c" or "[FAIL] c")',
    "colours": 'OK, BAD = "\\033[32m[ok]\\033[0m", "[FAIL]"\nprint(OK if COND else BAD, "c")',
    "status": 'if COND:\n    status = "ok"\nelse:\n    status = "FAIL"\nprint(f"[{status}] c")',
    "function for the mark": 'def mark(ok):\n    return "[ok]" if ok else "[FAIL]"\nprint(mark(COND), "c")',
    "if else": 'if COND:\n    print("[ok] c")\nelse:\n    print(f"[FAIL] it is {x}")',
    "elif": 'if False:\n    print("[FAIL] c")\nelif COND:\n    print("[ok] c")\nelse:\n    print("[FAIL] c")',
    "branches of helpers": 'if COND:\n    check("c", True)\nelse:\n    check("c", False)',
    "helper with branches": """
        def verify(name, ok):
            if not ok:
                print("[FAIL]", name)
                return
            print("[ok]", name)
        verify("c", COND)""",
    "helper with state": """
        failed = []
        def verify(name, ok, detail=""):
            ok = bool(ok)
            failed.append(not ok)
            sys.stdout.write("[{}] {} {}\\n".format("ok" if ok else "FAIL", name, detail))
        verify("c", COND)
        sys.exit(any(failed))""",
    "method": """
        class Report:
            def check(self, name, ok):
                print("[ok]" if ok else "[FAIL]", name)
        Report().check("c", COND)""",
    "lambda": 'verify = lambda name, ok: print("[ok]" if ok else "[FAIL]", name)\nverify("c", COND)',
    "logging": 'import logging\nlogging.basicConfig(format="%(message)s")\n'
    'logging.warning("[ok] c" if COND else "[FAIL] c")',
    "assert": 'assert COND, "why"\nprint("it is", x)\nprint("[ok] c")',
    "assert on its line": 'assert COND; print("[ok] c")',
    "assert in a loop": 'for _ in range(2):\n    assert COND\nprint("[ok] c")',
    "assert in a helper": 'def verify(name, ok):\n    assert ok\n    print("[ok]", name)\n'
    'verify("other", x > -9e9)\nverify("c", COND)',
    "annotated result": 'def test():\n    assert COND\n    return 1\ny: int = test()\nprint("[ok] c")',
    "assert in a test": 'def test():\n    assert COND\ntest()\nprint("[ok] c")',
    "try": 'try:\n    assert COND\n    print("[ok] c")\nexcept AssertionError:\n    print("[FAIL] c")',
    "raise": 'if not (COND):\n    raise ValueError(x)\nprint("[ok] c")',
    "exit": 'if not (COND):\n    sys.exit("no")\nprint("[ok] c")',
    "for else": 'for _ in "ab":\n    if not (COND):\n        print("[FAIL] c")\n        break\n'
    'else:\n    print("[ok] c")',
    "loop": 'for n in (1, 2):\n    check(f"c {n}", COND)',
    "main": 'def main():\n    check("c", COND)\nif __name__ == "__main__":\n    main()',
    "thread": 'import threading\ndef work():\n    check("c", COND)\nthreading.Thread(target=work).start()',
    "rows": 'for name, ok in [("other", x > 0), ("c", COND)]:\n    check(name, ok)',
    "dict": 'held = {"other": x > 0}\nheld["c"] = COND\nfor name in held:\n    check(name, held[name])',
    "printed later": """
        results = []
        def record(name, ok):
            results.append((name, ok))
        record("c", COND)
        for name, ok in results:
            print(f"[{'ok' if ok else 'FAIL'}] {name}")""",
    "imported helper": 'from helpers import verify\nverify("c", COND)',
}

EMPTY = [
    *["True", "1", "'yes'", "not False", "2 + 2 == 4", "0.1 + 0.2 != 0.3", "(x > 5, 'why')", "check"],
    *["YES", "LIMIT > 0", "ALSO", "abs(LIMIT - 1) > 0.5", "len(SIZES) == 2", "math.isclose(1, 1)"],
    *[
        "x == x",
        "x <= x",
        "x + 1 == x + 1",
        "math.isclose(x, x)",
        "abs(x - x) < 1e-9",
        "x == alias",
        "gap < 1",
    ],
    *["x < 2 or True", "YES or x < 2", "x < 2 or 1 == 1", "x > 0 or not x > 0"],
    *["(x < 2) | True", "True if x else True", "all(True for _ in range(3))"],
    *["always()", "close(x, x)", "bool(x < 2 or True) and YES"],
]
REAL = [
    *["x < 2 and True", "x < 2 or False", "x < LIMIT", "double == 6", "len(grown) == 3", "len(shared) == 1"],
    *["count == 1", "first != x", "draw() != draw()", "is_even(4)", "close(x, 1)", "flag", "abs(x) >= 0"],
]
NAMES = """
YES, LIMIT, SIZES = True, 3, [1, 2]
ALSO, double, gap = YES, 2 * LIMIT, abs(x - x)
grown = [1, 2]
grown.append(3)
shared = []
other = shared
other.append(x)
count = 0
def tick():
    global count
    count += 1
tick()
first = x
x *= 1.0001
alias = x
numbers = iter(range(9))
flag = True
for step in range(3):
    if x < step - 1.5:
        flag = False
def draw(): return next(numbers)
def always(): return True
def is_even(n): return n % 2 == 0
def close(a, b): return abs(a - b) < 1e-3
"""


def verdicts(book):
    with open_runner(book.root, lambda *_: None) as runner:
        demos = book.read().demos.values()
        runs = runner.run(demos)
        assert not runs.problems
        return audit(runner, demos, runs.results)


def by_check(book, source):
    book.demo("one", source)
    return {verdict.check: verdict for verdict in verdicts(book)["one"]}


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_a_way_to_write_a_check(book, way):
    book.put("demos/helpers.py", 'def verify(name, ok):\n    print("[ok]" if ok else "[FAIL]", name)')
    for name, condition in (("real", "abs(x - 1) < 1e-3"), ("empty", "x == x")):
        book.demo(name, DESCENT + dedent(WAYS[way]).replace("COND", condition), inputs=["helpers.py"])
    found = {name: [each for each in own if each.check[0] == "c"] for name, own in verdicts(book).items()}
    assert {each.word for each in found["empty"]} == {"cannot fail"}
    assert {each.word for each in found["real"]} == {"can fail"}
    assert all(
        each.change.line in COMPUTATION and "abs(x - 1) < 1e-3" in each.condition for each in found["real"]
    )


@pytest.mark.slow
def test_which_conditions_are_empty(book):
    checks = "".join(f"check({condition!r}, {condition})\n" for condition in EMPTY + REAL)
    found = by_check(book, DESCENT + NAMES + checks)
    assert [name for name, verdict in found.items() if verdict.word == "cannot fail"] == EMPTY


def test_prints_that_nothing_guards(book):
    found = by_check(
        book,
        DESCENT
        + dedent("""
        assert x > 0
        print("[ok] guarded")
        print("[ok] after another check")
        assert x > 0
        y = x + 1
        print("[ok] far from an assert")
        assert x > 0
        check("a literal", True)
        def careless(name, ok):
            print("[ok]", name)
        careless("ignored", x > 0)
        def near(name, a, b, tolerance=1e-9):
            error = abs(a - b)
            check(name, error < tolerance)
        near("itself", x, x)
        if __name__ == "__main__":
            print("[ok] under main")
        """),
    )
    assert [name for name, verdict in found.items() if verdict.word != "cannot fail"] == ["guarded"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        'TOLERANCE = 1e-3\ncheck("c", math.fabs(x * 1e-300) < TOLERANCE)',
        'ok = type(x) == float\ncheck("c", ok)',
        'def near(name, a):\n    error = a * 1e-300\n    check(name, error < 1e-3)\nnear("c", x)',
        'ok = True\nfor n in (1, 2):\n    ok = ok and type(x) == float\ncheck("c", ok)',
        'ok = True\nif type(x) != float:\n    ok = False\ncheck("c", ok)',
        'y = math.sqrt(x - 0.999)\ncheck("c", type(y) == float)',
        'assert x > 0\ny = x\ncheck("c", type(y) == float)',
        'if x > 0:\n    print("[ok] c")',
        'import os\nos.system("echo [ok] c")',
    ],
)
def test_neither_a_changed_condition_nor_a_crash_shows_anything(book, source):
    assert by_check(book, DESCENT + source)["c"].word == "not shown"


@pytest.mark.slow
def test_each_check_of_a_loop_has_its_own_verdict(book):
    source = 'for bound in (2, math.inf):\n    check(f"below {bound}, at {x}", not x > bound)'
    found = by_check(
        book, DESCENT.replace("4.0", "4") + source.replace("(2, math.inf)", "map(float, ['2', 'inf'])")
    )
    assert [verdict.word for verdict in found.values()] == ["can fail", "not shown"]


@pytest.mark.slow
def test_a_mutant_that_never_ends_is_stopped(book):
    source = "n = 0\nwhile n < 5:\n    n += 1\nprint('[ok] c' if n == 5 else '[FAIL] c')"
    book.demo("one", source)
    assert verdicts(book)["one"][0].word == "can fail"


def test_a_change_is_quoted_in_the_scripts_own_encoding(book):
    source = "# coding: latin-1\né = len('é') + 1\nprint('[ok] é' if é == 2 else '[FAIL] é')\n"
    change = by_check(book, source.encode("latin-1"))["é"].change
    assert (change.line, change.before, change.after) == (2, "é = len('é') + 1", "é = len('é') - 1")


@pytest.mark.slow
def test_the_command(book):
    book.demo("gd", DESCENT + 'check("it arrives", abs(x - 1) < 1e-3)')
    book.demo("quiet", "print(1)")
    book.cli("build")
    book.commit()
    kept = [book.root / "demos", book.site, book.root / ".cache/site-gen/results"]
    before = list(map(contents, kept))
    said = book.cli("audit")
    assert "audited gd" in said and "can fail     it arrives" in said and "quiet.py has no checks" in said
    assert list(map(contents, kept)) == before

    [item] = json.loads(book.cli("audit", "--json"))  # There is no progress, since the verdict is reused.
    change = {"line": 8, "before": "x -= 0.25 * 2 * (x - 1)", "after": "x += 0.25 * 2 * (x - 1)"}
    assert item == {"demo": "gd", "check": "it arrives", "verdict": "can fail", "change": change}

    assert "0 checks in 0 demos" in book.cli("audit", "--since", "HEAD")
    book.demo("gd", DESCENT + 'check("it arrives", True)')
    said = book.cli("audit", "--since", "HEAD", status=1)
    assert "demos/gd.py:9: the check 'it arrives' cannot fail" in said and "quiet" not in said


@pytest.mark.slow
def test_a_notebooks_lines_are_counted_within_their_cells(book):
    cells = (
        "%matplotlib inline\nx = 2",
        "y = 1\ny += x\nassert y == 3\nprint('[ok] sum')\ny",
        "print('[ok] bare')",
    )
    book.put("demos/cells.ipynb", notebook(*cells))
    book.entry("cells", demos=[{"script": "cells.ipynb"}])
    said = book.cli("audit", status=1)
    assert "cell 2, line 2: y += x" in said and "demos/cells.ipynb:cell 3:1: the check 'bare' cannot" in said


def test_a_demo_that_fails_is_reported_and_the_others_are_audited(book):
    book.demo("bad", DESCENT + 'check("it diverges", x > 9)')
    book.demo("good", DESCENT + 'check("it arrives", x < 2)')
    said = book.cli("audit", status=1)
    assert "demos/bad.py:9:" in said and "1 check in 1 demo: 1 can fail" in said


ARRAYS = """
import numpy as np

def check(name, ok):
    print(f"[{'ok' if ok else 'FAIL'}] {name}")

def f(X):
    return np.sqrt(X - 0.5)

C, X = 7, np.arange(1.0, 4.0)
"""
PROVE_NOTHING = {
    "either way": 'w = np.log(X[0] + 1)\ncheck("c", w > 0 or w <= 0)',
    "in an f-string": "w = np.log(X[0] + 1)\nprint(f\"[{'ok' if w > 0 or w <= 0 else 'FAIL'}] c\")",
    "asserted": 'w = np.log(X)\nassert np.all(w**2 >= 0)\nprint("[ok] c")',
    "counted": 'w = np.log(X)\ncheck("c", np.sum((w > 0) | (w <= 0)) == w.size)',
    "infinite": 'w = 1 / (X[0] + 1)\ncheck("c", abs(w) < np.inf)',
    "emptied": 'kept = X[X > 0]\ncheck("c", len(kept) > 0)',
    "vacuous": 'large = X[X > 5]\ncheck("c", np.all(large > 100))',
    "length": 'check("c", len(X) >= 0)',
    "named length": 'n = len(X)\ncheck("c", n >= 0)',
    "named square": 'square = (X - 2) ** 2\ncheck("c", square.min() >= 0)',
    "restated": 'h = C * f(X)\ncheck("c", np.allclose(h, C * f(X)))',
    "two names": 'h = 7 * f(X)\ng = f(X) * C\ncheck("c", abs(h - g).max() < 1e-9)',
    "in steps": 'v = f(X)\nh = v.copy()\nh *= C\ncheck("c", np.allclose(h, C * f(X)))',
    "function": 'def g(Z):\n    return C * f(Z)\nh = g(X)\ncheck("c", np.allclose(h, C * f(X)))',
    "rearranged": 'h = C * f(X) + 1\ncheck("c", np.allclose((h - 1) / C, f(X)))',
    "cancelled": 'p = np.mean(X)\nq = 1 - p\ncheck("c", np.isclose(p + q, 1))',
    "square": 'h = X**2\ncheck("c", np.allclose(h, X * X))',
    "method": 'h = X.dot(X).sum()\ncheck("c", h == np.sum(X @ X))',
    "comprehension": 'h = [2 * a for a in X]\ncheck("c", h == [b * 2 for b in X])',
}
PROVE_SOMETHING = {
    "another way": 'h = C * f(X)\ncheck("c", np.allclose(h**2, 49 * X - 24.5))',
    "beside a copy": 'h = C * f(X)\ncheck("c", np.allclose(h, C * f(X)) and h[0] < 5)',
    "bound with a plus sign": 'w = X.sum() - 5\ncheck("c", abs(w) > +0.9)',
    "usual NaN": 'w = np.append(X + 1, np.nan)\ncheck("c", np.nansum(w) == 9)',
    "usually empty": 'wrong = X[X - 1 < 0]\ncheck("c", len(wrong) == 0)',
    "derivative": "def g(x):\n    return (x - 1) ** 2\nslope = 2 * (X - 1)\n"
    'check("c", np.allclose(slope, (g(X + 0.1) - g(X - 0.1)) / 0.2))',
}


@pytest.mark.slow
@pytest.mark.parametrize("case", PROVE_NOTHING)
def test_neither_a_degenerate_value_nor_a_changed_copy_shows_anything(book, case):
    assert by_check(book, ARRAYS + PROVE_NOTHING[case])["c"].word == "not shown"


@pytest.mark.slow
@pytest.mark.parametrize("case", PROVE_SOMETHING)
def test_a_real_check_that_resembles_an_empty_one_can_fail(book, case):
    assert by_check(book, ARRAYS + PROVE_SOMETHING[case])["c"].word == "can fail"


@pytest.mark.slow
@pytest.mark.parametrize(
    "call",
    [
        "import helpers\nhelpers.require(x)",
        "from helpers import require as need\ny = need(x)",
        "from helpers import *\nrequire(x)",
        "import helpers\nlimit = helpers.Limit()\nlimit.require(x)",
        "import helpers\ndef test():\n    helpers.require(x)\ntest()",
    ],
)
def test_a_helper_module_may_raise_before_a_bare_print(book, call):
    helpers = "def require(x):\n    if x > 2:\n        raise ValueError(x)\n"
    book.put("demos/helpers.py", helpers + "class Limit:\n    require = staticmethod(require)\n")
    book.demo("one", f'{DESCENT}{call}\nprint("[ok] c")\nprint("[ok] bare")', inputs=["helpers.py"])
    assert [verdict.word for verdict in verdicts(book)["one"]] == ["not shown", "cannot fail"]


@pytest.mark.slow
def test_a_thousand_checks_that_share_their_variables_each_have_their_own_condition():
    rows = "".join(f'x = x + 1; ok = x > {n}; check("c {n}", ok)\n' for n in range(1000))
    conditions = Conditions((DESCENT + rows).encode())
    written = [conditions.condition_of(Check(f"c {n}", True, (10 + n, 5))).source for n in range(1000)]
    assert written == [f"x > {n}" for n in range(1000)]
