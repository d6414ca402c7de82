"""Reading scripts and notebooks that were written for other tools."""

import json
import random
import subprocess
import sys
import tomllib
from contextlib import suppress
from textwrap import dedent

import pytest
from support import notebook

from site_gen.problems import Problems
from site_gen.read.demos.script import parse_script
from site_gen.render.demo.markup import markdown, rst, safe

JUPYTEXT = "# ---\n# jupyter:\n#   kernelspec: {name: python3}\n# ---\n\n"
TITLED = '"""\nA title\n=======\n"""\n'


def parse(source, path="a.py", **options):
    return parse_script(path, dedent(source).encode(), **options)


def cells(script):
    """Each block that holds something, as its note and its code."""
    pairs = ((b.note.text.strip() if b.note else "", b.shortened_code or b.code) for b in script.blocks)
    return [pair for pair in pairs if any(pair)]


def from_cells(*sources):
    return parse(notebook(*sources), "a.ipynb")


@pytest.mark.parametrize(
    ("source", "is_notebook"),
    [
        (TITLED, True),
        ('"""\n.. _label:\n\n.. tags::\n   a, b\n\n=====\nTitle\n=====\n"""', True),
        (JUPYTEXT + "# %%\na = 1", True),
        ("# /// script\n# dependencies = []\n# ///\n\n" + JUPYTEXT + "# %%\na = 1", True),
        ("# In[ ]:\na = 1", True),
        ('"""\nTitle\n=====\n\nBlocks\n------\n[B1] a\n"""', False),
        ('"""\nTitle\n-----\n"""', False),
        ('"""Words.\n\nTitle\n=====\n"""', False),
        ('a = """\n# In[1]:\n"""', False),
        ("# %% [markdown]\n# Words.", False),
    ],
)
def test_the_default_style(source, is_notebook):
    assert parse(source).is_notebook == is_notebook
    assert parse(source, style="notebook").is_notebook and not parse(source, style="script").is_notebook


def test_a_gallery_script():
    script = parse('''
        """
        The :class:`~a.b.C` of :math:`x`
        ================================

        Uses ``code``.
        """
        # sphinx_gallery_thumbnail_number = -2
        a = 1
        # ---- a comment ----
        # sphinx_gallery_start_ignore
        hidden = 1
        # sphinx_gallery_end_ignore

        # %% Named
        # Words
        #   indented

        # A comment.
        b = 2
        ########################################
        # Boxed words
        # go on.
        ########################################
        c = 3
        # [B-own] Ours
        d = 4
    ''')
    assert (script.docstring.title, script.thumbnail) == ("The C of $x$", -2)
    assert script.docstring.introduction[0].text == "Uses code."
    assert [block.name for block in script.blocks] == ["setup", "Named", "block-2", "B-own"]
    assert cells(script) == [
        ("", "a = 1\n# ---- a comment ----"),
        ("Words\n  indented", "# A comment.\nb = 2"),
        ("Boxed words\ngo on.", "c = 3"),
        ("", "d = 4"),
    ]


def test_the_style_script_keeps_a_gallerys_comments_in_the_code():
    assert cells(parse(TITLED + "# %%\n# Words\na = 1", style="script")) == [("", "# Words\na = 1")]


@pytest.mark.parametrize("header", ["", JUPYTEXT])
@pytest.mark.parametrize(
    "metadata", ['tags=["a b"] scrolled=true', "scrolled=true", '{"tags": ["x=1"]}', 'colab={"a": 1} id="x"']
)
def test_metadata_is_no_title(header, metadata):
    blocks = parse(f"{header}# %% Load it {metadata}\na = 1\n# %% {metadata}\nb = 2").blocks
    assert [block.name for block in blocks] == ["setup", "Load it", "block-2"]


def test_only_jupytexts_own_files_have_unusual_metadata():
    assert [parse(f"{start}# %% Fit k=3").blocks[1].name for start in ("", JUPYTEXT)] == ["Fit k=3", "Fit"]


