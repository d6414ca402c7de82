"""The script and the notebook, in a reader's hands."""

import json
import sys

import nbformat
import pytest
from support import Book, contents, serving, sh, succeed, text_of

SUM = '''#!/usr/bin/env python
"""The docstring."""
from __future__ import annotations
import argparse, sys
from pathlib import Path
import helper

argparse.ArgumentParser().parse_args()
# %% Add <up> the *numbers*
total = helper.add((Path(__file__).parent / "data/my numbers.txt").read_text())
print(__doc__, total)
(Path(__file__).parent / "total.csv").write_text(str(total))
# %% End
if total:
    print("""two
lines""")
    sys.exit(0)
# %% Never
print("never")
'''
PRINTED = "The docstring. 42\ntwo\nlines\n"


def write_sum(book):
    book.demo("sum", SUM, inputs=["data", "helper.py"])
    book.put("demos/data/my numbers.txt", "40 2")
    book.put("demos/helper.py", "import idna\ndef add(text):\n    return sum(map(int, text.split()))")


def with_header(version, code="import six\nprint(six.__version__)"):
    return f'"""Doc."""\n# /// script\n# dependencies = ["six{version}"]\n# ///\n{code}'


@pytest.fixture(scope="module")
def online(tmp_path_factory):
    root = tmp_path_factory.mktemp("online")
    with serving(root / "site") as url:
        book = Book(root, site_url=url)
        write_sum(book)
        book.cli("build")
        book.script_url = f"{url}terms/sum.py"
        yield book


def test_the_script_pins_what_it_and_its_helpers_import(online):
    from idna import __version__

    header = (online.site / "terms/sum.py").read_text().partition('"""')[0]
    assert f'"idna=={__version__}"' in header and header.count("==") == 2
    assert f'"=={sys.version_info.major}.{sys.version_info.minor}.*"' in header


@pytest.mark.parametrize("how", ["uv", "python"])
def test_the_script_works_in_the_readers_folder(online, tmp_path, how):
    assert f"uv run {online.script_url}" in text_of(online.page("terms/sum-demo.html"))
    command = (
        ("uv", "run", "-q", online.script_url) if how == "uv" else ("python", online.site / "terms/sum.py")
    )
    assert succeed(*command, cwd=tmp_path) == succeed(*command, cwd=tmp_path) == PRINTED
    assert (tmp_path / "total.csv").read_text() == "42"


def test_a_readers_own_file_is_never_replaced(online, tmp_path):
    edited = (online.root / "demos/helper.py").read_text() + "\nprint('edited')"
    (tmp_path / "helper.py").write_text(edited)
    said = succeed("python", online.site / "terms/sum.py", cwd=tmp_path)
    assert said.startswith("Note: running your own helper.py") and "edited" in said
    assert (tmp_path / "helper.py").read_text() == edited


def test_an_input_that_changed_on_the_site_is_refused(online, tmp_path):
    script = (online.site / "terms/sum.py").read_text().replace("sum-files/helper.py", "sum.md")
    assert "has changed" in sh("python", "-c", script, cwd=tmp_path).stdout
    assert not (tmp_path / "helper.py").exists()


def test_the_notebook_is_valid_and_keeps_its_cell_ids(book):
    def cells():
        book.cli("build")
        notebook = json.loads((book.site / "terms/a.ipynb").read_text())
        nbformat.validate(notebook)
        return notebook["cells"]

    plot = "# %% Plot *it*\nimport matplotlib.pyplot as plt\nprint('drawn')\nplt.plot([1])\nplt.show()"
    book.demo("a", plot)
    *_, caption, code = cells()
    assert caption["source"] == ["## Plot \\*it\\*"]
    assert code["outputs"][0]["text"] == "drawn\n" and "image/png" in code["outputs"][1]["data"]
    book.demo("a", f"# %% New\nx = 1\n{plot}")
    assert cells()[-1]["id"] == code["id"]


@pytest.mark.slow
def test_demos_with_equal_needs_share_a_kept_environment(book):
    for name, version in {"a": "==1.15.0", "b": " == 1.15.0", "c": ">=1.16,<1.17"}.items():
        book.demo(name, with_header(version))
    book.cli("build")
    assert [book.printed(name) for name in "abc"] == ["1.15.0\n", "1.15.0\n", "1.16.0\n"]
    script = (book.site / "terms/c.py").read_text()
    assert script.count("# /// script") == 1 and '"six==1.16.0"' in script

    modules = list(book.root.glob(".cache/site-gen/environments/*/lib/*/site-packages/six.py"))
    made_at = [module.stat().st_ctime_ns for module in modules]
    book.cli("run", "--force")
    assert len(modules) == 2 and made_at == [module.stat().st_ctime_ns for module in modules]
    modules[0].write_text("damaged")
    book.cli("run", "--force")


