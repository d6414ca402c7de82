"""Dividing a script into blocks."""

from textwrap import dedent

import pytest

from site_gen.problems import Problems
from site_gen.read.demos.script import parse_script


def parse(source):
    return parse_script("demos/a.py", dedent(source).encode())


def outline(source):
    return [(block.name, block.caption, block.code) for block in parse(source).blocks[1:]]


@pytest.mark.parametrize(
    ("marker", "name", "caption"),
    [
        ("# %% Fit the model", "Fit the model", "Fit the model"),
        ("#%% Fit", "Fit", "Fit"),
        ("# %%", "block-1", ""),
        ('# %% Fit tags=["x"]', "Fit", "Fit"),
        ("# %% With w=[1] only", "With w=[1] only", "With w=[1] only"),
        ("# [B-fit] Fit it", "B-fit", "Fit it"),
        ("# ── [B-fit] ──────", "B-fit", ""),
        ("# ---- [P-def] The rule ----", "P-def", "The rule"),
        ("# [P3]", "P3", ""),
        ("# [P1/P2] Both", "P1/P2", "Both"),
        ("# =====\n# [P4-P6] A two-\n#   step plan\n# =====", "P4-P6", "A two-step plan"),
        ("# -----\n# %% Boxed\n# -----", "Boxed", "Boxed"),
        ("# ── Save CSV ──", "Save CSV", "Save CSV"),
        ("# ------\n# Save CSV\n# ------", "Save CSV", "Save CSV"),
    ],
)
def test_marker_styles(marker, name, caption):
    assert outline(f"a = 1\n{marker}\nb = 2\n") == [(name, caption, "b = 2")]


@pytest.mark.parametrize(
    "source",
    [
        "# [1] Smith 2020\na = 1",
        "# %%time\na = 1",
        "# ------\na = 1\n# ------",
        'a = """\n# %% text\n"""',
        "a = [\n# %% list\n1]",
        "def f():\n    a = 1\n# %% body\n    return a",
        "@print\n# %% decorator\ndef f(): pass",
        "if 1:\n    pass\n# %% branch\nelse:\n    pass",
        "a = 1  # %% trailing\n  # %% indented",
    ],
)
def test_lookalikes_are_code(source):
    assert [block.code for block in parse(source).blocks] == [source]


def test_a_title_is_a_marker_only_where_there_is_no_other_kind():
    assert outline("# %% One\n# ── helpers ──\na = 1") == [("One", "One", "# ── helpers ──\na = 1")]


def test_the_docstring_gives_introduction_captions_and_tags():
    script = parse('''
        """a.py, a companion.

        Purpose
        -------
        A two-
        component model, pre-
        and post-fit.

        Blocks
        ------
        [load] Read w^T x
               from disk.
        """
        # [load] ignored words
        a = 1
    ''')
    assert [p.text for p in script.docstring.introduction] == ["A two-component model, pre- and post-fit."]
    assert [(block.name, block.caption) for block in script.blocks] == [
        ("setup", ""),
        ("load", "Read w^T x from disk."),
    ]


def test_jupytexts_header_is_not_shown():
    assert parse("# ---\n# jupyter:\n#   a: b\n# ---\n\n# %%\na = 1").blocks[0].code == ""


def test_a_markdown_cell_is_prose():
    _, note, code = parse("# %% [markdown]\n# It's **$x$**.\n#\n# More.\n\n# %%\na = 1").blocks
    assert (note.note.text.strip(), note.code, code.code) == ("It's **$x$**.\n\nMore.", "", "a = 1")


def test_a_header_is_read_after_the_docstring_and_hidden():
    script = parse('"""Doc."""\n# /// script\n# dependencies = ["six >= 1.15"]\n# ///\nimport six')
    assert (script.header.dependencies, script.blocks[0].code) == (("six>=1.15",), "import six")


@pytest.mark.parametrize(
    "encoded", [b"\xef\xbb\xbf# %% \xc3\xa9\r\na = 1\r\n", b"# coding: latin-1\n# %% \xe9\na = 1"]
)
def test_a_script_is_decoded_as_python_does(encoded):
    assert [(block.name, block.code) for block in parse_script("a.py", encoded).blocks] == [
        ("setup", ""),
        ("é", "a = 1"),
    ]


@pytest.mark.parametrize("first_line", ["", "#!/usr/bin/env python"])
def test_a_script_runs_in_the_encoding_of_its_second_line(first_line):
    encoded = f"{first_line}\n# coding: latin-1\nprint('é')\n".encode("latin-1")
    assert parse_script("a.py", encoded).content == encoded


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a = 1\ndef f(:", "a.py:2: SyntaxError"),
        ("%matplotlib inline", "a.py:1: .* line of Jupyter's"),
        ("a = 1\nreturn a", "a.py:2: SyntaxError"),
        ("# /// script\n# dependencies = [\n# ///", "a.py:1: bad header"),
        ('# /// script\n# dependencies = ["a b"]\n# ///', "a.py:1: bad header"),
        ("\n# /// script\n# dependencies = []\na = 1", "a.py:2: this header needs a closing line"),
    ],
)
def test_a_broken_script_is_a_problem(source, expected):
    with pytest.raises(Problems, match=expected):
        parse(source)