def test_text_cells():
    script = parse('''
        # %% [markdown]
        r"""
        First $\\beta$.
        """
        # %% [raw]
        # \\newpage
        # %% [markdown]
        # [B1] is a reference.

        # [B2] too.
        # %% [md]
        # Last.

        # [B3] A marker
        a = 1
    ''')
    assert not script.docstring.introduction and not any(block.has_value for block in script.blocks)
    assert cells(script) == [
        ("First $\\beta$.", ""),
        ("[B1] is a reference.\n\n[B2] too.", ""),
        ("Last.", ""),
        ("", "a = 1"),
    ]
    assert script.blocks[-1].name == "B3"


def test_jupytexts_light_format():
    body = "# # Title\n#\n# Words.\n\ndef f():\n    a = 1\n\n    return a\n\n"
    body += "# +\nb = 1\n\nb\n# -\n\n# note\nc = 2\n"
    script = parse(JUPYTEXT + body)
    assert script.docstring.title == "Title"
    assert cells(script) == [
        ("Words.", ""),
        ("", "def f():\n    a = 1\n\n    return a"),
        ("", "b = 1\n\nb"),
        ("", "# note\nc = 2"),
    ]


def test_jupytexts_commented_magics():
    body = "# %% [markdown]\n# !time x\n# %%\n# %pip install six\n# %time a = 1\n# !ls\n# cat pictures\n"
    script = parse(JUPYTEXT + body)
    assert cells(script) == [("!time x", ""), ("", "%time a = 1\n!ls\n# cat pictures")]
    assert "six" in script.header.dependencies


def test_a_script_that_jupyter_exported():
    script = parse(
        "#!/usr/bin/env python\n# coding: utf-8\n\n# # Title\n# \n# Words.\n\n# In[1]:\n\n\n"
        "get_ipython().run_line_magic('matplotlib', 'inline')\na = 1\n# stays\n\n\n# More.\n\n# In[ ]:\n\n\n"
        "# only a comment\n\n\n# In[3]:\n\n\n"
        "get_ipython().run_cell_magic('time', '', 'b = 1\\nc = 2\\n')\n\n\n# End.\n"
    )
    assert script.docstring.title == "Title"
    assert cells(script) == [
        ("Words.", ""),
        ("", "a = 1\n# stays"),
        ("More.", ""),
        ("", "# only a comment"),
        ("", "%%time\nb = 1\nc = 2"),
        ("End.", ""),
    ]
    assert str(script.place_of(script.blocks[-2].statement_lines[-1])) == "a.py:27"


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("%matplotlib inline\n%load_ext lab_black\na = 1", "a = 1"),
        ("%%time\na = 1", None),
        ("%%capture\n!pip install six\na = 1", "%%capture\na = 1"),
        ("%%writefile a.txt\n!pip install (\n\nb", None),
        ("!echo \\\n  a\n!echo b\nc = 1", None),
        ("#| echo: false\na = 1", "a = 1"),
        ("a, b = %time divmod(7, 2)\nif a:\n    %time b", None),
        ("if 1:\n    !pip install six", "if 1:\n    pass"),
        ("  a = 1\n  b = 2", "a = 1\nb = 2"),
        ("# -----\n# Words\n# -----\na = 1", None),
        ("'a string'", None),
        ("a = (7\n% 2\n!= 0)\nb = '''\n%ls\n'''\nc = 7 \\\n% 2", None),
    ],
)
def test_a_cell_as_python(cell, code):
    assert cells(from_cells(cell)) == [("", code or cell)]


def test_a_late_import_from_the_future_comes_first():
    assert from_cells("a = 1", "from __future__ import division").source.startswith("from __future__")


def test_an_exported_cell_magic_leaves_the_prose_below_it_alone():
    call = "get_ipython().run_cell_magic('writefile', 'a.txt', 'a')"
    assert cells(parse(f"# In[1]:\n\n\n{call}\n\n\n# Words.\n")) == [("", call), ("Words.", "")]


