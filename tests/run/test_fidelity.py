"""Generated scripts do the same under the runner, however it starts them, as under plain Python."""

import gzip
import random
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from support import contents

from site_gen.read.demos.script import parse_script
from site_gen.run.environment.interpreter import Interpreter
from site_gen.run.job import Job
from site_gen.run.process.fork_servers import NUMPY, PYPLOT, ForkServerConfig, demo_variables
from site_gen.run.process.preload import preload_for
from site_gen.run.process.run_job import run_job
from site_gen.run.worker.protocol import USES_LINUX

IMPORTS = "import atexit, inspect, logging, multiprocessing, os, pickle, subprocess, sys, threading, warnings"
INPUTS = {"figures.py": b"WORD = __name__\n", "data/n.txt": b"41"}
STATEMENTS = [
    "print('plain N', 'λ')",
    "print('open N', end='')",
    "print('error N', file=sys.stderr)",
    "os.write(1, b'descriptor N\\n')",
    "os.system('echo shell N >&2')",
    "subprocess.run([sys.executable, '-c', 'print(N)'])",
    "__import__('ctypes').CDLL(None).puts(b'C N')",
    "open('/dev/stdout', 'w').write('device N\\n')",
    "warnings.warn('careful N')",
    "logging.warning('logged N')",
    "print(__name__, __doc__, __package__, __spec__, __file__, sys.argv, sys.path[0])",
    "print(sorted(globals()), repr(sys.stdin.read()), sys.stdout.isatty(), sys.stderr.seekable())",
    "print(inspect.currentframe().f_lineno, os.getcwd())",
    "'a string, not the docstring'",
    "count_N: int = N\nprint(sys.modules[__name__].__annotations__)",
    "print(sorted({'a', 'b', 'N'}), list({'x', 'y', 'z'}))",
    "import figures\nprint(figures.WORD, open('data/n.txt').read())",
    "with open('out_N.txt', 'w') as file:\n    file.write('N')",
    "left_open_N = open('unclosed.txt', 'a')\nleft_open_N.write('same')",
    "class Last_N:\n    def __del__(self):\n        print('finalized', os.sep)\nlast_N = Last_N()",
    "import zipfile as z\nzip_N = z.ZipFile('unclosed.zip', 'w')\nzip_N.writestr(z.ZipInfo('a'), 'N')",
    "atexit.register(print, 'at exit N')",
    "class Kept_N:\n    pass\nprint(type(pickle.loads(pickle.dumps(Kept_N()))))",
    "def source_N():\n    return N\nprint(inspect.getsource(source_N))",
    "def square_N(x):\n    return x * x\nwith multiprocessing.get_context('fork').Pool(2) as pool:\n"
    "    print(pool.map(square_N, [N]))",
    "thread = threading.Thread(target=print, args=['thread N'])\nthread.start()\nthread.join()",
    "import numpy as np\nprint(np.random.default_rng(N).normal(size=2))",
]
ENDINGS = ["", "sys.exit(0)\n# %%\nprint('never')", "raise SystemExit", "os._exit(0)", "sys.exit('bad')"]


def generated(seed):
    rng = random.Random(seed)
    lines = ['"""The docstring."""', rng.choice(["", "from __future__ import annotations"]), IMPORTS]
    for number, statement in enumerate(rng.sample(STATEMENTS, 14)):
        lines += ["# %%"] * (rng.random() < 0.4) + [re.sub("N(?!one)", str(number), statement)]
    return "\n".join([*lines, ENDINGS[seed % len(ENDINGS)], ""])


def job_of(source):
    blocks = parse_script("a.py", source.encode()).blocks
    return Job("sample", "sample.py", source.encode(), INPUTS, tuple(block.line for block in blocks))


def alone(job, folder):
    given = {job.filename: job.script, **job.inputs}
    for path, content in given.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_bytes(content)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    variables = demo_variables(job.variation)
    done = subprocess.run([sys.executable, "-u", job.filename], cwd=folder, env=variables, **streams)
    output = done.stdout.decode().replace(f"{folder}/", "").replace(str(folder), ".")
    written = {
        path: data for path, data in contents(folder).items() if path not in given and ".pyc" not in path
    }
    return output, written, done.returncode == 0