def test_what_cannot_be_imported_or_installed_is_a_problem(book):
    book.demo("bare", "import numpy\nimport sklearn_absent")
    assert "bare.py:2: no module named 'sklearn_absent'" in book.cli("check", status=1)
    book.demo("lacking", with_header("==1.15.0", "import numpy"))
    book.demo("impossible", with_header("==99"))
    said = book.cli("build", status=1)
    assert 'add "numpy" to the dependencies' in said and "impossible.py:2: uv cannot install" in said


@pytest.mark.slow
def test_a_demo_that_reads_the_network_says_so_and_is_refreshed_by_force(book, tmp_path):
    (tmp_path / "n.txt").write_text("old")
    with serving(tmp_path) as url:
        book.demo(
            "online",
            f"from urllib.request import urlopen\nprint(urlopen('{url}n.txt').read().decode())",
            network=True,
        )
        book.demo("offline", "print(1)")
        book.cli("build")
        (tmp_path / "n.txt").write_text("new")
        book.cli("build")
        assert book.printed("online") == "old\n"
        book.cli("run", "online", "--force")
        book.cli("build")
    assert book.printed("online") == "new\n"
    assert [
        bool(book.page(f"terms/{n}-demo.html").select(".demo-network")) for n in ("online", "offline")
    ] == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize("site_url", ["https://example.org/ml/", None])
def test_verify_passes_sound_demos_with_nothing_deployed(book, site_url):
    book.configure(site_url=site_url)
    write_sum(book)
    rewriting = (
        "import warnings\nwarnings.warn('mind')\nprint(open('n.txt').read())\nopen('n.txt', 'w').write('2')"
    )
    book.demo(
        "rewriter",
        with_header("==1.15.0", rewriting + "\nimport six\nprint(six.__version__)"),
        inputs="n.txt",
    )
    book.put("demos/n.txt", "1")
    assert "2 demos verified" in book.cli("verify")


@pytest.mark.slow
def test_verify_needs_no_free_port_for_jupyter_however_deep_the_temporary_folder(book, tmp_path):
    source = """
        import os, sys
        jupyter = sys.modules.get("ipykernel")
        print(jupyter.get_connection_info(unpack=True)["transport"] == "tcp" if jupyter else False)
        print([name for name in os.listdir() if "kernel" in name])
        """
    book.demo("a", source)
    (deep := tmp_path / ("deep" * 30)).mkdir()
    assert "same: a (notebook)" in book.program("verify", env={"TMPDIR": str(deep)})
    assert book.printed("a") == "False\n[]\n"


@pytest.mark.slow
def test_verify_says_that_a_notebooks_kernel_died(book):
    book.demo("a", "import os, sys\nif 'ipykernel' in sys.modules:\n    os._exit(1)")
    assert "the published notebook fails: DeadKernelError: Kernel died" in book.cli("verify", status=1)


@pytest.mark.slow
def test_verify_names_the_block_in_which_a_notebook_fails(book):
    book.demo("a", "import sys\n# %% Lonely\nassert 'ipykernel' not in sys.modules, 'no'\n# %% End\npass")
    said = book.cli("verify", status=1)
    assert "a.py:2: in block 'Lonely', the published notebook fails: AssertionError: no" in said


@pytest.mark.slow
@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_notebook_can_start_workers_that_do_not_fork(book, method):
    book.put("demos/helper.py", "def square(x):\n    return x * x")
    source = f"""
        import concurrent.futures, multiprocessing, helper
        if __name__ == "__main__":
            with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context({method!r})) as pool:
                print(list(pool.map(helper.square, [2, 3])))
        """
    book.demo("a", source, inputs="helper.py")
    assert "same: a (notebook)" in book.cli("verify") and book.printed("a") == "[4, 9]\n"


@pytest.mark.slow
def test_flask_finds_its_folder_in_the_notebook(book):
    source = "import flask, os\nprint(os.path.relpath(flask.Flask(__name__).instance_path))"
    book.demo("a", f'# /// script\n# dependencies = ["flask==3.1.3"]\n# ///\n{source}')
    assert "same: a (notebook)" in book.cli("verify") and book.printed("a") == "instance\n"


@pytest.mark.slow
def test_a_helper_does_not_hide_a_module_that_verify_needs(book):
    book.configure(site_url=None)  # The helper then lies in the folder before Jupyter starts.
    book.put("demos/nbclient.py", "ANSWER = 42")
    book.demo("a", "import nbclient\nprint(nbclient.ANSWER)", inputs="nbclient.py")
    assert "same: a (notebook)" in book.cli("verify") and book.printed("a") == "42\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "habit",
    [
        "os.chdir(tempfile.mkdtemp())",
        "with tempfile.TemporaryDirectory() as folder: os.chdir(folder)",
        "dict = open = json = exec = globals = 1",
    ],
)
def test_verify_finds_a_notebooks_values_whatever_its_folder_and_names(book, habit):
    book.demo("a", f"import os, tempfile\n{habit}\nsize = 3")
    book.entry("quoting", "It is {{ a.size }}.")
    assert "same: a (notebook)" in book.cli("verify")