def test_a_markdown_cell_holds_no_marker_and_no_header():
    text = "%% a\n/// script\n///\n[B1] b\n\n[B2] c"
    script = from_cells({"cell_type": "markdown", "source": text}, "a = 1")
    assert len(script.blocks) == 3 and not script.header


def test_pip_names_the_packages():
    header = from_cells(
        "%pip install -q 'numpy<3' six>=1.15 > /dev/null  # why",
        "!{sys.executable} -m pip install -U torch==2.5+cpu --index-url=https://example.org/cpu",
    ).header
    assert header.dependencies == ("matplotlib", "numpy<3", "six>=1.15", "torch==2.5+cpu")
    assert tomllib.loads(header.tools) == {"tool": {"uv": {"extra-index-url": ["https://example.org/cpu"]}}}


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("%%javascript\nalert(1)", r"cell 2:1: '%%javascript' needs a browser or a person.*\n1 problem"),
        ("!ls \\\n -l\n%debug", "cell 2:3: '%debug'"),
        ("!pip install -r needs.txt", "cell 2:1: .* one by one"),
        ("b = 1\nc = (", "cell 2:2: SyntaxError"),
        ("\nreturn 1", "cell 2:2: SyntaxError"),
    ],
)
def test_what_cannot_run_names_its_cell(cell, expected):
    with pytest.raises(Problems, match=f"a.ipynb:{expected}"):
        from_cells("a = 1", cell, "d = 2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{\n<<<<<<< HEAD\n"cells": []}', "a.ipynb:2: .* merge conflict"),
        ("", "not valid JSON"),
        ("[" * 100_000, "not a notebook"),
        ('{"nbformat": 4, "cells": [1]}', "not a notebook"),
        (notebook().replace('"python"', '"R"'), "is in R"),
        (notebook("#" * 1_000_001), "over 1,000,000 characters"),
    ],
    ids=range(6),
)
def test_a_broken_notebook_is_a_problem(text, expected):
    with pytest.raises(Problems, match=expected):
        parse(text, "a.ipynb")


@pytest.mark.parametrize(
    ("texts", "title"),
    [
        (["By an author.", "# Title"], "Title"),
        (["<!-- a note -->\n[![Open](badge.svg)](https://example.org)\n# **Title**"], "Title"),
        (["(label)=\n# Title [of $x$](https://example.org)"], "Title of $x$"),
        (["import math", "###### A licence", "Title\n=====", "# Section"], "Title"),
        (["<center>\n<h1> A &amp; B </h1>\n</center>"], "A & B"),
        (["## Title", "### Section"], "Title"),
        (["## One", "## Two"], None),
        (["## One", "import math", "# Exercises"], None),
        (["```\n# a comment\n```\n$$\na\n=\nb\n$$"], None),
    ],
)
def test_which_heading_is_the_title(texts, title):
    kinds = ["code" if text.startswith("import") else "markdown" for text in texts]
    script = from_cells(*({"cell_type": k, "source": t} for k, t in zip(kinds, texts, strict=True)))
    assert script.docstring.title == title
    assert not any("Title" in note.text for note in script.notes)


def test_tags_in_each_spelling():
    cell = {"source": "a = 1", "metadata": {"tags": ["hide-input", "remove-output"], "alt": 'A "b"'}}
    for script in (
        from_cells(cell),
        from_cells('#| code-fold: true\n#| output: false\n#| fig-alt: A "b"\na = 1'),
        parse('# %% tags=["hide-input", "remove-output"] alt="A \\"b\\""\na = 1'),
    ):
        block = script.blocks[1]
        assert (block.code_visibility, block.output_visibility, block.alt) == ("folded", "removed", 'A "b"')


def test_other_notebook_formats_are_refused_with_their_command(book):
    book.demo("a", "import marimo\napp = marimo.App()")
    for name in ("b.qmd", "c.md"):
        book.put(f"demos/{name}", "Words.")
        book.entry(name[0], demos=[name])
    commands = [problem.split("\n")[-1].split()[0] for problem in book.problems()]
    assert commands == ["marimo", "quarto", "jupytext"]


