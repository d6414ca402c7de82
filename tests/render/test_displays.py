"""What the page of a notebook shows, and that its downloads show the same."""

import base64
import io
import json
import re
import sys
import zipfile
from textwrap import dedent

import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from support import Book, notebook, serving, succeed, text_of

from site_gen.render.demo.markup.safe import sanitize_html
from site_gen.render.results.artifacts import Artifact
from site_gen.run.output.screen import on_screen

PYPLOT = "import matplotlib.pyplot as plt\n"
ANIMATION = """
from matplotlib.animation import FuncAnimation
fig, ax = plt.subplots(figsize=(2, 2))
[line], seen = ax.plot([0, 1]), []
movie = FuncAnimation(fig, lambda i: seen.append(i) or line.set_ydata([i % 5 / 5, 1]), frames=5)
"""
# Each is a demo's style, its blocks, and the number of pictures that each block shows.
FIGURES = {
    "piled": ("script", ["plt.figure(); plt.plot([1])"] * 2 + ["plt.tight_layout(); plt.show()"], [1, 1, 0]),
    "spanning": ("script", ["plt.plot([1])", "plt.plot([2])", "print(len(plt.gca().lines))"], [0, 1, 0]),
    "saved_later": ("script", ["plt.plot([1])", "plt.savefig('a.png'); plt.close()"], [1, 0]),
    "on_agg": (
        "script",
        ["plt.matplotlib.use('Agg'); f = plt.figure(); plt.plot([1]); plt.show(); f.show()"],
        [1],
    ),
    "formats": (
        "script",
        ["plt.plot([1]); plt.savefig('a.pdf')", "plt.savefig('a.svg'); plt.show()"],
        [1, 0],
    ),
    "rescaled": (
        "script",
        ["plt.plot([1]); plt.savefig('a.pdf'); plt.semilogy(); plt.savefig('b.pdf')"],
        [2],
    ),
    "deleted": (
        "script",
        ["plt.plot([1]); plt.savefig('a.png'); plt.close()", "import os; os.remove('a.png')"],
        [0, 0],
    ),
    "rewritten": ("script", ["for i in 1, 2:\n    plt.plot([i]); plt.savefig('a.png'); plt.show()"], [2]),
    "painted": ("script", ["plt.imsave('a.png', [[0, 1]])"], [1]),
    "folders": (
        "script",
        ["import os\nfor d in 'ab':\n    os.mkdir(d); plt.imsave(f'{d}/c.png', [[0]])"],
        [2],
    ),
    "animated": ("script", [ANIMATION, "plt.show(); print(seen)"], [1, 0]),
    "cells": (
        "notebook",
        ["plt.plot([1]);", "plt.plot([2]); print(len(plt.gca().lines)); plt.gcf()"],
        [1, 1],
    ),
    "one_name": ("notebook", ["plt.plot([1]); plt.savefig('a.png')"] * 2, [1, 1]),
    "recalled": ("notebook", ["fig, ax = plt.subplots()", "ax.set_title('a'); fig", "fig"], [1, 1, 1]),
    "player": ("notebook", [ANIMATION + "from IPython.display import HTML\nHTML(movie.to_jshtml())"], [1]),
}


