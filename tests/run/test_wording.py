"""An edit of a demo's wording runs nothing again, unless the run could have seen the wording."""

import shutil

import pytest
from support import contents, notebook

SCRIPT = '''"""WORDS"""
import sys
import matplotlib.pyplot as plt
# WORDS
# %% WORDS
N = 2  # @param [1, 2, 3]
def check(n):
    """WORDS"""
    # WORDS
    assert (n
        > 0)  # WORDS
plt.plot([N]); plt.savefig("a.png")
if __name__ == "__main__":
    sys.exit(check(N))
'''


def ran(book):
    runs = book.runs()
    assert not runs.problems
    return runs.results.keys() - runs.reused


@pytest.mark.slow
def test_a_reworded_script_is_not_run_and_gives_the_site_of_a_clean_build(book):
    book.demo("a", SCRIPT)
    book.cli("build")
    book.demo("a", SCRIPT.replace("WORDS", "Other words\n\n# in more lines"))
    said = book.cli("build")
    assert "0 ran" in said and "tried" not in said
    assert [(check.name, check.line) for check in book.runs().results["a"].checks] == [("Other words", 20)]
    rebuilt = contents(book.site)
    for folder in (book.site, book.root / ".cache"):
        shutil.rmtree(folder)
    book.cli("build")
    assert contents(book.site) == rebuilt


def test_a_notebook_is_not_run_for_its_markdown(book):
    book.entry("a", demos="a.ipynb")
    for text, expected in [("# Title", {"a"}), ("# Title\n\nWe inspect help(x).\n\nAnd more.", set())]:
        cells = (
            {"cell_type": "markdown", "source": text},
            "from IPython.display import HTML\nHTML('<b>1</b>')",
        )
        book.put("demos/a.ipynb", notebook(*cells, "%%time\nassert 1 + 1"))
        assert ran(book) == expected


SEEING = {
    "module": '"""WORDS"""\nprint(len(__doc__))',
    "function": 'def f():\n    """WORDS"""\nprint(getattr(f, "__" + "doc__"))',
    "method": 'class A:\n    def f(self):\n        """WORDS"""\nimport numpy\nnumpy.info(A().f)',
    "helped": 'def f():\n    """WORDS"""\nhelp("__main__.f")',
    "tested": '"""WORDS"""\nimport doctest\ndoctest.testmod()',
    "source": "print(hash(open(__file__).read()))  # WORDS",
    "program": "import os\nos.system('wc -c program.py')  # WORDS",
    "warning": "import warnings\nwarnings.warn('w')  # WORDS",
    "stack": "import traceback\ntraceback.print_stack(limit=1)  # WORDS",
    "logged": "import logging  # WORDS\nlogging.basicConfig(format='%(lineno)d')\nlogging.error('')",
    "shown": "# %% [markdown]\n# A notebook.\n# %%\nx = 1\n'WORDS'",
    "history": "# %%\na = 1  # WORDS\nb = 2\n# %%\nprint(In[1])",
    "escape": '"""WORDS"""',
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:invalid escape")
def test_wording_that_a_run_can_see_is_code(book):
    for words in ("Old", "Newer"):
        for name, source in SEEING.items():
            new = "\\d" if (name, words) == ("escape", "Newer") else words
            style = {"style": "notebook"} if name in ("shown", "history") else {}
            book.demo(name, source.replace("WORDS", new), **style)
        assert ran(book) == SEEING.keys()


@pytest.mark.parametrize(
    "edited", ["# %% A\nx = 1\ny = 2\n# %% B\nprint(x)", "# %% A\nx = 1\n# %% B\ny = 2; print(x)"]
)
def test_a_moved_marker_or_statement_is_code(book, edited):
    for source in ("# %% A\nx = 1\n# %% B\ny = 2\nprint(x)", edited):
        book.demo("a", source)
        assert ran(book) == {"a"}


def test_a_failure_ends_the_reuse_for_any_wording(book, tmp_path):
    source = f"import os\nassert not os.path.exists({str(tmp_path / 'broken')!r})"
    book.demo("a", source)
    book.cli("build")
    (tmp_path / "broken").touch()
    book.cli("run", "--force", status=1)
    book.demo("a", f"# Words.\n{source}")
    book.cli("build", status=1)


def test_a_very_long_expression_is_cached_like_any_code(book):
    book.demo("a", "print(" + " + ".join(["1"] * 600) + ")")
    assert [ran(book), ran(book)] == [{"a"}, set()]


def test_a_string_that_ipython_displays_is_code(book):
    setting = "import IPython\nIPython.get_ipython().ast_node_interactivity = 'all'"
    book.entry("a")
    for word in ("old", "new"):
        book.put("demos/a.ipynb", notebook(setting, f"'{word}'\n1"))
        assert book.runs().results["a"].blocks[2].outputs[0].data["text/plain"] == f"'{word}'"


def test_a_caught_warning_has_its_new_line(book):
    source = "import warnings\nwith warnings.catch_warnings(record=True) as seen:\n    warnings.warn('x')\n"
    for comments in (0, 2):
        result = book.result("# A comment.\n" * comments + source + "print(seen[0])")
        assert f"lineno : {3 + comments}" in result.blocks[0].printed
