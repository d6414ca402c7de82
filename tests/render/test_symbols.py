"""`symbols.yaml` and its page."""

import json

import pytest
from support import text_of

from site_gen import addresses

SYMBOLS = r"""
    - topic: Sets
      symbols:
        - symbol: $|A|$
          meaning: The size of a [[set]] [@Ash], as [here](../terms/set.html).
"""


def test_each_language_has_its_page_in_its_menu(book):
    book.entry("set", "It has $x$.")
    book.entry("symbols")
    book.put("entries/references.bib", "@book{Ash, title={Trees}}")
    book.put("symbols.yaml", SYMBOLS)
    book.put("translations/es/symbols.yaml", SYMBOLS.replace("The size of a", "Tamaño de"))
    book.cli("build")
    for folder, start in (("", "The size of a set term [1]"), ("es/", "Tamaño de")):
        page = book.page(f"{folder}browse/symbols.html")
        [symbol] = page.select(".symbol")
        assert symbol.dt.math and text_of(symbol.dd).startswith(start) and "Trees" in text_of(page.article)
        assert book.page(f"{folder}browse/a-z.html").select('header a[href$="symbols.html"]')
        assert book.page(f"{folder}terms/set.html").select('article a[href$="browse/symbols.html"]')
        for file, anchor in ((addresses.SEARCH_NAMES, ""), (addresses.SEARCH_SYMBOLS, "#symbol-1")):
            found = json.loads((book.site / folder / file).read_bytes())
            assert f"../browse/symbols.html{anchor}" in {hit["url"] for hit in found}


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("[[set]] [@Ash]", "[[gone]]", "4: no entry is called 'gone'"),
        ("$|A|$", r"$\nosuch$", "3: bad TeX"),
        ("meaning:", "means:", "4: unknown field 'means'; did you mean 'meaning'?"),
        ("- topic:", "  topic:", "1: this file is a list of topics"),
    ],
)
def test_a_fault_has_its_line(book, old, new, problem):
    book.entry("set")
    book.put("symbols.yaml", SYMBOLS.replace(old, new))
    assert any(each.startswith(f"symbols.yaml:{problem}") for each in book.problems())
