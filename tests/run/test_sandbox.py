"""What a demo can reach, under Landlock and under the audit hook alone."""

import ctypes
import os
import socket
import sqlite3
import struct
import sys
import tempfile

import pytest
from support import serving, succeed

from site_gen.run.worker import landlock


def hide_landlock():
    """A seccomp filter makes the call that creates a Landlock ruleset fail, as on a system without it."""
    load_number, jump_if_equal, give = 0x20, 0x15, 0x06
    steps = [
        (load_number, 0, 0, 0),
        (jump_if_equal, 0, 1, 444),
        (give, 0, 0, 0x50000 | 38),
        (give, 0, 0, 0x7FFF0000),
    ]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    libc = ctypes.CDLL(None)
    assert libc.prctl(38, 1, 0, 0, 0) == 0
    assert libc.prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(program)), 0, 0) == 0


@pytest.fixture(params=[pytest.param("landlock", marks=pytest.mark.linux), "hook"])
def run(request, book):
    def run():
        process = book.start("run", preexec_fn=hide_landlock if request.param == "hook" else None)
        return process.communicate()[0]

    run.has_landlock = request.param == "landlock"
    return run


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/secret.py").write_text("print('hunter' + '2')")
    sqlite3.connect(tmp_path / "private/a.db").execute("create table hunter2 (x)")
    return tmp_path / "private/secret.py"


@pytest.mark.slow
def test_python_code_cannot_read_the_builders_files(book, run, secret):
    attempts = {
        "plain": f"print(open({str(secret)!r}).read())",
        "linked": f"import os\nos.symlink({str(secret)!r}, 'a')\nprint(open('a').read())",
        "listed": f"import os\nprint(os.listdir({str(secret.parent)!r}))",
        "imported": f"import sys\nsys.path.append({str(secret.parent)!r})\nimport secret",
        "database": f"import sqlite3\nsqlite3.connect('file:{secret.parent}/a.db?mode=ro', uri=True)",
    }
    attempts["child"] = (
        f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {attempts['plain']!r}], check=True)"
    )
    for name, source in attempts.items():
        book.demo(name, source)
    said = run()
    assert said.count(f"reads: [{secret.parent}") == len(attempts) and "hunter" not in said, said
    for name, source in attempts.items():
        book.demo(name, source, reads=str(secret.parent))
    assert "FAILED" not in run()


@pytest.mark.slow
def test_python_code_cannot_change_the_builders_files(book, run, secret):
    changes = ["open(P, 'a')", "os.remove(P)", "os.rename(P, 'a')", "os.chmod(P, 0)", "os.mkdir(P + 'd')"]
    changes += ["shutil.rmtree(os.path.dirname(P))", "os.link(P, 'a')", "os.truncate(P, 0)"]
    for number, change in enumerate(changes):
        book.demo(f"d{number}", f"import os, shutil\nP = {str(secret)!r}\n{change}", reads=str(secret.parent))
    assert run().count("it may not write") == len(changes)
    assert secret.read_text() and sorted(path.name for path in secret.parent.iterdir()) == [
        "a.db",
        "secret.py",
    ]


@pytest.mark.slow
def test_only_landlock_holds_other_programs(book, run, secret):
    book.demo("cat", f"import subprocess\nsubprocess.run(['cat', {str(secret)!r}], env={{}}, check=True)")
    said = run()
    assert (f"reads: [{secret}]" in said, "hunter" in said) == (run.has_landlock, not run.has_landlock)


@pytest.mark.slow
def test_connections_have_to_be_declared(book, run, secret):
    with serving(secret.parent) as url:
        fetching = f"from urllib.request import urlopen\nprint(urlopen('{url}secret.py').read())"
        book.demo("tcp", fetching)
        book.demo("udp", "import socket\nsocket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', 9))")
        said = run()
        assert said.count("may not connect to 127.0.0.1") == said.count("network: true") == 2
        book.demo("tcp", fetching, network=True)
        assert "hunter" in run()


