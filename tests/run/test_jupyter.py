"""A notebook gives on its page what nbclient gives, and its downloads give the same."""

import json
import re

import nbclient
import nbformat
import pytest
from support import Book, notebook, sh

from site_gen.run.worker.protocol import ERROR, ERROR_CLASS


def tagged(source, *tags):
    return {"source": source, "metadata": {"tags": list(tags)}}


PYPLOT = "%matplotlib inline\nimport matplotlib.pyplot as plt\n"
SAMPLES = {
    "values": [
        "'the fault is at 0x1f', ['at 0x7f0123456789', b' at 0x7f0123456789']",
        "import numpy as np\n[np.random.default_rng(0), object(), lambda: 0]",
        "print(object())",
        "6 * 7",
        "_ + 1, Out[4]",
        "1;",
        "{n: list(range(20)) for n in range(3)}",
        "class A:\n    def _repr_pretty_(self, p, cycle): p.text('pretty')\nA()",
        tagged("class B:\n    def _repr_html_(self): raise ValueError('no')\nB()", "raises-exception"),
        "import asyncio\nawait asyncio.sleep(0)\nprint('done')",
        tagged("print('before')\n1 / 0", "raises-exception"),
        tagged("print('never') (", "skip-execution"),
        "%config InteractiveShell.ast_node_interactivity = 'all'",
        "1\n2",
    ],
    "magics": [
        "%%capture kept\nprint('quiet')\nassert 1 + 1",
        "kept.stdout.upper()",
        "%%writefile helper.py\nANSWER = '''4\\x32'''",
        "import helper\nhelper.ANSWER",
        "%env COLOUR=blue\nword = 'sky'\n!echo $$COLOUR \\\n  {word}\nlines = !echo a\nlines",
        "def shout(text):\n    !echo {text}\nshout('local')",
        "%%time\ntotal = sum(range(10))\ntotal",
        "%timeit -n1 -r1 total\nhalf = %time total / 2",
        "%%bash\necho from bash",
        "len?",
        "from __future__ import annotations\ndef typed(a: Unknown): ...",
        "In [1]: for n in range(2):\n   ...:     print(n)",
        "cat helper.py",
        "get_ipython().execution_count > 1",
    ],
    "displays": [
        "from IPython.display import *\nhandle = display('old', display_id=True)\nprint('between')",
        "handle.update(Markdown('*new*'))",
        "for n in range(3):\n    clear_output(wait=True)\n    print('epoch', n)\n    display(n)",
        "print('gone')\nclear_output()",
        "print('stays')\nclear_output(wait=True)",
        "display(JSON({'a': [1]}), HTML('<b>b</b>'), Math('x^2'))",
        PYPLOT + "fig, ax = plt.subplots(figsize=(1, 1))\nax.plot([1])",
        "fig",
        "%%capture\nplt.figure(figsize=(1, 1)); plt.plot([2])",
        "shown = display(fig, display_id=True)\nax.plot([3])\nshown.update(fig)",
    ],
}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("samples"))
    for name, cells in SAMPLES.items():
        book.put(f"demos/{name}.ipynb", notebook(*cells))
        book.entry(name)
    book.cli("build")
    book.results = book.runs().results
    return book


def comparable(bundle):
    """A bundle without the bytes of its picture, and without measured times and printed addresses."""
    if "image/png" in bundle:
        return "a picture"
    varying = r"(?<=CPU times).*|(?<=Wall time).*|.*(?=per loop)|(?<=^<object object at 0x).*"
    return {kind: re.sub(varying, "", text.replace("\r\n", "\n")) for kind, text in bundle.items()}


