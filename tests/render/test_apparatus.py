"""Items, tables, numbered figures, citations inside a sentence and theorems, in every form of an entry."""

import json
import zipfile

import pytest
from support import Book, text_of

from site_gen.publish.mkdocs.config import settings_in
from site_gen.read.dictionary import read_dictionary

DEMO = """
    import collections
    import matplotlib.pyplot as plt
    import numpy as np
    # %% Fit
    w = np.array([[0.5, 1.25], [2.0, -3.0]])
    scores = {"test: a": [0.931, 0.8]}
    result = collections.namedtuple("Result", "pvalue")(0.0123)
    z = np.complex128(-2 + 2j)
    # %% Write
    open("scores.csv", "w").write("method,score\\n<b>a|b</b>,0.93\\n" + "knn,1\\n" * 60)
    plt.plot([1, 2])
    plt.savefig("fit.png")
"""
PROSE = """
As @Ash and @Three show in @fig-line, @tbl-scores and @tbl-typed, ask @nobody or me@Ash.org.

It is {{ fit.w[1, 1] }}, {{ fit.scores["test: a"][0]:.1% }}, {{ fit.result.pvalue:.3f }}
and $2 {{ fit.z:.0f }}$.

![A line](fit-files/fit.png){#fig-line}

| a | b |
|---|---|
| 1 | 2 |
: Typed *cells* {#tbl-typed}

> [!THEOREM]
> It holds.
>
> ![The scores of [[plain]]](fit-files/scores.csv){#tbl-scores}
"""
SENTENCE = "As Ash [1] and Berg et al. [2] show in Figure 1, Table 2 and Table 1, ask @nobody or me@Ash.org."


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("apparatus"), options={"pdf": True})
    book.demo("fit", DEMO)
    book.entry("fit", PROSE)
    book.entry("plain", demos=["fit.py"])
    book.put("translations/es/fit.yaml", json.dumps({"name": "ajuste", "description": PROSE}))
    works = "@book{Ash, author={Robert Ash}, title={P}} @book{Three, author={E. Berg and others}, title={Q}}"
    book.put("entries/references.bib", works)
    book.cli("build")
    return book


@pytest.mark.slow
def test_the_page_numbers_what_has_a_label(built):
    page = built.page("terms/fit.html")
    prose = page.select_one(".entry-description")
    assert text_of(prose.p) == SENTENCE
    captions = ["Figure 1: A line", "Table 1: Typed cells", "Table 2: The scores of plain term"]
    assert list(map(text_of, prose.select("figcaption"))) == captions
    assert all(page.find(id=link["href"][1:]) for link in prose.p.select("a"))
    assert text_of(prose.select_one(".theorem .admonition-title")) == "Theorem"
    assert "Figura 1, Tabla 2" in text_of(built.page("es/terms/fit.html"))


def test_a_titled_theorem_names_its_kind_and_a_near_citation_gets_a_warning(book):
    book.put("entries/references.bib", "@book{Bishop2006, author={C. Bishop}, title={P}}")
    book.entry("a", "Ask @nobody, or @Bishop2007.\n\n> [!THEOREM] Lines\n> So.\n\n> [!TIP] Look\n> Here.")
    said = book.cli("build")
    assert "@Bishop2007 shows as typed; did you mean 'Bishop2006'?" in said and "nobody" not in said
    assert list(map(text_of, book.page("terms/a.html").select(".admonition-title"))) == [
        "Theorem: Lines",
        "Look",
    ]


def test_a_csv_file_is_a_table_of_fifty_rows_with_a_link(built):
    table = built.page("terms/fit.html").select_one(".theorem .entry-table")
    assert list(map(text_of, table.select("th, td")))[:4] == ["method", "score", "<b>a|b</b>", "0.93"]
    assert len(table.select("tr")) == 51 and "first rows" in text_of(table)
    assert table.select_one("a[download]")["href"] == "../terms/fit-files/scores.csv"


def test_items_lead_to_the_block_that_computed_them(built):
    prose = built.page("terms/fit.html").select_one(".entry-description")
    assert list(map(text_of, prose.select(".value"))) == ["-3.0", "93.1%", "0.012", "(−2+2j)"]
    block = built.page("terms/fit-demo.html").select_one("[data-block=Fit]")
    assert all(block.find(id=link["href"].partition("#")[2]) for link in prose.select("a.value"))