@pytest.mark.slow
@pytest.mark.linux
def test_landlock_stops_the_connection_of_another_program(book, secret):
    with serving(secret.parent) as url:
        connect = f"exec 3<>/dev/tcp/127.0.0.1/{url.split(':')[2][:-1]}"
        book.demo("a", f"import subprocess\nsubprocess.run(['bash', '-c', {connect!r}], check=True)")
        assert "network: true" in book.cli("run", status=1)


@pytest.mark.slow
def test_ordinary_work_and_a_refusal_that_is_survived_pass(book, run, secret):
    book.demo(
        "a",
        f"""
        import mimetypes, multiprocessing, os, ssl, subprocess, tempfile, zoneinfo
        import matplotlib, matplotlib.pyplot as plt
        try:
            open({str(secret)!r})
        except PermissionError:
            pass
        ssl.create_default_context(), mimetypes.init(), os.cpu_count(), open("/dev/null", "w")
        os.rename(tempfile.mkstemp()[1], "moved")
        subprocess.run("ls / 2>/dev/null; echo a | sort", shell=True)
        with multiprocessing.Manager() as manager, multiprocessing.Pool(1) as pool:
            manager.list(pool.map(abs, [1]))
        open(matplotlib.get_cachedir() + "/matplotlibrc", "w").write("lines.linewidth: 9")
        """,
    )
    book.demo("b", "print(end='')\nimport matplotlib\nprint(matplotlib.rcParams['lines.linewidth'])")
    assert "FAILED" not in run()
    assert "   1.5\n" in book.cli("run", "b", "--force")


def test_a_file_of_the_dictionary_is_to_be_an_input(book):
    book.demo("a", f"open({str(book.put('assets/n.txt', '1'))!r})")
    assert "inputs: [../assets/n.txt]" in book.cli("run", status=1)


@pytest.mark.slow
def test_reads_can_name_the_builders_home(book, secret):
    book.demo(
        "a", "import os\nprint(open(os.path.expanduser('~/private/secret.py')).read())", reads="~/private"
    )
    cache = {"XDG_CACHE_HOME": str(book.root / ".cache")}
    assert "hunter" in book.program("run", env={"HOME": str(secret.parent.parent)} | cache)


@pytest.mark.linux
def test_a_demo_cannot_have_the_builder_read_for_it_or_end_it(book, secret):
    book.demo(
        "swapped",
        f"import os\nos.chdir('..')\nos.rename('demos', 'old')\nos.symlink({str(secret.parent)!r}, 'demos')",
    )
    book.demo("environment", "import os\nopen(f'/proc/{os.getppid()}/environ').read()")
    book.demo("killer", "import os\nos.kill(os.getppid(), 9)")
    book.demo("forger", "open('../../log.jsonl', 'a').write('[\"display\", 1]\\n')")
    runs = book.runs()
    assert not runs.results["swapped"].blocks[0].files
    assert {name for name, result in runs.results.items() if result.failure} == {
        "environment",
        "killer",
        "forger",
        "swapped",
    }