def png():
    Image.new("RGB", (3, 2)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def markdown(source, **more):
    return {"cell_type": "markdown", "source": source, **more}


@pytest.fixture(scope="module")
def figures(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("figures"))
    for name, (style, blocks, _) in FIGURES.items():
        book.demo(name, PYPLOT + "".join(f"# %%\n{code}\n" for code in blocks), style=style)
    book.cli("build")
    return book


@pytest.mark.slow
@pytest.mark.parametrize("name", FIGURES)
def test_each_figure_stands_once_at_its_block(figures, name):
    _, *blocks = figures.page(f"terms/{name}-demo.html").select(".demo-block")
    assert [len(block.select("img")) for block in blocks] == FIGURES[name][2]
    assert "Warning" not in figures.printed(name) and "<" not in figures.printed(name)


@pytest.mark.slow
def test_the_notebooks_show_those_figures_too(figures):
    figures.cli("verify")


@pytest.mark.slow
def test_an_animation_plays_and_leaves_the_demo_as_it_was(figures):
    assert Image.open(figures.site / "terms/animated-shown/1.gif").n_frames == 5
    assert figures.printed("animated") == "[]\n"


def test_a_figure_that_only_a_pdf_can_hold_is_a_link(book):
    source = """
        class VectorsOnly(plt.Line2D):
            def draw(self, renderer):
                assert "Agg" not in type(renderer).__name__
        plt.gca().add_line(VectorsOnly([], []))
        plt.savefig("a.pdf")
        plt.close()
    """
    [block] = book.result(PYPLOT + dedent(source)).blocks
    assert not block.outputs and list(block.files) == ["a.pdf"]


def test_a_label_beside_a_figure_is_not_cropped(book):
    result = book.result(PYPLOT + "plt.figure(figsize=(2, 2)).text(1.5, 0.5, 'far')")
    assert Image.open(io.BytesIO(result.blocks[0].outputs[0].data["image/png"])).width > 300


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("tour"), site_url=None)
    pasted = {"my dot.png": {"image/png": base64.b64encode(png()).decode()}}
    forms = "class Card:\n    def _repr_{}_(self): return {!r}\nCard()".format
    cells = [
        markdown(
            "# A $x^2$ tour\n$\\newcommand{\\R}{\\mathbb{R}}$ "
            "See [next](next.ipynb#My-part), [gone](gone.ipynb)."
        ),
        markdown("$ x \\in \\R $ and $\\nonsense$ <b onclick='a()'>b</b><script>a()</script>"),
        markdown(
            "![one](attachment:my%20dot.png) <img src='dot.png'> ![far](https://example.org/a.png)",
            attachments=pasted,
        ),
        "print('before')\ndisplay(1 + 1)\nprint('after')\n6 * 7",
        "'quiet';  # nothing",
        {"source": "int('seven')", "metadata": {"tags": ["raises-exception"]}},
        forms(
            "html", "<table><tr><td style='position: fixed'>cell</td></tr></table><iframe src='x'></iframe>"
        ),
        forms("latex", "$y^2$"),
        forms("png", png()),
        "print('a   b\\n1   2')",
    ]
    book.put("demos/tour.ipynb", notebook(*cells))
    book.put("demos/dot.png", png())
    book.entry("tour", demos=[{"script": "tour.ipynb", "inputs": "dot.png"}])
    book.put("demos/next.ipynb", notebook("a = 1", markdown("# Next\n## My part")))
    book.entry("next")
    book.said = book.cli("build")
    book.blocks = book.page("terms/tour-demo.html").select(".demo-block")
    return book


@pytest.mark.slow
def test_markdown_has_its_links_pictures_and_formulas(tour):
    links, formulas, pictures = tour.blocks[:3]
    assert tour.page("terms/tour-demo.html").select("h1 math")
    assert [link["href"] for link in links.select("a[href]")] == ["../terms/next-demo.html#note-My-part"]
    assert tour.page("terms/next-demo.html").select("#note-My-part")
    assert "ℝ" in formulas.math.text and formulas.code.text == "$\\nonsense$" and "a()" not in str(formulas)
    assert [(tour.site / "terms" / img["src"]).read_bytes() for img in pictures.select("img")] == [png()] * 2


@pytest.mark.slow
def test_what_stays_text_gets_a_warning(tour):
    assert re.findall(r"tour.ipynb:(cell \d:\d): warning: \w+ (\w+)", tour.said) == [
        ("cell 1:2", "link"),
        ("cell 2:1", "page"),
        ("cell 2:1", "formula"),
        ("cell 3:1", "picture"),
        ("cell 7:1", "output"),
    ]


@pytest.mark.slow
def test_a_block_shows_its_outputs_in_order(tour):
    texts = [[text_of(each) for each in block.select(".demo-output")] for block in tour.blocks[3:6]]
    assert texts[:2] == [["before", "2", "after", "42"], []] and texts[2][0].startswith("ValueError: invalid")
    table, formula, picture, columns = (block.select_one(".demo-results") for block in tour.blocks[6:])
    assert table.td.text == "cell" and "fixed" not in str(table) and not table.iframe
    assert formula.math and picture.img and columns.select("pre.demo-scroll")


@pytest.mark.slow
def test_a_notebooks_downloads_hold(tour):
    published = json.loads((tour.site / "terms/tour.ipynb").read_text())
    nbformat.validate(published)
    assert any("3-my dot.png" in cell.get("attachments", ()) for cell in published["cells"])
    assert "2\nafter\nValueError" in succeed("python", "terms/tour.py", cwd=tour.site)
    tour.cli("verify", "tour")


