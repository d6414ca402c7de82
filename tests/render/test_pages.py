"""What the built pages and feeds say."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from sample import HOSTILE, write_sample
from support import SITE_URL, contents, succeed, text_of


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample"))


def links(element):
    return {text_of(a): a["href"].removeprefix("../") for a in element.select("a")}


def test_links_show_a_name_or_what_was_typed(sample):
    prose = sample.page("terms/fit.html").select_one(".entry-description")
    wanted = {"gradient descent": "terms/gd.html", "Steepest Descent": "terms/gd.html"}
    assert links(prose).items() >= (wanted | {"seeding": "terms/kmeans%2B%2B.html"}).items()
    assert text_of(prose.code) == "[[gd]]"


def test_an_entry_lists_its_neighbours(sample):
    assert text_of(sample.page("terms/gd.html").select_one(".related")) == "Used by fitting"
    related = sample.page("terms/fit.html").select(".related dd")
    assert [list(links(each)) for each in related] == [[HOSTILE], ["gradient descent", "k-means++"]]


def test_values_and_claims_come_from_the_run(sample):
    page = sample.page("terms/fit.html")
    assert "right for 85.8%, within ϵ=1.5×10−5, says <i>50%</i>." in text_of(page.article)
    address, anchor = page.select_one(".claim a")["href"].removeprefix("../").split("#")
    assert "beats the majority rule" in sample.page(address).find(id=anchor).get_text()


def test_a_value_links_to_its_number_and_a_page_says_what_was_checked(book):
    book.demo("fit", "# %% Load\nn = slope = 3\n# %% Fit\nslope = n / 2\n# %% Report\nprint('[ok] fits')")
    book.entry("fit", claims=[{"text": "It fits {{ fit.n }}.", "check": "fits"}])
    book.entry("b", "[[fit|*{{ fit.n }}*]], [{{ fit.n }}](fit.html) and {{ fit.slope:.2f }}.")
    book.cli("build")
    plain, checked = book.page("terms/b.html"), book.page("terms/fit.html")
    assert [value.name for value in plain.select(".entry-description .value")] == ["span", "span", "a"]
    assert links(plain)["1.50"] == "terms/fit-demo.html#value-slope"
    assert links(checked)["3"] == "terms/fit-demo.html#value-n"
    assert text_of(plain.select_one(".entry-checked")) == "No statement of this entry has a check."
    assert "The rest of the text has no check" in text_of(checked.select_one(".entry-checked"))


def test_citations_are_numbered_by_first_use(sample):
    page = sample.page("terms/fit.html")
    assert [text_of(citation) for citation in page.select(".citation")] == ["[1, Sec. 4.1; 2]", "[1]"]
    references = page.select_one(".references")
    assert text_of(references) == "K. Müller and A. Li: Pattern Recognition. 2006. Another."
    assert not references.a
    assert f"url = {{{SITE_URL}terms/fit.html}}" in page.select_one(".entry-bibtex").get_text()


def test_a_figure_has_its_caption_and_the_demo_its_picture(sample):
    page = sample.page("terms/fit.html")
    assert page.figure.img["alt"] == "The line y = x, after gradient descent."
    assert page.figcaption.math and page.figcaption.a
    assert page.select_one("a[href$='fit-demo.html'] img")["src"].endswith("fit-files/fit.png")


def test_no_tex_shows_in_a_title_or_a_preview(sample):
    assert sample.page("terms/kmeans++.html").title.get_text() == "k-means++ - Tests"
    previews = sample.page("terms/fit.html").select_one(".previews")
    assert text_of(previews.find(id="about-gd")) == "gradient descent Walks down ∇f."
    assert text_of(previews.find(id="about-kmeans++")).endswith("Seeds k centres, e.g. far apart.")


def test_text_stays_text_on_every_page(sample):
    page = sample.page("terms/hostile.html")
    assert text_of(page.h1) == page.select_one("meta[name=description]")["content"] == HOSTILE
    assert json.loads(page.select_one("script[type='application/ld+json']").string)[0]["name"] == HOSTILE
    assert not [
        path
        for path, content in contents(sample.site).items()
        if path.endswith(".html") and b"<script>alert" in content
    ]


def test_the_demo_page(sample):
    page = sample.page("terms/fit-demo.html")
    setup, fit, note, plot = page.select("section.demo-block")
    assert text_of(page.select_one(".demo-intro")) == "Fits a*b*c with <b>tags</b>."
    assert "1 of 1 check passed" in text_of(page.article) and fit.select_one(".check .passed")
    assert note.em and note.math and plot.img["alt"].endswith("Plot") and not setup.select(".demo-output")
    assert [text_of(row) for row in fit.select("tr")] == ["<i>x</i>y"] + ["12"] * 5
    numbers = "".join(f"{n}\n" for n in range(1000, 1200))
    assert (
        sample.printed("fit").endswith(f"**bold** $x$\n```\n\ta\n{numbers}")
        and "1100" in fit.details.get_text()
    )
    assert (sample.site / "terms/fit-files/.hidden #1?.txt").read_text() == "kept"
    colab = "https://colab.research.google.com/github/acme/ml/blob/gh-pages/terms/fit.ipynb"
    assert links(page)["Open in Colab"] == colab


def test_indexes_and_paths(sample):
    assert "steepest descent see gradient descent" in text_of(sample.page("browse/a-z.html").article)
    assert [text_of(h2) for h2 in sample.page("browse/topics.html").select("h2")].count("Methods") == 1
    stop = sample.page("terms/fit.html").select_one(".stop")
    assert [a["href"] for a in stop.select("[rel]")] == ["../terms/gd.html", "../terms/kmeans%2B%2B.html"]
    home = sample.page("index.html")
    assert [text_of(h1) for h1 in home.select("h1")] == ["Welcome"] and home.select_one(".home .claim")


def test_files_for_programs(sample):
    feed = json.loads((sample.site / "terms.json").read_text())
    terms = {term["key"]: term for term in feed["terms"]}
    assert terms["gd"] == {
        "key": "gd",
        "name": "gradient descent",
        "url": f"{SITE_URL}terms/gd.html",
        "abstract": "Walks down ∇f.",
        "description": "Takes steps.",
        "synonyms": ["steepest descent"],
        "see_also": [],
        "markdown": f"{SITE_URL}terms/gd.md",
        "demo": None,
        "notebook": None,
        "demos": [],
        "pdf": None,
    }
    assert [term["key"] for term in feed["paths"][0]["terms"]] == ["gd", "fit", "kmeans++"]
    markdown = (sample.site / "terms/fit.md").read_text()
    assert "by [gradient descent](../terms/gd.md)" in markdown and "not `[[gd]]`" in markdown
    assert "85.8%" in markdown and "{{ fit" not in markdown
    listed = {element.text for element in ElementTree.parse(sample.site / "sitemap.xml").iter()}
    for term in terms.values():
        assert term["url"] in listed and term["markdown"] in (sample.site / "llms.txt").read_text()


@pytest.mark.slow
def test_plain_mkdocs_gives_the_same_site(sample, tmp_path):
    copy = shutil.copytree(sample.root, tmp_path / "copy", ignore=shutil.ignore_patterns("site"))
    succeed("mkdocs", "build", "--strict", cwd=copy)
    assert contents(copy / "site") == contents(sample.site)


def test_without_addresses_a_page_offers_downloads(book):
    book.configure(site_url=None, use_directory_urls=True)
    book.put("demos/n.csv", "1")
    book.demo("index", "print(open('n.csv').read())", inputs="n.csv")
    book.cli("build")
    found = links(book.page("terms/index-demo.html").article)
    assert found["n.csv"] == "terms/index-files/n.csv" and (book.site / "terms/index.html").is_file()
    assert found["Upload to Colab"] == "https://colab.research.google.com/"

    succeed("git", "init", cwd=book.root)
    succeed("git", "remote", "add", "origin", "git@github.com:acme/ml.js.git", cwd=book.root)
    book.cli("build")
    assert "/github/acme/ml.js/blob/" in links(book.page("terms/index-demo.html"))["Open in Colab"]


def test_a_dictionary_overrides_templates_and_adds_css(book):
    book.entry("a")
    book.put("docs/own.css", "")
    book.configure(extra_css=["own.css"])
    override = '{% extends "site-gen/entry.html" %}\n{% block tools %}Ours: {{ term.key }}{% endblock %}'
    book.put("templates/entry.html", override)
    book.put("templates/partials/site-footer.html", "<footer>Our foot</footer>")
    book.cli("build")
    page = book.page("terms/a.html")
    assert "Words. Ours: a" in text_of(page.article) and text_of(page.footer) == "Our foot"
    assert page.select("link[rel=stylesheet]")[-1]["href"] == "../own.css"

    book.put("templates/entry.html", override.replace("term.key", "trem.key"))
    assert "templates/entry.html:2: UndefinedError: 'trem'" in book.cli("build", status=1)
    (book.root / "templates/entry.html").unlink()
    book.put("templates/partials/site-footer.html", "<p>\n{% if %}")
    assert "templates/partials/site-footer.html:2: " in book.cli("build", status=1)


def test_a_copied_template_that_lacks_a_name_is_named_in_the_error(book):
    book.demo("a", "print(1)")
    book.put("templates/demo.html", "<p>\n{{ showcase.written.name }}")
    assert "templates/demo.html:2: UndefinedError" in book.cli("build", status=1)
    (book.root / "templates/demo.html").unlink()
    book.put("templates/parts/controls.html", "")
    assert "templates/parts/controls.html:1: UndefinedError" in book.cli("build", status=1)


def test_a_template_escapes_text_even_if_the_frame_used_it_first(book):
    book.entry("a", name="<i>x</i>")
    book.put("templates/note.html", "{{ term.name.plain if term is defined }}")
    book.put("templates/partials/site-footer.html", '{% include "note.html" %}')
    book.cli("build")
    book.put("templates/entry.html", '{% include "note.html" %}')
    book.cli("build")
    assert text_of(book.page("terms/a.html").article) == "<i>x</i>"


def test_a_progress_line_shows_as_it_ended_and_a_block_after_the_exit_says_so(book):
    source = "for n in range(99):\n    print(f'\\r{n}%', end='')\nopen('a.csv', 'w').write('x;y\\n1,5;2')"
    book.demo("a", f"{source}\nraise SystemExit\n# %% Late\nprint(1)")
    book.cli("build")
    page = book.page("terms/a-demo.html")
    assert book.printed("a") == "98%" and "Not run" in text_of(page.select_one("[data-block=Late]"))
    assert [text_of(cell) for cell in page.select("td")] == ["1,5", "2"]


@pytest.mark.slow
def test_a_page_does_not_grow_with_the_dictionary(book):
    book.entry("hub")
    for number in range(600):
        book.entry(f"t{number}", "[[hub]]", topic="All")
    book.cli("build")
    assert max(file.stat().st_size for file in book.site.glob("terms/*.html")) < 20_000
    assert len(book.page("used-by/hub.html").select("article li")) == 600