def test_a_demo_with_a_dot_in_its_name_can_be_quoted(book):
    book.put("demos/05.04-sums.py", "total = 42")
    book.entry("a", "It is {{ 05.04-sums.total }}.", demos=["05.04-sums"])
    book.cli("build")
    assert "It is 42." in book.page("terms/a.html").get_text()


def test_a_notebook_of_version_3():
    cell = {"cell_type": "code", "input": ["a = 1"], "language": "python", "outputs": [], "metadata": {}}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {"name": ""}, "worksheets": [{"cells": [cell]}]}
    assert cells(parse(json.dumps(old), "a.ipynb")) == [("", "a = 1")]


@pytest.mark.parametrize(
    "tables",
    ["tool.uv.exclude-newer = '2030-01-01'", "tool = {uv = {exclude-newer = '2030-01-01'}}"],
)
def test_tool_tables_are_kept_however_they_are_written(tables):
    header = parse(f"# /// script\n# {tables}\n# dependencies = []\n# ///").header
    assert tomllib.loads(header.tools) == {"tool": {"uv": {"exclude-newer": "2030-01-01"}}}


PIECES = [*'# \n-=%[]`:a\\"(!$<{*_─\t', "# %%\n", "# %% [markdown]\n", "# In[1]:\n", "# [B1]\n", "'''", ".. "]
PIECES += ["# +\n", "# ---\n", "%time ", "pip install ", "#" * 20 + "\n", "===\n", "x = 1\n"]


@pytest.mark.slow
def test_any_text_gives_a_script_or_a_problem():
    rng, scripts = random.Random(0), 0
    for _ in range(600):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 12)))
        sources = [("a.py", start + text) for start in ("", TITLED, JUPYTEXT, "# In[1]:\n")]
        for path, source in [*sources, ("a.ipynb", notebook(text))]:
            with suppress(Problems):
                starts = [block.line for block in parse_script(path, source.encode()).blocks]
                assert starts == sorted(starts)
                scripts += 1
    assert scripts > 100


def test_any_text_is_prose_that_keeps_its_blocks_apart():
    rng = random.Random(0)
    for _ in range(100):
        text = "".join(rng.choices([*PIECES, ".. note:: ", "::\n", "|", "\\begin{a}"], k=rng.randint(1, 20)))
        assert "the end" in rst.as_html([text, "the end"])[1]
        assert "<script" not in safe.sanitize_html(markdown.as_html(f"{text}<script>", str), str, str)


@pytest.mark.slow
def test_long_runs_of_one_character_stay_within_a_cap_on_processor_time():
    """Each of these took minutes when a pattern's time grew with the square of the input."""
    program = """
        import resource
        from site_gen.read.demos.script import parse_script
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        for piece in " -`=[:":
            for form in ("# --%sx", "# %%%% a%sx", "# ---\\n# a%sx\\n# ---", "'''T\\n===\\n\\na%sx'''"):
                parse_script("a.py", (form % (piece * 300_000)).encode())
        parse_script("a.py", b"'''a\\n" + b"\\n" * 300_000 + b"'''")
    """
    subprocess.run([sys.executable, "-c", dedent(program)], check=True)


def test_a_gallerys_summary_shows_no_markup():
    words = "A *wide* net [1]_ [Ho95]_ of ``*args*``, with 2 * 3 * 4 and a*b*c in coef_."
    script = parse(f'"""\nA title\n=======\n\n{words}\n"""\n')
    assert script.docstring.introduction[0].text == "A wide net of *args*, with 2 * 3 * 4 and a*b*c in coef_."


def test_a_dead_link_does_not_look_like_a_link():
    html = '<a href="gone">a <b>b</b></a> <a href="here">c</a> <a name="d"></a>'
    assert safe.sanitize_html(html, {"here": "here"}.get, str) == (
        '<span>a <b>b</b></span> <a href="here">c</a> <a name="note-d"></a>'
    )
