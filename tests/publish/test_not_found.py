"""A hand-written page for missing addresses."""

import pytest


@pytest.mark.parametrize("use_directory_urls", [False, True])
def test_its_links_work_at_any_address_and_no_page_links_to_it(book, use_directory_urls):
    book.configure(use_directory_urls=use_directory_urls)
    book.entry("a")
    book.put("docs/lost.png", b"")
    book.put("docs/404.md", '# Lost\n\nTry [[a]] or [this](#lost).\n\n![Map](lost.png) `<a href="b">`')
    book.cli("build")
    page = book.page("404.html")
    links = set()
    for attribute in ("href", "src", "action"):
        links.update(element[attribute] for element in page.select(f"[{attribute}]"))
    assert {"/ml/terms/a.html", "/ml/lost.png", "#lost", "/ml/assets/site-gen/site-gen.css"} <= links
    assert all(link.startswith(("/ml/", "#")) for link in links)
    assert page.select_one("article code").text == '<a href="b">'
    assert '"base": "/ml/"' in page.select_one("#__config").text
    assert not book.page("terms/a.html").select("a[href*='404']")
    assert "404" not in (book.site / "sitemap.xml").read_text()