def under_runner(job, preload):
    result = run_job(job, ForkServerConfig(Interpreter.of_builder(), preload))
    written = {path: data for block in result.blocks for path, data in block.files.items()}
    return "".join(block.printed for block in result.blocks), written, result.passed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_a_generated_script_does_what_it_does_alone(seed, tmp_path):
    job = job_of(generated(seed))
    expected = alone(job, tmp_path)
    assert "Traceback" not in expected[0]
    for preload in ((), NUMPY, PYPLOT):
        assert under_runner(job, preload) == expected, preload


UNCLOSED = "file = open('a.txt', 'w')\nfile.write('whole')\n"
C_FILE = "c = ctypes.CDLL(None)\nc.fopen.restype = ctypes.c_void_p\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "unfinished",
    [
        UNCLOSED + "os.register_at_fork(before=file.flush)",
        UNCLOSED + "warnings.showwarning = lambda *_: None",
        UNCLOSED + "class Point:\n    def size(self): pass\ntyping.List[Point]",
        UNCLOSED + "gc.freeze()",
        C_FILE + "c.fputs(b'whole', ctypes.c_void_p(c.fopen(b'a.txt', b'w')))",
        "shelf = dbm.dumb.open('a')\nshelf['key'] = 'short'\nshelf['key'] = 'longer'",
        "out = open(1, 'w', closefd=False)\nout.write('whole')",
        "sys.stdout.reconfigure(write_through=False)\nprint('whole', end='')",
        "def steps():\n    try:\n        yield\n    finally:\n        print('whole')\nnext(kept := steps())",
        "class Last:\n    def __del__(self):\n        print('whole')\nlast = Last()",
        "class Tee:\n    def write(self, text): pass\nsys.stdout, sys.stderr = Tee(), None",
        "threading.Timer(0.1, print, ['whole']).start()\nsys.exit(3)",
    ],
)
def test_what_a_script_leaves_unfinished_ends_as_it_does_alone(unfinished, tmp_path):
    job = job_of(f"import ctypes, dbm.dumb, gc, os, sys, threading, typing, warnings\n{unfinished}\n")
    expected = alone(job, tmp_path)
    assert under_runner(job, PYPLOT) == expected != ("", {}, True)


@pytest.mark.slow
def test_a_demo_that_leaves_nothing_unfinished_is_not_taken_apart(tmp_path):
    job = job_of(
        "import matplotlib.pyplot as plt, weakref\nplt.title('$x$')\nplt.savefig('a.png')\n"
        "kept = set()\nwatcher = weakref.ref(kept, print)\n"
    )
    assert under_runner(job, PYPLOT)[0] == "" != alone(job, tmp_path)[0]


@pytest.mark.slow
@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_workers_that_import_the_script_again(method, tmp_path):
    job = job_of(
        "import multiprocessing\n# %% a\ndef twice(x):\n    return 2 * x\n"
        "# %% b\nif __name__ == '__main__':\n"
        f"    with multiprocessing.get_context({method!r}).Pool(1) as pool:\n"
        "        print(pool.map(twice, [21]))\n"
    )
    assert under_runner(job, PYPLOT) == alone(job, tmp_path) == ("[42]\n", {}, True)


@pytest.mark.slow
def test_a_saved_figure_has_the_same_bytes(tmp_path):
    job = job_of(
        "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\nplt.title('$x$')\nplt.savefig('a.png')"
    )
    assert under_runner(job, PYPLOT) == under_runner(job, ()) == alone(job, tmp_path)


@pytest.mark.parametrize(
    "draw", ["numpy.random.rand()", "numpy.random.default_rng().random()", "random.random()"]
)
def test_an_unseeded_demo_stays_unseeded_after_a_fork(draw):
    job = job_of(f"import numpy, random\nprint({draw})")
    assert under_runner(job, PYPLOT) != under_runner(job, PYPLOT)


