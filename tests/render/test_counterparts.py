"""At another value of a parameter, no figure takes another's caption, and no check another's claim."""

import pytest
from bs4 import BeautifulSoup
from support import text_of

from site_gen import addresses
from site_gen.render.results.counterparts import check_counterparts, outcome_of_claim
from site_gen.run.checks import Check

SLIDER = 'import matplotlib.pyplot as plt\nk = 2  # @param {type:"slider", min:1, max:2}\n'


def variant_parts(book, source):
    book.demo("a", SLIDER + source)
    site = book.render()
    [choice] = site.original.variants["a"]
    address = addresses.variant("a", choice.id)
    return BeautifulSoup(site.files[address](), "html.parser")


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["plt.savefig({!r} + '.png')", "plt.title({!r}); plt.show()"])
def test_a_figure_that_is_not_drawn_is_missing(book, ending):
    first, second = (f"plt.figure(); plt.plot([0, k]); {ending.format(name)}" for name in ("one", "two"))
    parts = variant_parts(book, f"if k > 1: {first}\n{second}")
    assert "does not draw this figure" in text_of(parts.select_one("[data-swap=picture-0-0]"))
    assert parts.select_one("[data-swap=picture-0-1] img")


def test_prose_that_names_a_file_gets_no_other_file(book):
    parts = variant_parts(book, "plt.plot([0, k]); plt.savefig(f'fit-{k}.png')")
    assert parts.select_one("[data-swap=picture-0-0] img")["src"].endswith("fit-1.png")
    assert not parts.select_one("[data-swap=file-0-0] img")


@pytest.mark.parametrize(
    ("checks", "outcome"),
    [
        ([Check("it converges in 9 steps", True, (1,))], True),
        ([Check("it converges in 9 steps", False, (2,))], False),
        ([Check("it diverges", True, (1,))], None),
        ([Check("it never converges", True, (1,))], None),
        ([Check("it diverges", False, (1,))], False),
        ([], None),
    ],
)
def test_only_a_check_with_the_cited_words_keeps_a_claim_green(checks, outcome):
    default = Check("it converges in 5 steps", True, (1,))
    counterpart = check_counterparts([default], checks).get(default)
    assert outcome_of_claim("converges", checks, counterpart) is outcome