@pytest.mark.slow
def test_verify_runs_a_figure_that_spans_cells(book):
    source = "import matplotlib.pyplot as plt\n# %% a\nplt.plot([1, 2])\n# %% b\nprint(len(plt.gca().lines))"
    book.demo("a", f"{source}\nplt.savefig('a.png')\nplt.close()")
    book.cli("verify")


@pytest.mark.slow
def test_verify_sandboxes_a_demo_too(book, tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    shell = f"cat {secret} 2>/dev/null; touch {secret}2 2>/dev/null"
    source = f"import os\nprint('hunter2' in str(os.environ), os.system({shell!r}))"
    book.demo("nosy", source)
    book.program("verify", env={"UV_PUBLISH_TOKEN": "hunter2"})
    assert book.printed("nosy") == "False 256\n" and not (tmp_path / "secret2").exists()


@pytest.mark.slow
def test_verify_gives_a_demo_no_network(book, tmp_path):
    with serving(tmp_path) as url:
        book.demo(
            "a", f"import urllib.request as u\ntry: u.urlopen('{url}')\nexcept OSError: print('offline')"
        )
        book.cli("verify")
    assert book.printed("a") == "offline\n"


@pytest.mark.slow
def test_a_block_may_vary_but_not_its_checks_and_a_verdict_is_remembered(book):
    timed = "import time\n# %% Timing\nnow = time.time_ns()\nprint(now)\nopen('t.csv', 'w').write(str(now))\n"
    book.demo("a", timed + "print('[ok] quick')\n# %% Sum\nprint(2)", varies="Timing")
    assert "same: a (script)" in book.cli("verify")
    assert "same:" not in book.cli("verify")
    assert [
        tag.find_parent("section")["data-block"]
        for tag in book.page("terms/a-demo.html").select(".demo-varies")
    ] == ["Timing"]
    book.entry("quoting", "{{ a.now }}")
    book.demo("b", timed + "print('[ok] at', now)", varies="Timing")
    said = book.cli("verify", status=1)
    assert (
        "the page quotes a.now" in said
        and "b.py:2: in block 'Timing', the published script prints other checks" in said
    )
    book.demo("b", timed, varies="timng")
    assert "did you mean 'Timing'" in book.cli("check", status=1)


@pytest.mark.slow
@pytest.mark.parametrize("site_url", ["https://example.org/ml/", None])
def test_inputs_above_the_script_land_below_the_readers_folder(book, site_url):
    book.configure(site_url=site_url)
    book.put("assets/n.txt", "41")
    book.put("demos/assets/n.txt", "1")
    source = "from pathlib import Path\nn = int((Path(__file__).parent / '../assets/n.txt').read_text())\n"
    source += "Path('sum.csv').write_text(str(n + int(open('assets/n.txt').read())))"
    book.demo("a", source, inputs=["../assets/n.txt", "assets"])
    book.cli("verify")
    assert (book.site / "terms/a-files/sum.csv").read_text() == "42"


@pytest.mark.slow
def test_a_wide_table_prints_alike_in_the_notebook(book):
    header = '# /// script\n# dependencies = ["pandas"]\n# ///\nimport pandas\n'
    book.demo("wide", header + "print(pandas.DataFrame({f'a long column {i}': [1] for i in range(8)}))")
    book.cli("verify")


@pytest.mark.slow
def test_verify_shows_where_a_download_differs(book):
    book.demo("seedless", "import random\nprint(1)\n# %% Draw\nprint(random.random())\n# %% Rest\nprint(2)")
    book.demo("unordered", "# %% Save\nopen('set.csv', 'w').write(','.join(set('abcdefghij')))")
    book.demo("silent", "import random\nshare = random.random()")
    book.entry("quoting", "It is {{ silent.share }}.")
    book.demo("pinned", with_header("==1.15.0"))
    write_sum(book)
    book.cli("build")
    (book.site / "terms/sum-files/helper.py").unlink()
    script = book.site / "terms/pinned.py"
    script.write_text(script.read_text().replace("1.15.0", "1.16.0"))
    before = contents(book.site)

    said = book.cli("verify", status=1)
    for kind in ("script", "notebook"):
        assert f"seedless.py:3: in block 'Draw', the published {kind} prints" in said
        assert f"in block 'Save', the published {kind} writes another set.csv" in said
        assert f"sum.py:1: the published {kind} fails" in said
    assert said.count("entries/quoting.yaml:2: the page quotes silent.share as") == 2
    assert "-1.15.0\n    +1.16.0" in said and "'Rest'" not in said and contents(book.site) == before


def test_a_drafts_demo_has_no_downloads_to_verify(book):
    book.put("demos/a.py", "print(1)")
    book.entry("a", draft=True)
    assert "'a' belongs to a draft" in book.cli("verify", "a", status=2)


@pytest.mark.slow
def test_pythons_warnings_about_a_script_stay_out_of_the_builds_output(book):
    book.demo("a", r'print("\sigma")')
    assert "escape sequence" not in book.program("build", env={"PYTHONWARNINGS": "default"})