@pytest.fixture
def unix_server():
    """Return a function that starts a server outside the demo's folders, and gives its address."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:

        def listen(prefix=""):
            server.bind(address := f"{prefix}{folder}/socket")
            server.listen()
            return address

        yield listen


@pytest.mark.slow
@pytest.mark.parametrize("prefix", ["", "\0"], ids=["path", "abstract"])
def test_a_unix_socket_is_a_connection(book, run, unix_server, prefix):
    source = f"import socket\nsocket.socket(socket.AF_UNIX).connect({unix_server(prefix)!r})"
    book.demo("a", source)
    assert "network: true" in run()
    book.demo("a", source, network=True)
    assert "ran a" in run()


@pytest.mark.linux
@pytest.mark.parametrize(("prefix", "since"), [("", 9), ("\0", 6)], ids=["path", "abstract"])
def test_a_new_landlock_keeps_another_program_from_a_unix_socket(book, unix_server, prefix, since):
    connect = f"import os, socket; error = socket.socket(socket.AF_UNIX).connect_ex({unix_server(prefix)!r})"
    connect += "; exit(error and f'cannot connect: {os.strerror(error)}')"
    # With -I, Python does not load the audit hook, so it stands for any other program.
    book.demo(
        "a", f"import subprocess, sys\nsubprocess.run([sys.executable, '-Ic', {connect!r}], check=True)"
    )
    assert ("network: true" in str(book.runs().problems)) == (landlock.abi_version() >= since)


@pytest.mark.slow
def test_a_demo_may_connect_to_its_own_unix_sockets(book, run):
    source = """
        import os, socket, subprocess, sys, tempfile
        for address in ("here", tempfile.mkdtemp() + "/s", f"\\0site-gen-test-{os.getpid()}"):
            server = socket.socket(socket.AF_UNIX)
            server.bind(address)
            server.listen()
            connect = f"import socket; socket.socket(socket.AF_UNIX).connect({address!r})"
            exec(connect)
            subprocess.run([sys.executable, "-c", connect], check=True)
    """
    book.demo("a", source)
    assert "ran a" in run()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("open('../out.txt', 'w').write('1')", "changes ../out.txt, which lies outside its folder"),
        ("open('../../out.txt', 'w')", "; use out.txt instead"),
        ("open('../results/out.txt', 'w')", "changes ../results/out.txt"),
        ("open('../out.txt', 'w'); os.remove('../out.txt')", "changes ../out.txt"),
        ("open('a', 'w'); os.rename('a', '../a')", "changes ../a,"),
        ("open('../assets/n.txt', 'a').write('2')", "copy that input to n.txt"),
        ("os.remove('../assets/n.txt')", "changes ../assets/n.txt"),
        ("os.system('echo 1 > ../out.txt')", "changes ../out.txt"),
        ("os.system('rm ../assets/n.txt')", "changes ../assets/n.txt"),
    ],
)
def test_a_write_above_the_demos_folder_is_a_problem(book, code, words):
    book.put("assets/n.txt", "1")
    book.demo("a", f"import os\n# %% Save\nprint()\n{code}\nos.system('true')", inputs="../assets/n.txt")
    [problem] = map(str, book.runs().problems)
    assert problem.startswith("demos/a.py:4: ") and words in problem


def test_a_demo_may_read_above_its_folder_and_write_to_its_home(book):
    book.put("lib/helper.py", "N = 1")
    source = """
        import os, sys, tempfile
        sys.path.append("../lib")
        import helper
        open("../lib/helper.py", "r+").read()
        open(os.path.expanduser("~/a"), "w"), tempfile.mkstemp(), os.makedirs("../demos", exist_ok=True)
    """
    assert book.result(source, inputs="../lib/helper.py").passed


@pytest.mark.linux
def test_files_can_be_moved_under_the_first_landlock(tmp_path):
    source = f"""if True:
        import os, pathlib, shutil
        from site_gen.run.worker import landlock
        landlock.abi_version = lambda: 1
        landlock.restrict(dict(readable=["/"], listable=[], writable=[{str(tmp_path)!r}], network=True))
        landlock.allow_moves()
        os.makedirs("a/b")
        pathlib.Path("new").write_text("new"), pathlib.Path("a/b/file").write_text("old")
        pathlib.Path("new").replace("a/b/file")
        os.rename("a/b", "c")
    """
    succeed(sys.executable, "-c", source, cwd=tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["a", "c"] and os.listdir(tmp_path / "c") == ["file"]
    assert (tmp_path / "c/file").read_text() == "new" and not os.listdir(tmp_path / "a")


def test_the_descriptors_folder_is_not_refused_where_it_is_no_link(book):
    # On macOS, /dev/fd leads nowhere else.
    book.demo("a", "import os\nos.path.realpath = lambda path: path\nos.listdir('/dev/fd')\n1 / 0")
    [problem] = map(str, book.runs().problems)
    assert "ZeroDivisionError" in problem and "reads:" not in problem