def test_markdown_json_and_latex_have_it_all(built):
    markdown = (built.site / "terms/fit.md").read_text()
    assert "[Figure 1](#fig-line)" in markdown and "> | \\<b\\>a\\|b\\</b\\> | 0.93 |" in markdown
    assert "(Table 2) {#tbl-scores}" in markdown and "93.1%" in markdown
    assert "0.93" in (built.site / "terms.json").read_text()
    latex = (built.site / "terms/fit.tex").read_text()
    for words in ("Ash [", "{Figure 1}", "Figure 1: A line", "Table 1: Typed", "knn & 1", "93.1"):
        assert words in latex


def test_paper_has_the_figure_that_a_page_takes_from_its_demo(built):
    assert b"/Subtype/Image" in (built.site / "terms/plain.pdf").read_bytes().replace(b" ", b"")
    assert "picture-1.png" in zipfile.ZipFile(built.site / "terms/plain.tex.zip").namelist()


@pytest.mark.slow
def test_verify_compares_items(built):
    assert "1 demo verified" in built.cli("verify")


@pytest.mark.parametrize(
    ("prose", "message"),
    [
        ("![A](fit-files/a.png){#fig-bowl}\n\nSee @fig-bowel.", "did you mean 'fig-bowl'"),
        ("Words {#fig-a}", "has to follow a picture"),
        ("![A](fit-files/a.png){#tbl-a}", "a label for a table"),
        ("![A](fit-files/a.png){#fig-a width=50%}", "take only a label"),
        ("![A](fit-files/a.png){#fig-a}\n\n![B](fit-files/b.png){#fig-a}", "another figure or table"),
        ("See ![A](fit-files/a.csv).", "a paragraph of its own"),
        ("{{ fit.w.sum() }}", "compute it in the demo"),
        ("{{ fit.w[n] }}", "compute it in the demo"),
    ],
)
def test_a_mistake_is_named(book, prose, message):
    book.demo("fit", "w = 1")
    book.entry("fit", prose)
    assert message in "\n".join(book.problems())


def test_an_unknown_box_gets_a_warning(book):
    book.entry("a", "> [!EXERCIZE]\n> Try.")
    assert "did you mean 'EXERCISE'" in book.cli("check")


def test_an_item_is_not_made_up_or_read_too_early(book):
    source = """
        import collections, functools
        counts = collections.defaultdict(int)
        class Model:
            size = 1
            double = functools.cached_property(lambda self: 2 * self.size)
        model = Model()
        # %% Later
        model.size = 4
        print(model.double)
    """
    book.demo("fit", source)
    book.entry("fit", "{{ fit.model.double }}")
    book.cli("build")
    assert book.printed("fit") == "8\n"
    book.entry("fit", "{{ fit.counts['a'] }}")
    assert "has no value counts['a']" in book.cli("build", status=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "call"),
    [
        ("import numpy as np", "np.testing.assert_allclose"),
        ("import numpy.testing", "numpy.testing.assert_equal"),
        ("from numpy.testing import assert_allclose as close", "close"),
    ],
)
def test_an_assertion_of_numpy_is_a_check(book, start, call):
    book.demo("fit", f"{start}\nmean = (1 + 3) / 2\n{call}(mean, 2)  # the mean is two")
    book.entry("fit", '[It is two]{check="mean is two"}.')
    book.cli("build")
    assert f"{call}(mean, 2)" in text_of(book.page("terms/fit.html").select_one(".previews"))


def test_shared_packages_count_only_for_a_script_without_a_header(book):
    book.configure({"packages": ["six"]})
    book.demo("plain", "print(1)", packages=["idna"])
    book.demo("own", "# /// script\n# dependencies = []\n# ///\nprint(1)")
    demos = read_dictionary(book.root, settings_in(book.root).demos)[0].demos
    assert demos["plain"].script.header.dependencies == ("idna", "matplotlib", "numpy", "six")
    assert demos["own"].script.header.dependencies == ()
