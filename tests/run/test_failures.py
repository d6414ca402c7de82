"""Failing demos, limits, and the end of every process."""

import re
import signal
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import nbformat
import psutil
import pytest
from support import contents, demos_that_wrote, has_ended, wait_until

from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.job import Job
from site_gen.run.process.fork_servers import ForkServerConfig
from site_gen.run.process.run_job import run_job


def problem_of(book, source, **options):
    book.demo("bad", source, **options)
    [problem] = book.runs().problems
    return str(problem)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("print('  [FAIL] the bound holds')", "bad.py:3: in block 'Fit', a check failed: the bound holds"),
        ("print('\\x1b[31m[FAIL]\\x1b[0m red')", "a check failed: red"),
        ("print('50%', end=''); print('[FAIL]: glued')", "a check failed: glued"),
        (
            "print('testing:', end=' '); print('[FAIL] spaced')",
            "bad.py:3: in block 'Fit', a check failed: spaced",
        ),
        ("import logging; logging.error('1 of 2 [FAIL] logged')", "a check failed: logged"),
        ("print('[ok] one [FAIL] other')", "a check failed: other"),
        ("print('the bound ... [ FAILED ]')", "a check failed: the bound ..."),
        ("os.system('echo 9% [FAIL] by a child')", "bad.py:2: in block 'Fit', a check failed: by a child"),
        ("print('[failed] lower')", "a check failed: lower"),
        ("import threading as t; t.Thread(target=lambda: 1 / 0).start()", "bad.py:3: in block 'Fit': Zero"),
        ("1 / 0", "bad.py:3: in block 'Fit': ZeroDivisionError"),
        ("sys.exit(3)", "in block 'Fit': exited with status 3"),
        ("sys.exit('no data')", "| no data"),
        ("os.abort()", "in block 'Fit': crashed with signal 6"),
        ("input()", "EOFError"),
        ("import sklearn_absent", '# /// script\n    # dependencies = [\n    #     "sklearn_absent"'),
        ("import helper", "inputs:\n      - helper.py"),
        ("open('../mkdocs.yml')", "- ../mkdocs.yml"),
        ("open('data/n.csv')", "add data/n.csv to its 'inputs'"),
        ("open('demos/data/n.csv')", "open it as data/n.csv"),
        ("os.listdir('data')", "add data to its 'inputs'"),
        ("#/// script\n#dependencies = ['absent']\n#///\nimport absent", "open with exactly '# /// script'"),
        ("'''\n# /// script\n# ///\n'''\nimport absent", "an environment of its own"),
    ],
)
def test_a_failure_names_its_block_and_cause(book, code, words):
    book.put("demos/helper.py", "")
    book.put("demos/data/n.csv", "")
    assert words in problem_of(book, f"import os, sys\n# %% Fit\n{code}")


@pytest.mark.parametrize("helper", ["tools.py", "lib/tools.py", "tools/__init__.py"])
def test_a_helper_in_another_folder_is_an_input_and_no_package(book, helper):
    book.put(helper, "")
    path = f"../{helper.removesuffix('/__init__.py')}"
    problem = problem_of(book, "import tools")
    assert f"- {path}" in problem and "packages" not in problem and "dependencies" not in problem
    assert f"- {path}" in book.cli("check", status=1)
    [line] = re.findall(r"import sys; .*", problem)
    book.demo("bad", f"{line}\nimport tools", inputs=path)
    book.cli("check")
    assert not book.runs().problems


def test_the_lines_to_paste_fit_the_entry(book):
    whole = "demos:\n      - script: bad.py\n        packages: [absent]"
    assert whole in problem_of(book, "import absent")
    assert "its options in the entry 'bad':\n      packages:" in problem_of(book, "import absent", timeout=99)


@pytest.mark.parametrize(
    ("code", "saved", "has_hint"),
    [("1 / 0", "ZeroDivisionError", True), ("1 +", "SyntaxError", True), ("1 / 0", "KeyError", False)],
)
def test_an_error_that_a_notebook_was_saved_with_suggests_the_tag(book, code, saved, has_hint):
    output = nbformat.v4.new_output("error", ename=saved, evalue="", traceback=[])
    cells = [nbformat.v4.new_code_cell("x = 1"), nbformat.v4.new_code_cell(code, outputs=[output])]
    book.put("demos/a.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=cells)))
    book.entry("a")
    assert ("raises-exception" in book.cli("build", status=1)) == has_hint


def test_words_about_a_pass_are_no_check(book):
    assert not book.result("print('a line with [ok] passes, and x[failed] is code')").checks


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_an_exception_in_a_child_process_fails(book, method):
    source = f"""
        import multiprocessing
        def work():
            1 / 0
        if __name__ == "__main__":
            child = multiprocessing.get_context({method!r}).Process(target=work)
            child.start()
            child.join()
    """
    assert "bad.py:3: in block 'setup': ZeroDivisionError" in problem_of(book, source)


def test_a_value_that_breaks_its_formula_is_a_problem(book):
    book.demo("a", "x = 1e-05")
    book.entry("a", r"$\text{is {{ a.x }}}$")
    assert "entries/a.yaml:2: bad TeX" in book.cli("build", status=1)


def test_a_traceback_has_the_users_frames_alone(book):
    book.put("demos/helper.py", "import json\ndef load():\n    return json.loads('{')")
    problem = problem_of(book, "import helper\nhelper.load()", inputs="helper.py")
    assert problem.startswith("demos/helper.py:3: ")
    assert [line.split('"')[1] for line in problem.split("\n") if 'File "' in line] == ["bad.py", "helper.py"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("while True: pass", {"timeout": 0.5}),
        ("while True: print('x' * 999)", {"output_mb": 0.1}),
        ("open('big', 'wb').write(bytes(2_000_000))", {"files_mb": 1}),
        ("held = b'x' * 400_000_000; time.sleep(600)", {"memory_gib": 0.2}),
        ("len(b'x' * 400_000_000)", {"memory_gib": 0.2}),
        ("os.fork(); os.fork(); held = b'x' * 100_000_000; time.sleep(600)", {"memory_gib": 0.2}),
    ],
)
def test_a_demo_is_stopped_at_a_limit(book, code, limit):
    [name] = limit
    assert f"raise '{name}'" in problem_of(book, f"import os, time\n{code}", **limit)


