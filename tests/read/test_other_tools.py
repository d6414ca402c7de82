"""What Quarto, MyST and Jupytext hide or run is hidden or run here too."""

import jupytext
import nbformat
import pytest
from support import notebook

from site_gen.problems import Problems
from site_gen.read.demos.script import parse_script

KERNEL = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}


def text(source, kind="markdown", **more):
    return {"cell_type": kind, "source": source, **more}


@pytest.fixture(params=["ipynb", "py:percent", "py:light"])
def read(request):
    """A function that parses cells after they were saved as a notebook or by Jupytext."""

    def parse(*cells):
        content = notebook(*cells)
        if request.param == "ipynb":
            return parse_script("a.ipynb", content.encode())
        document = nbformat.reads(content, 4)
        document.metadata = nbformat.from_dict(KERNEL)
        return parse_script("a.py", jupytext.writes(document, request.param).encode())

    return parse


def code_blocks(script):
    return [block for block in script.blocks if block.code]


def prose(script):
    return " ".join(" ".join(note.text for note in script.notes).split())


@pytest.mark.parametrize(
    "options", ["#| output: false # private", "#| tags: [remove_output]", "# | tags:\n# |   - remove-output"]
)
def test_options_are_yaml(read, options):
    [block] = code_blocks(read(f"{options}\na = 1"))
    assert (block.code, block.output_visibility) == ("a = 1", "removed")


@pytest.mark.parametrize("options", ["#| echo:false", "#| fig-cap: a: b\n#| echo: false"])
def test_options_that_cannot_be_read_are_a_problem(read, options):
    with pytest.raises(Problems, match="not valid YAML"):
        read(f"{options}\na = 1")


def test_options_stand_above_a_cell_magic(read):
    timed, written = code_blocks(read("#| echo: false\n%%time\na = 1", "#| echo: false\n%%writefile a\nb"))
    assert (timed.cell_magics, timed.code_visibility) == ("%%time\n", "removed")
    assert (written.code, written.code_visibility) == ("%%writefile a\nb", "removed")


def test_a_cell_overrides_the_defaults(read):
    first = text("---\nexecute:\n  output: false\nformat: {html: {code-fold: true}}\n---", "raw")
    script = read(first, text("Words."), "a = 1", "#| output: true\nb = 2")
    shown = [(block.code_visibility, block.output_visibility) for block in code_blocks(script)]
    assert shown == [("folded", "removed"), ("folded", "shown")]
    assert prose(script) == "Words."


def test_front_matter_in_a_markdown_cell_is_no_prose():
    source = '# %% [markdown]\n"""\n---\nexecute: {eval: false}\nkey: true\n---\n'
    source += '[SECRET]{.content-hidden when-meta="key"}Words."""\n# %%\n1 / 0'
    script = parse_script("a.py", source.encode())
    assert prose(script) == "Words." and "SECRET" not in script.source
    assert not script.blocks[-1].runs


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("::: {.content-hidden}\nSECRET\n\n::: note\nSECRET\n:::\nSECRET\n:::\nb", "b"),
        ("::: content-hidden\n```\n:::\n```\nSECRET\n:::", ""),
        ('::: {.content-visible when-format="pdf"}\nSECRET\n:::', ""),
        ('::: {.content-visible when-format="html" when-profile="staff"}\nSECRET\n:::', ""),
        ("::: {.content-hidden unless-meta=solutions}\nSECRET\n:::", ""),
        ('::: {.content-hidden unless-format="html"}\nb\n:::', "b"),
        ("a [SECRET $[0, 1)$\n[SECRET](b) `]`]{.content-hidden} b\nc", "a b c"),
        ('[a]{.content-visible when-format="html"} `[b]{.content-hidden}`', "a `[b]{.content-hidden}`"),
        ("```{.python .content-hidden}\nSECRET\n```", ""),
        ("a\n% SECRET\n%SECRET\n5 % b\n\\% c", "a 5 % b \\% c"),
        ("% $$\n% SECRET\n% $$", ""),
        ("```{note}\n% SECRET\na\n```", "```{note} a ```"),
        ("```\n% a\n```\n$$\n% b\nx\n$$", "``` % a ``` $$ % b x $$"),
    ],
)
def test_hidden_markdown_is_not_in_the_script(read, typed, shown):
    script = read("a = 1", text(typed), "b = 2")
    assert prose(script) == shown
    assert "SECRET" not in script.source


def test_a_hidden_div_goes_on_over_cells(read):
    script = read(text("::: {.content-hidden}"), "a = 1", text("SECRET\n:::\n\nWords."), "b = 2")
    assert [block.output_visibility for block in code_blocks(script)] == ["removed", "shown"]
    assert prose(script) == "Words." and "SECRET" not in script.source


def test_a_hidden_picture_is_dropped():
    pictures = {name: {"image/png": "AAAA"} for name in ("a.png", "b.png")}
    cell = text("![](attachment:a.png)\n% ![](attachment:b.png)", attachments=pictures)
    assert list(parse_script("a.ipynb", notebook(cell).encode()).attachments) == ["1-a.png"]


@pytest.mark.parametrize("cell", ["%%bash\n# a\necho 5\n\necho 6", "%%html\n<b>a</b>", "%%script sh -e\nls"])
def test_a_cell_in_another_language_runs(read, cell):
    script = read(cell, text("Words."), "a = 1")
    assert [block.code for block in code_blocks(script)] == [cell, "a = 1"]
    assert "run_cell_magic" in script.source and prose(script) == "Words."


@pytest.mark.parametrize(
    "metadata", [{"tags": ["active-ipynb"]}, {"active": "ipynb"}, {"active": "ipynb,py"}]
)
def test_a_cell_that_is_active_in_the_notebook_runs(read, metadata):
    [block] = code_blocks(read({"source": "# Words\na = 1\n%time a", "metadata": metadata}))
    assert block.code == "# Words\na = 1\n%time a" and block.statement_lines


@pytest.mark.parametrize("marker", ['# %% tags=["active-py"]', '# %% active="py"', '# + {"active": "py"}'])
def test_a_cell_that_is_active_only_in_the_script_is_left_out(marker):
    source = f"# ---\n# jupyter:\n#   kernelspec: {{name: python3}}\n# ---\n\n{marker}\na = 1\n"
    [block] = code_blocks(parse_script("a.py", source.encode()))
    assert not block.runs and block.code_visibility == "removed"
