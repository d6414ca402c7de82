"""The A–Z index, the topics, and the way along a learning path."""

import pytest
from playwright.sync_api import expect
from support import Book, serving, text_of


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("indexes") / "book")
    book.entry("loss", name="0/1 loss", synonyms=["$0/1$ loss", "zero-one loss", "Zero one loss"], topic="C")
    book.entry("mlp", name="multilayer net (MLP)", synonyms=["multi-layer net", "MLP"], topic="C#")
    book.entry("ore", name="Øre", topic="c")
    book.entry("sigma", name="$\\sigma$-field", topic="Théorie")
    book.entry("chi", name="$\\chi^2$ test", sort="chi-squared test")
    book.entry("cpp", name="C++", synonyms="C")
    book.put("translations/es/ore.yaml", "name: ñu\ndescription: Algo.")
    book.put("translations/es/mlp.yaml", "name: nube\ndescription: Algo.")
    book.put("entries/paths/one.yaml", "title: One\nterms: [loss, mlp, ore]")
    book.put("entries/paths/two.yaml", "title: Two\nterms: [sigma, mlp, cpp]")
    book.cli("build")
    return book


def sections(page):
    return {
        text_of(h2): [text_of(li) for li in h2.find_next_sibling("ul").select("li")]
        for h2 in page.article.select("h2")
    }


def test_a_to_z_has_each_distinct_name_under_its_letter(built):
    assert list(sections(built.page("browse/a-z.html")).items()) == [
        ("0–9", ["0/1 loss"]),
        ("C", ["C see C++", "C++", "χ2 test"]),
        ("M", ["MLP see multilayer net (MLP)", "multilayer net (MLP)"]),
        ("O", ["Øre"]),
        ("Z", ["zero-one loss see 0/1 loss"]),
        ("Σ", ["σ-field"]),
    ]
    spanish = sections(built.page("es/browse/a-z.html"))
    assert list(spanish) == ["0–9", "C", "N", "Ñ", "Z", "Σ"]
    assert (spanish["N"], spanish["Ñ"], spanish["Σ"]) == (["nube"], ["ñu"], ["σ-field"])


def test_each_topic_is_listed_and_has_an_anchor_of_its_own(built):
    page = built.page("browse/topics.html")
    assert sections(page)["C"] == ["0/1 loss", "Øre"]
    listed = {text_of(link): link["href"][1:] for link in page.select("article nav a")}
    assert listed == {text_of(h2): h2["id"] for h2 in page.article.select("h2")}
    assert list(listed.values()) == ["topic-c", "topic-c--2", "topic-theorie", "no-topic"]
    assert built.page("terms/mlp.html").select_one(".eyebrow a")["href"].endswith("#topic-c--2")


@pytest.mark.slow
def test_the_followed_path_stays_at_the_top_where_two_cross(built, browser):
    with serving(built.site) as url, browser.new_page() as page:
        bars = page.locator(".path-bar:visible > span")
        page.goto(f"{url}terms/mlp.html")
        expect(bars).to_have_text(["Stop 2 of 3 in One", "Stop 2 of 3 in Two"])
        page.goto(f"{url}terms/sigma.html")
        page.locator("[rel=next]").click()
        expect(bars).to_have_text(["Stop 2 of 3 in Two"])
        expect(page.locator(".stop > p")).to_have_text(["Stop 2 of 3 in Two", "Stop 2 of 3 in One"])
        page.goto(f"{url}paths/one.html")
        page.goto(f"{url}terms/mlp.html")
        expect(bars).to_have_text(["Stop 2 of 3 in One"])
        page.get_by_role("link", name="Next", exact=True).click()
        expect(page.locator("h1")).to_have_text("Øre")


def test_entries_of_one_name_show_their_topics(book):
    book.entry("a", name="kernel", topic="Algebra")
    book.entry("b", name="kernel", topic="Learning")
    book.entry("c", name="kernel")
    book.entry("d", name="loss", topic="Learning")
    book.cli("build")
    rows = [text_of(row) for row in book.page("browse/a-z.html").select(".columns li")]
    assert rows == ["kernel (Algebra)", "kernel (Learning)", "kernel (c)", "loss"]
