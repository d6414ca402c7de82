"""What a run records: output, files, figures and values, each with its block."""

import sys
from pathlib import Path

import pytest
from support import REPOSITORY

from site_gen.render.prose.quoting import format_as_text
from site_gen.render.results.outputs import Outputs

PYPLOT = "import matplotlib.pyplot as plt\n"


def test_output_stays_with_the_block_that_was_running(book):
    result = book.result("""
        import os
        def later():
            print("defined in setup")
        # %% a
        os.system("printf child")
        # %% empty
        # %% b
        later()
    """)
    assert [block.printed for block in result.blocks] == ["", "child", "", "defined in setup\n"]


def test_output_stays_with_its_block_behind_a_buffer(book):
    source = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(1)\n# %% a\nprint(2)"
    assert [block.printed for block in book.result(source).blocks] == ["1\n", "2\n"]


def test_the_exit_of_a_forked_child_is_not_the_scripts(book):
    result = book.result("import os, sys\nif not os.fork():\n    sys.exit(0)\nos.wait()\n# %% a\nprint(1)")
    assert result.exit_line is None and result.blocks[1].printed == "1\n"


def test_a_file_belongs_to_the_block_that_last_wrote_it(book):
    book.put("demos/input.txt", "old")
    book.put("demos/untouched.txt", "old")
    result = book.result(
        """
        import os
        from pathlib import Path
        # %% a
        for name in ("twice", "once", "gone"):
            Path(name).write_text("1")
        # %% b
        Path("twice").write_text("1")
        os.system("mkdir deep; echo 2 > deep/.by-child; ln -s /etc/passwd link")
        # %% c
        print(Path("once").read_text())
        os.remove("gone")
        Path("input.txt").write_text("new")
        """,
        inputs="*.txt",
    )
    assert [list(block.files) for block in result.blocks] == [
        [],
        ["once"],
        ["deep/.by-child", "twice"],
        ["input.txt"],
    ]
    assert (book.root / "demos/input.txt").read_text() == "old"


@pytest.mark.slow
@pytest.mark.parametrize("start", [PYPLOT, f"print(end='')\n{PYPLOT}"], ids=["warm", "fresh"])
@pytest.mark.parametrize(
    ("first", "second", "pictures"),
    [
        ("plt.plot([1]); plt.show()", "plt.plot([2]); plt.show()", [1, 1]),
        ("plt.plot([1])", "print()", [1, 0]),
        ("ax = plt.gca()", "ax.plot([1])", [0, 1]),
        ("plt.plot([1]); plt.savefig('a')", "plt.tight_layout(); plt.show()", [1, 0]),
        ("plt.plot([1]); plt.show()", "plt.savefig('a.png')", [1, 0]),
        ("plt.plot([1]); plt.savefig('a.png')", "plt.clf(); plt.plot([2])", [1, 1]),
        ("plt.plot([1]); plt.close()", "plt.figure()", [0, 0]),
        ("plt.plot([1]); plt.pause(0.01)", "plt.gcf().show()", [1, 0]),
    ],
)
def test_each_figure_appears_once(book, start, first, second, pictures):
    result = book.result(f"{start}# %% a\n{first}\n# %% b\n{second}")
    outputs, blocks = Outputs(result, "files/", "shown/"), result.blocks[1:]
    assert [sum(shown.kind == "picture" for shown in outputs.items_of(block)) for block in blocks] == pictures
    assert not "".join(block.printed for block in blocks).strip()


@pytest.mark.slow
def test_vector_figures_are_the_same_in_every_run(book):
    first = book.result(
        f"{PYPLOT}plt.rcdefaults(); plt.plot([1]); plt.savefig('a.svg'); plt.savefig('a.pdf')"
    )
    assert book.runs(force=True).results["one"].blocks == first.blocks


def test_values_are_the_numbers_and_short_strings_at_the_end(book):
    result = book.result("""
        import sys, numpy as np
        count, share, word, long, array = 1, np.float32(0.1), "hi", "x" * 999, np.ones(2)
        count = np.int64(2)
        finished = np.nditer(array)
        list(finished)
        sys.exit(0)
    """)
    assert {name: format_as_text(each.value, "") for name, each in result.values.items()} == {
        "count": "2",
        "share": "0.1",
        "word": "hi",
    }


def test_a_value_knows_the_block_that_last_assigned_it(book):
    source = "kept = again = looped = skipped = 1\n# %% a\nagain = 1\nfor looped in [2]: pass\n"
    source += "# %% b\nif 0: skipped = 2"
    blocks = {name: value.block for name, value in book.result(source).values.items()}
    assert blocks == {"kept": 0, "again": 1, "looped": 1, "skipped": 0}


def test_a_check_knows_its_line(book):
    result = book.result("""
        def check(name, passed):
            print(f"[{'ok' if passed else 'FAIL'}]", name)
        check("by a helper", True)
        print("[ok] alone")
        def main():
            check("in a function", True)
        main()
    """)
    assert [(check.line, check.lines) for check in result.checks] == [(3, (3, 2)), (4, (4,)), (6, (7, 6, 2))]


def test_outputs_keep_their_order(book):
    [block] = book.result(f"{PYPLOT}print(1)\nplt.plot([1]); plt.show()\nprint(2)").blocks
    assert [list(output.data) for output in block.outputs] == [["text/plain"], ["image/png"], ["text/plain"]]


@pytest.mark.slow
def test_the_builders_paths_and_secrets_stay_out(book):
    book.demo(
        "nosy",
        """
        import os, sys, tempfile, warnings, numpy
        here = os.path.abspath("a.txt")
        words = f"{os.environ} {sys.path} {sys.executable} {numpy} {tempfile.mkdtemp()} {here}"
        print(words, file=open("a.txt", "w"))
        print(words, numpy.mean([]))
        """,
    )
    book.program("build", env={"API_TOKEN": "hunter2", "https_proxy": "http://me:hunter2@127.0.0.1:9"})
    published = book.printed("nosy") + (book.site / "terms/nosy-files/a.txt").read_text()
    assert "Mean of empty slice" in published and " a.txt" in published
    for private in ("hunter2", "site-gen-", f"{Path.home()}/", str(book.root), sys.prefix, str(REPOSITORY)):
        assert private not in published


def test_demos_share_neither_modules_nor_home(book):
    source = """
        import os, numpy
        print(numpy.pi, os.listdir(os.path.expanduser("~")))
        numpy.pi = 3
        open(os.path.expanduser("~/trace"), "w")
    """
    assert book.result(source).blocks == book.runs(force=True).results["one"].blocks


def test_a_link_that_leads_to_itself_is_left_out(book):
    result = book.result("import os\nos.symlink('a', 'a')\nos.symlink('.', 'b')\nopen('c', 'w')")
    assert list(result.blocks[0].files) == ["c"]


def test_figure_zero_stays_open_when_another_figure_is_shown(book):
    source = """
        import matplotlib.pyplot as plt
        plt.figure(0).gca().plot([1])
        plt.figure(1).gca().plot([2])
        plt.savefig("a.png")
        # %% Next
        plt.figure(0).gca().plot([3])
        plt.show()
    """
    assert book.result(source).left_open == ((0, 0),)