@pytest.mark.parametrize(
    ("source", "preload"),
    [
        ("'Doc.'\nimport os, numpy\nfrom matplotlib import pyplot", PYPLOT),
        ("import matplotlib\nmatplotlib.use('Agg')\nimport matplotlib.pyplot", PYPLOT),
        ("import numpy\nprint()\nimport matplotlib.pyplot", NUMPY),
        ("import numpy, matplotlib\nmatplotlib.use('svg')\nimport matplotlib.pyplot", NUMPY),
        ("import os\nos.environ['OMP_NUM_THREADS'] = '2'\nimport numpy", ()),
        ("import figures\nimport numpy", ()),
    ],
)
def test_modules_are_preloaded_only_where_the_script_could_not_tell(source, preload):
    job = job_of(source)
    assert preload_for(job) == (preload if USES_LINUX else ())
    assert preload_for(replace(job, inputs={"matplotlibrc": b""})) == ()


HOLDERS = {
    "annotation": "class Model:\n    def fit(self): pass\nbest: typing.Optional[Model] = None",
    "hook": "warnings.showwarning = lambda *_: None",
    "nothing": "",
}


@pytest.mark.slow
@pytest.mark.parametrize("holder", HOLDERS)
def test_unclosed_archives_are_as_whole_as_alone(holder, tmp_path):
    job = job_of(f"""import bz2, csv, gzip, io, lzma, tarfile, typing, warnings, zipfile
{HOLDERS[holder]}
rows = csv.writer(io.TextIOWrapper(gzip.GzipFile("a.gz", "w", mtime=0)))
rows.writerow([1, 2])
files = [bz2.open("a.bz2", "wt"), lzma.open("a.xz", "wt")]
files[0].write("whole"), files[1].write("whole")
archive = zipfile.ZipFile("a.zip", "w")
archive.writestr(zipfile.ZipInfo("a"), "whole")
""")
    expected = alone(job, tmp_path)
    assert gzip.decompress(expected[1]["a.gz"]) == b"1,2\r\n"
    for preload in ((), PYPLOT):
        assert under_runner(job, preload) == expected, preload


def test_a_finalizer_behind_a_cache_runs_once_with_its_globals(tmp_path):
    job = job_of(
        "import os, typing\nfrom sys import stdout\n"
        "class Last:\n    def __del__(self):\n        print(os.sep, file=stdout)\n"
        "last: typing.Optional[Last] = Last()\n"
    )
    assert under_runner(job, PYPLOT) == alone(job, tmp_path) == ("/\n", {}, True)


@pytest.mark.slow
@pytest.mark.linux  # Other versions of Python need not be tried twice.
@pytest.mark.parametrize("version", ["3.10", "3.14"])
def test_a_demo_runs_in_the_python_that_its_header_asks_for(book, python_at, version):
    source = f"""
        # /// script
        # requires-python = "=={version}.*"
        # ///
        import concurrent.futures, gzip, multiprocessing, sys, typing
        class Model:
            def twice(self, x):
                return 2 * x
        best = typing.Optional[Model]
        # %% Work
        if __name__ == "__main__":
            with concurrent.futures.ProcessPoolExecutor(1) as pool, multiprocessing.Manager() as manager:
                print(sys.version[:4], manager.list([*pool.map(Model().twice, [21])]))
            unclosed = gzip.open("a.gz", "wt")
            unclosed.write("whole")
    """
    book.demo("a", source)
    book.program("build", env=python_at(version))
    assert book.printed("a") == f"{version} [42]\n"
    assert gzip.decompress((book.site / "terms/a-files/a.gz").read_bytes()) == b"whole"


@pytest.mark.slow
@pytest.mark.linux
def test_tex_works_in_the_oldest_matplotlib(book):
    if not shutil.which("latex"):
        pytest.skip("needs LaTeX")
    source = "import matplotlib.pyplot as plt\nplt.rc('text', usetex=True)\nplt.title('$x$')\n"
    result = book.result(f"{source}plt.savefig('a.pdf')\nplt.close()", packages=["matplotlib==3.9.*"])
    assert result.blocks[0].files["a.pdf"].startswith(b"%PDF")