def from_jupyter(outputs):
    for output in outputs:
        if output.output_type == "stream":
            yield {"text/plain": output.text}
        elif output.output_type == "error":
            yield {ERROR: f"{output.ename}: {output.evalue}", ERROR_CLASS: output.ename}
        else:
            yield {
                kind: re.sub(r" at 0x\w{9,}(?=[>,])", "", data) if isinstance(data, str) else json.dumps(data)
                for kind, data in output.data.items()
            }


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_a_notebook_gives_what_nbclient_gives(samples, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    document = nbformat.reads(notebook(*SAMPLES[name]), 4)
    options = {"allow_errors": True, "coalesce_streams": True, "iopub_timeout": 60}
    client = nbclient.NotebookClient(document, **options)
    manager = client.create_kernel_manager()
    manager.transport, manager.ip = "ipc", "kernel"
    client.execute()
    theirs = [list(map(comparable, from_jupyter(cell.outputs))) for cell in document.cells]
    ours = [[comparable(output.data) for output in block.outputs] for block in samples.results[name].blocks]
    assert ours[1:] == theirs


@pytest.mark.slow
def test_the_downloads_give_the_same(samples):
    samples.cli("verify")


@pytest.mark.slow
def test_the_script_starts_a_shell_of_its_own(samples, tmp_path):
    script = samples.site / "terms/magics.py"
    done = sh("python", script, cwd=tmp_path, env={"IPYTHONDIR": str(tmp_path)})
    assert done.returncode == 0 and "'QUIET\\n'" in done.stdout and "blue sky" in done.stdout, done.stdout
    assert '"ipython==' in script.read_text()


@pytest.mark.slow
def test_errors_and_checks_keep_their_cells(book):
    failing = {
        "cleared": "from IPython.display import clear_output\nprint('[FAIL] early')\nclear_output()",
        "timed": "%%time\n1 / 0",
        "captured": "%%capture\n1 / 0",
        "displayed": "class A:\n    def _repr_svg_(self): 1 / 0\nA()",
        "nested": "a = 1\nget_ipython().run_cell('1 / 0')",
        "unknown": "a = 1\n%no_such_magic",
        "exits": "def stop():\n    exit(3)\nstop()",
    }
    for name, cell in failing.items():
        book.put(f"demos/{name}.ipynb", notebook("!echo a \\\n b", cell))
        book.entry(name)
    said = book.cli("build", status=1)
    assert sorted(re.findall(r"(\w+).ipynb:cell 2:[12]: ", said)) == sorted(failing), said
    assert (
        len(re.findall(r"ipynb:cell 2:2: ", said)) == len(failing) - 1
    )  # The nested cell has its own lines.


@pytest.mark.slow
def test_a_timed_cell_keeps_its_slider_and_its_audit(book):
    cell = "%%time\nN = 3  # @param [3, 4]\ntotal = sum(range(N))\nassert total == N * (N - 1) / 2  # Gauss"
    book.put("demos/a.ipynb", notebook("import asyncio\nawait asyncio.sleep(0)", cell))
    book.entry("a", "It is {{ a.total }}.")
    assert re.search(r"can fail +Gauss\n +cell 2, line 3", book.cli("audit"))
    book.cli("verify")


@pytest.mark.slow
def test_an_animation_of_an_earlier_cells_figure(book):
    animate = "movie = FuncAnimation(fig, lambda n: line.set_ydata([n]), frames=2)\nHTML(movie.to_jshtml())"
    start = "from matplotlib.animation import FuncAnimation\nfrom IPython.display import HTML\n"
    figure = "fig = plt.figure(figsize=(1, 1))\n[line] = plt.plot([1])"
    book.put("demos/a.ipynb", notebook(PYPLOT + start + figure, animate))
    book.entry("a")
    _, still, moving = book.runs().results["a"].blocks
    assert "image/png" in still.outputs[0].data and "image/gif" in moving.outputs[0].data


def test_other_scripts_do_not_load_ipython(book):
    source = "import sys\nprint('IPython' in sys.modules)\n"
    for start in ("", '"""\nTitle\n=====\n"""\n'):
        assert book.result(start + source).blocks[0].printed == "False\n"


@pytest.mark.slow
def test_a_script_follows_tags_and_deferred_figures(book):
    source = '''
        """
        Title
        =====
        """
        import matplotlib.pyplot as plt
        # %% Skipped tags=["skip-execution"]
        import missing
        # %%
        plt.plot([1])
        # sphinx_gallery_defer_figures
        # %%
        plt.plot([2])
        print(len(plt.gca().lines))
    '''
    blocks = book.result(source).blocks
    assert [len(block.displays) for block in blocks] == [0, 0, 0, 1] and blocks[3].printed == "2\n"
    book.cli("verify")
