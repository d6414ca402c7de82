"""Drafts, former keys, dates, links between files, and hand-written pages."""

import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support import Book, contents, succeed, text_of


def terms(book):
    return {term["key"]: term for term in json.loads((book.site / "terms.json").read_text())["terms"]}


def test_a_draft_is_nowhere_and_links_to_it_are_words(book):
    book.put("demos/secret.py", "raise SystemExit('embargoed')")
    book.put("entries/figures/embargoed.svg", "<svg/>")
    book.entry("secret", "[[unwritten]] ![a](figures/embargoed.svg)", name="embargoed", draft=True)
    book.entry(
        "open", "Unlike [[secret|one]] and [two](secret.html#top).", see_also="secret", former_keys="old"
    )
    book.put("entries/paths/p.yaml", "title: P\nterms: [open, secret]")
    assert "1 draft" in book.cli("build")
    assert not [
        path for path, data in contents(book.site).items() if b"embargoed" in data or "secret" in path
    ]
    prose = book.page("terms/open.html").select_one(".entry-description")
    assert text_of(prose) == "Unlike one and two." and not prose.a
    assert book.page("terms/old.html").select_one("[http-equiv]")["content"] == "0; url=../terms/open.html"
    assert "'unwritten'" in book.cli("check", status=1)
    book.entry("old")
    assert "both want the address terms/old.html" in book.cli("build", status=1)


def test_dates_come_from_the_whole_history_alone(book, tmp_path):
    book.entry("older")
    book.cli("build")
    assert not book.page("terms/older.html").time and not (book.site / "feed.xml").exists()
    book.commit("2025-03-04T12:00:00Z")
    book.entry("newer", name="a < b")
    book.commit("2026-05-06T12:00:00Z")
    book.cli("build")
    assert text_of(book.page("terms/older.html").time) == "Last changed on March 4, 2025"
    feed = ElementTree.parse(book.site / "feed.xml").findall("{*}entry")
    assert [(item.findtext("{*}title"), item.findtext("{*}updated")[:10]) for item in feed] == [
        ("a < b", "2026-05-06"),
        ("older term", "2025-03-04"),
    ]
    assert "older.html</loc><lastmod>2025-03-04<" in (book.site / "sitemap.xml").read_text()
    succeed("git", "clone", "--depth=1", book.root.as_uri(), tmp_path / "shallow")
    assert "warning: this clone is shallow" in Book(tmp_path / "shallow").cli("build")
    assert "lastmod" not in (tmp_path / "shallow/site/sitemap.xml").read_text()


def test_prose_shows_a_demos_picture_and_links_only_to_files_that_it_wrote(book):
    book.demo("fit", "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.savefig('line.png')")
    book.entry("a", "![The line](fit-files/line.png)\n\n[file](fit-files/line.png)")
    book.cli("build")
    assert book.page("terms/a.html").select_one(".entry-figure img")["src"] == "../terms/fit-files/line.png"
    book.entry("a", "![The line](fit-files/lnie.png) [file](fit-files/none.csv)")
    said = book.cli("build", status=1)
    assert "did you mean 'fit-files/line.png'" in said and "fit-files/none.csv leads nowhere" in said


def test_a_link_in_a_learning_path_starts_from_its_own_page(book):
    book.entry("gd")
    book.put(
        "entries/paths/p.yaml",
        "title: P\nterms: gd\nintroduction: '[a](gd.html) [b](../terms/gd.html) [c](p.html)'",
    )
    said = book.cli("check", status=1)
    assert "did you mean '../terms/gd.html'" in said and said.endswith("1 problem\n")


@pytest.mark.parametrize("use_directory_urls", [True, False])
def test_hand_written_pages_have_math_and_links_both_ways(book, use_directory_urls):
    book.configure(use_directory_urls=use_directory_urls)
    book.entry("gd", "See [the guide](../deep/guide.html#top).", name="gradient descent")
    page = "# G\n\n[[gd]] has $x_1 * y_2 * z$, `$a$ [[gd]]`, "
    page += "<b title='$b$'>$5 or $6</b> \\[1\\].\n\n[[lost]] $\\nope$"
    book.put("docs/deep/guide.md", page)
    said = book.cli("build")
    assert "guide.md:5: warning: [[lost]] stays text" in said and "$\\nope$ stays text" in said
    address = "deep/guide/index.html" if use_directory_urls else "deep/guide.html"
    article = book.page(address).article
    assert len(article.select("p > math")) == 1 and article.b["title"] == "$b$"
    assert "$a$ [[gd]], $5 or $6 [1]. [[lost]] $\\nope$" in text_of(article)
    assert (
        (book.site / address).parent / article.select_one("a.term")["href"]
    ).resolve() == book.site / "terms/gd.html"
    back = book.page("terms/gd.html").select_one(".entry-description a")["href"]
    assert back == f"../{address.removesuffix('index.html')}#top"


def test_names_and_values_stay_text_in_markdown(book):
    name = "1. interval (0, 1] of *x* & <b>"
    book.demo("v", "word = '*a* [b]'")
    book.entry("a", "[[b]] {{ v.word }}")
    book.entry("b", name=name, synonyms="_c_")
    book.cli("build")
    for path, words in [
        ("llms.txt", name),
        ("terms/a.md", f"{name} *a* [b]"),
        ("terms/b.md", f"{name} Also: _c_"),
    ]:
        book.put("site/shown.html", MarkdownIt().render((book.site / path).read_text()))
        assert words in text_of(book.page("shown.html"))


def test_a_summary_stands_alone_and_citations_leave_no_debris(book):
    book.put("entries/figures/icon.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    book.put("entries/references.bib", "@book{A, title={T}}\n@book{B, title={U}}")
    cases = {
        "scene": (
            "Consider a set $C$. Let it be open. The scene term is its rim. More.",
            "The scene term is its rim.",
        ),
        "iconic": ("![](figures/icon.svg) The iconic term is small.\n\nMore.", "The iconic term is small."),
        "taken": ("Take a body. The taken term is its mass.", "The taken term is its mass."),
        "given": ("Given $x$, the given term doubles it. More.", "Given x, the given term doubles it."),
        "rim": ("See [[scene]].", "The scene term is its rim."),
        "late": ("Many things vary. A late term is a slow one.", "A late term is a slow one."),
        "whole": ("It is all. A part term is less.", "It is all."),
        "part": ("See [[whole]].", "A part term is less."),
        "cited": (
            "It holds [@A], [@B], and (see, e.g., [@A]) so on, see [@A] and [@B]. More.",
            "It holds, and so on.",
        ),
    }
    for key, (description, _) in cases.items():
        book.entry(key, description)
    book.cli("build")
    assert {key: term["abstract"] for key, term in terms(book).items()} == {
        key: case[1] for key, case in cases.items()
    }


@pytest.mark.parametrize(
    ("text", "cells"),
    [("note;s,n\na; b,1\nc,2\n", ["a; b", "1", "c", "2"]), ("1,5;2,5\n3;4\n", ["1,5", "2,5", "3", "4"])],
)
def test_a_csv_preview_finds_the_delimiter(book, text, cells):
    book.demo("a", f"open('a.csv', 'w').write({text!r})")
    book.cli("build")
    assert [text_of(cell) for cell in book.page("terms/a-demo.html").select("td")] == cells