def test_an_attribute_cannot_open_a_tag():
    html = sanitize_html(
        '<b title="<table <img src=x onerror=a()>">x</b><a href="javascript:a()">y</a>', str, str
    )
    assert [(tag.name, list(tag.attrs)) for tag in BeautifulSoup(html, "html.parser")()] == [
        ("b", ["title"]),
        ("span", []),
    ]


def test_a_display_can_be_replaced_or_cleared(book):
    source = """
        from IPython.display import clear_output
        display("old", display_id=True).update("new")
        # %%
        for step in range(3):
            display(step)
            clear_output(wait=True)
    """
    blocks = book.result(source, style="notebook").blocks
    assert [[output.data["text/plain"] for output in block.outputs] for block in blocks] == [["'new'"], ["2"]]


def test_a_failure_names_its_cell(book):
    book.put("demos/a.ipynb", notebook("%matplotlib inline\ndef f():\n    1 / 0", "f()"))
    book.put("demos/b.ipynb", notebook("'[FAIL] shown, not printed'"))
    book.entry("a"), book.entry("b")
    said = book.cli("build", status=1)
    assert "a.ipynb:cell 1:3: " in said and 'File "a.ipynb", cell 2, line 1' in said
    assert "b.ipynb:cell 1:1: in block 'block-1', a check failed" in said


@pytest.mark.slow
def test_verify_notices_a_lost_figure_and_an_unseeded_value(book):
    book.demo("a", PYPLOT + "import random\nplt.plot([1])\nrandom.random()", style="notebook")
    book.cli("build")
    published = book.site / "terms/a.ipynb"
    published.write_text(published.read_text().replace("plt.plot([1])", "pass"))
    said = book.cli("verify", status=1)
    assert "shows 0 figures, and the page 1" in said and "does not display 0." in said


def test_restructured_text(book):
    book.demo(
        "a",
        '''
        r"""
        Title
        =====
        See :class:`~a.b.C`, :ref:`the guide <guide>`, `a site`_, `unknown`_ and [1]_.

        .. tags:: hidden
        .. seealso:: First
           line.
        .. raw:: html
           :file: private.txt
        .. include:: private.txt
        .. math::
           :label: e

           a &= 1 \\\\ b &= 2
        """
        # %%
        # Part
        # ----
        # === ===
        # a   b
        # === ===
        #
        # .. _a site: https://example.org/
        # .. [1] A book.
    ''',
    )
    book.put("private.txt", "hidden")
    book.cli("build")
    intro, note = book.page("terms/a-demo.html").select(".demo-note")
    assert text_of(intro).startswith("See C, the guide, a site, unknown and [1]. See also First line.")
    assert (
        intro.code.text == "C" and intro.a["href"] == "https://example.org/" and len(intro.select("mtr")) == 2
    )
    assert note.h2.text == "Part" and note.td and note.select(intro.select("a")[1]["href"])
    assert "hidden" not in intro.text and "Title" not in intro.text