@pytest.mark.slow
def test_mkdocs_yml_sets_limits_and_the_entry_overrides_them(book):
    book.configure(options={"output_mb": 0.001})
    book.demo("loud", "print('x' * 2000)")
    book.demo("allowed", "print('x' * 2000)", output_mb=1)
    said = book.cli("build", status=1)
    assert "demos/loud.py:1" in said and "demos/allowed.py" not in said


def test_all_failures_come_together_and_the_old_site_stays(book):
    book.demo("good", "share = 0.5\nprint('[ok] holds\\n[ok] holds too')")
    book.cli("build")
    before = contents(book.site)
    book.demo("raising", "1 / 0")
    book.demo("lying", "print('[FAIL] no')")
    claims = [{"text": "a", "check": "holds"}, {"text": "b", "check": "is absent"}]
    book.entry("good", "{{ good.shar }} {{ good.share:d }} {{ raising.x }}", claims=claims)
    said = book.cli("build", status=1)
    for words in (
        "raising.py:1",
        "lying.py:1",
        "part of 2 checks",
        "'is absent'",
        "mean 'share'",
        "format 'd'",
    ):
        assert words in said
    assert said.endswith("6 problems\n") and contents(book.site) == before


ESCAPING = """
    import subprocess, time
    print(subprocess.Popen(["sleep", "600"], start_new_session=True).pid)
    open("started", "w").close()
    time.sleep({seconds})
"""


@pytest.mark.linux
def test_a_process_that_a_demo_leaves_behind_is_ended(book):
    book.demo("leaver", ESCAPING.format(seconds=0))
    book.cli("build")
    assert has_ended(int(book.printed("leaver")))


@pytest.mark.parametrize(("ending", "status"), [("", 0), ("while True: print('x' * 999)", 1)])
@pytest.mark.linux
def test_shared_memory_does_not_outlive_a_demo(book, ending, status):
    name = f"site-gen-test-{uuid4().hex[:12]}"
    creates = f"from multiprocessing import shared_memory\nshared_memory.SharedMemory('{name}', True, 8)"
    book.demo("a", f"{creates}\nprint('created')\n{ending}", output_mb=0.1)
    assert "created" in book.cli("run", "a", status=status)
    assert not Path("/dev/shm", name).exists()


def test_demos_from_one_fork_server_start_alike(book):
    start = """import os, signal
print(sorted(os.listdir("/dev/fd")), signal.getsignal(signal.SIGCHLD), signal.set_wakeup_fd(-1))
"""
    book.demo("first", start)
    book.demo("second", start)
    book.cli("build", "--jobs", "1")
    assert book.printed("first") == book.printed("second")


def test_the_demo_after_a_stopped_or_crashed_one_runs(book):
    # Of demos that have never run, the one with the highest time limit goes first.
    book.demo("talker", "while True: print('x' * 999)", output_mb=0.1, timeout=303)
    book.demo("crasher", "import os\nos.abort()", timeout=302)
    book.demo("sound", "print('fine')", timeout=301)
    said = book.cli("build", "--jobs", "1", status=1)
    assert re.findall(r"(?:ran|FAILED) \w+", said) == ["FAILED talker", "FAILED crasher", "ran sound"]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.linux
def test_no_process_outlives_a_stopped_build(book, how):
    book.demo("slow", ESCAPING.format(seconds=600))
    build = book.start("build", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: len(demos_that_wrote("started", build)) == 2)
    family = [process.pid for process in psutil.Process(build.pid).children(recursive=True)]
    build.send_signal(how)
    assert "Traceback" not in build.communicate(timeout=120)[0]
    wait_until(lambda: all(map(has_ended, family)))

    book.demo("slow", "print('mended')")
    book.cli("build")
    assert book.printed("slow") == "mended\n"


def test_a_list_without_brackets_and_an_option_without_a_colon(book):
    book.entry("a", see_also="b, c")
    book.entry("b")
    book.entry("c")
    assert "as in [b, c]" in book.cli("check", status=1)
    book.put("mkdocs.yml", "site_name: A\nplugins:\n  - site-gen\n      timeout: 5\n")
    assert "end that line with a colon" in book.cli("check", status=1)


def test_a_python_that_dies_at_its_start_is_the_demos_failure(tmp_path):
    (python := tmp_path / "python").write_text("#!/bin/sh\nsleep 0.3\n")
    python.chmod(0o755)
    broken = replace(Interpreter.of_builder(), executable=str(python))
    result = run_job(Job("a", "a.py", b"print(1)", {}), ForkServerConfig(broken))
    assert "could not be started" in result.failure.summary


@pytest.mark.slow
@pytest.mark.linux  # Other versions of Python need not be tried twice.
def test_a_header_that_asks_for_too_old_a_python_is_told_so(book, python_at):
    book.demo("a", '# /// script\n# requires-python = "==3.9.*"\n# ///\nprint(1)')
    said = book.program("run", status=1, env=python_at("3.9"))
    assert "a.py:1: this header selects Python 3.9" in said and 'requires-python = ">=3.10"' in said
