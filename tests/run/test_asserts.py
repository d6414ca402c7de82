"""In a demo that prints no check, each `assert` that ran is one."""

import re

SOURCE = """
    import pickle
    def halve(n):
        assert n % 2 == 0  # noqa: S101
        return n // 2
    N = 4  # @param [4, 5]
    # %% Halve
    halves = [halve(n) for n in (2, N)]
    assert (
        sum(halves)
        == 3
    ), "a poor name"
    try:
        assert not halves  # caught
    except AssertionError:
        assert "é" != str(halves)  # the halves  # type: ignore
    assert pickle.loads(pickle.dumps(globals()["__asserted__"]))[7] == 0 or True  # always
"""


def test_the_names_and_lines_of_asserts(book):
    setup, block = book.result(SOURCE).blocks
    assert not setup.checks and [(check.name, check.line) for check in block.checks] == [
        ("n % 2 == 0", 3),
        ("sum(halves) == 3", 8),
        ("the halves", 15),
        ("always", 16),
    ]
    verdicts = re.findall(r"(?m)^  (can fail|cannot fail|not shown)", book.cli("audit", status=1))
    assert verdicts == ["can fail", "can fail", "not shown", "cannot fail"]


def test_an_assert_that_ends_the_run_is_a_failed_check_and_one_problem(book):
    book.demo("a", SOURCE.replace("N = 4", "N = 5"))
    assert [(check.line, check.passed) for check in book.runs().results["a"].checks] == [(3, False)]
    assert "1 problem" in book.cli("run", "a", status=1)


def test_printed_checks_leave_asserts_out(book):
    assert [check.name for check in book.result("assert 1\nprint('[ok] a')").checks] == ["a"]


def test_an_exit_is_reported_at_its_own_line(book):
    book.demo("a", "import sys\ndef stop():\n    sys.exit(3)\nstop()")
    assert "demos/a.py:3: " in book.cli("run", "a", status=1)


def test_an_assert_whose_failure_was_caught_is_no_check(book):
    source = """
        for n in (1, 9, None):
            try:
                assert n != 9  # fails once
            except AssertionError:
                pass
            try:
                assert n < 10  # raises once
            except TypeError:
                pass
            assert n != 5  # always holds
    """
    assert [check.name for check in book.result(source).checks] == ["always holds"]


def test_an_assert_of_a_tuple_is_a_problem(book):
    book.demo("a", "def f(x):\n    assert (x < 1, 'too large')")
    [problem] = book.problems()
    assert problem.startswith("demos/a.py:2: this assert tests a tuple")