@pytest.mark.slow
def test_plain_demos_load_no_library_for_other_formats(book):
    book.demo("a", '"""\nPlain words (two), over\ntwo lines.\n"""\n# %% With k=3\nprint(1)')
    imports = book.program("build", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert not re.search(r"\| +(docutils|IPython|jupytext|nbformat)\b", imports) and "markdown_it" in imports
    assert (
        text_of(book.page("terms/a-demo.html").select_one(".demo-intro"))
        == "Plain words (two), over two lines."
    )


def test_a_tag_is_no_heading(book):
    book.demo("a", "# [B-fit_line]\na = 1\n# [B-2] The words\nb = 1\n# [P3]\nc = 1")
    book.cli("build")
    assert [text_of(h2) for h2 in book.page("terms/a-demo.html").select("h2")] == ["Fit line", "The words"]


@pytest.mark.slow
def test_a_plotly_figure_is_drawn_in_a_sandbox(book, browser):
    source = "import plotly.graph_objects as go\ngo.Figure(go.Bar(x=['</script>'], y=[1]))"
    source += ".update_layout(width=2000, height=700)"
    book.demo("a", source, style="notebook", packages=["plotly"])
    book.cli("build")
    with serving(book.site) as url, browser.new_page() as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{url}terms/a-demo.html")
        page.frame_locator('iframe[sandbox="allow-scripts"]').locator(".bars .point").wait_for()
        drawn = page.frame_locator("iframe").locator(".main-svg").first.bounding_box()
        assert drawn == pytest.approx(page.locator("iframe").bounding_box(), abs=1) and drawn["height"] == 700
    assert all(each.startswith(url) for each in asked)


@pytest.mark.slow
def test_code_is_not_cut_off_on_a_laptop(book, browser):
    book.demo("a", f"print({'1 + ' * 26}1)\nprint({'2 + ' * 60}2)")
    book.cli("build")
    with serving(book.site) as url, browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.goto(f"{url}terms/a-demo.html")
        assert page.locator(".demo-code pre").evaluate("pre => pre.scrollWidth <= pre.clientWidth")


@pytest.mark.slow
@pytest.mark.parametrize("is_online", [True, False])
def test_a_local_package_and_a_quoted_header_survive_the_download(book, tmp_path, is_online):
    book.put("lib/pyproject.toml", "[project]\nname = 'ours'\nversion = '1+cpu'")
    book.put("lib/ours.py", "WORD = 'old'")
    book.put("demos/data/n.txt", "42")
    source = '''
        """Write:
        # /// script
        # ///
        """
        # /// script
        # tool.uv.sources.ours = {path = "../lib", editable = true}
        # dependencies = ["ours"]
        # ///
        import ours
        print(ours.WORD, open("data/n.txt").read(), __doc__.count("# /// script\\n"))
    '''
    book.demo("a", source, inputs="data")
    (folder := tmp_path / "reader").mkdir()
    with serving(book.site) as url:
        book.configure(site_url=url if is_online else None)
        book.cli("build")
        book.put("lib/ours.py", "WORD = 'new'")
        book.cli("build")
        if not is_online:
            assert book.page("terms/a-demo.html").select('a[href$="a.zip"]')
            zipfile.ZipFile(book.site / "terms/a.zip").extractall(folder)
        script = f"{url}terms/a.py" if is_online else "a.py"
        assert succeed("uv", "run", "-q", script, cwd=folder) == book.printed("a") == "new 42 1\n"

        cells = json.loads((book.site / "terms/a.ipynb").read_text())["cells"]
        code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        succeed("uv", "venv", "-q", "--python", sys.executable, tmp_path / "bare")
        assert succeed(tmp_path / "bare/bin/python", "-c", code, cwd=folder) == "new 42 1\n"


def test_a_missing_package_is_told_both_ways_to_get_it(book):
    book.demo("a", "import numpy, sklearn")
    said = book.cli("check", status=1)
    assert '#     "scikit-learn",' in said and "packages: [scikit-learn]" in said


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        (
            "\rout 0\n\rin 0\x1b[A\n\rin 1\x1b[A\n\r    \x1b[A\rout 1\n\r    \x1b[A\rout 2\ndone\n",
            "out 2\ndone\n",
        ),
        ("[ok] kept\rover\n[FAIL] too\x1b[A\x1b[B", "[ok] kept\nover\n[FAIL] too"),
        ("1/3\b\b\b2/3\r\n\x1b[1mend\x1b[0m", "2/3\nend"),
    ],
)
def test_progress_bars_leave_their_last_state(printed, shown):
    assert on_screen(printed) == shown


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("city,rain\nEspoo,1.5", ["city", "rain"]),
        (",rain\n0,1.5", ["", "rain"]),
        ("Espoo,1.5\nGraz,2", []),
        ("Espoo,Finland\nGraz,Austria", []),
        ("2020-01-01,dry\n2020-01-02,wet", []),
        ("Espoo,NA\nGraz,2", []),
    ],
)
def test_a_csv_file_is_given_no_header_that_it_lacks(text, header):
    assert Artifact("a.csv", "a.csv", text.encode()).table.header == header


def test_run_prints_displayed_markdown_as_it_was_written(book):
    source = "# In[1]:\n\nclass Sum:\n    def _repr_latex_(self): return '$a + b$'\nSum()\n"
    book.put("demos/a.py", source)
    book.entry("a")
    assert "   $a + b$\n" in book.cli("run", "a")
