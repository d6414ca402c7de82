"""How formulas and pictures are drawn, measured in Chromium on a phone's screen."""

import pytest
from support import Book, serving

from site_gen.render.prose.browser_math import adjust_for_browsers
from site_gen.tex.macros import parse_macros
from site_gen.tex.typesetter import Typesetter

SUM = "+".join(f"x_{{{number}}}" for number in range(30))
TEXTS = {
    "forms": r"$\mathscr{L}$ $\mathcal{L}$ $\cancel{x}$ $\bcancel{x}$ "
    r"$\sqrt{\smash[b]{y_j}}$ $\sqrt{y_j}$ $\hat{f}$",
    "wide": f"So ${SUM}$ and $${SUM}$$ hold.\n\n![A line](figures/a.svg)",
    "commas": " ".join(f"{'w' * (number % 7)} (${'x' * (number % 5)}+1$)," for number in range(80)),
}


@pytest.fixture(scope="module")
def visit(browser, tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("math"))
    book.put("entries/figures/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="300"/>')
    for key, text in TEXTS.items():
        book.entry(key, text)
    book.cli("build")
    page = browser.new_page(viewport={"width": 360, "height": 700})
    with serving(book.site) as url:

        def visit(key):
            page.goto(f"{url}terms/{key}.html")
            page.evaluate("document.fonts.ready")
            return page

        yield visit
    page.close()


@pytest.mark.slow
def test_forms_that_differ_in_tex_differ_on_the_page(visit):
    script, calligraphic, up, down, smashed, whole, hat = (
        visit("forms").locator(".entry-description math").all()
    )
    assert script.bounding_box()["width"] != pytest.approx(calligraphic.bounding_box()["width"], abs=0.5)
    strokes = [
        each.locator("menclose").evaluate("e => getComputedStyle(e).backgroundImage") for each in (up, down)
    ]
    assert "to left top" in strokes[0] and "to right top" in strokes[1]
    assert smashed.locator("msqrt").bounding_box()["height"] < whole.locator("msqrt").bounding_box()["height"]
    letter, accent = (hat.locator(tag).bounding_box() for tag in ("mi", "mo"))
    assert accent["x"] + accent["width"] / 2 > letter["x"] + letter["width"] / 2 + 2


@pytest.mark.slow
def test_punctuation_stays_on_its_formulas_line(visit):
    lines = "all => all.map(e => [e.textContent.at(0), e.textContent.at(-1), e.getClientRects().length])"
    assert visit("commas").locator(".inline-math").evaluate_all(lines) == [["(", ",", 1]] * 80


@pytest.mark.slow
def test_a_wide_formula_scrolls_alone_and_a_picture_grows(visit):
    page = visit("wide")
    scrolls = "e => e.scrollWidth > e.clientWidth"
    assert [page.locator(each).evaluate(scrolls) for each in (".long", ".display-math", "html")] == [1, 1, 0]
    page.get_by_role("img", name="A line").click()
    assert page.locator(".enlarged img").evaluate("e => e.width") > 600
    page.get_by_role("button", name="Close").click()
    assert page.locator(".enlarged").is_hidden()


@pytest.mark.parametrize(
    ("tex", "kept"),
    [
        (r"a\!b", 0),
        (r"x_{i\!+\!1}", 0),
        (r"f\!\left(x\right)", 0),
        (r"a\!=\!b", 2),
        (r"A\perp\!\!\!\perp B", 3),
    ],
)
def test_negative_space_is_kept_only_where_nothing_collides(tex, kept):
    [mathml] = Typesetter(()).typeset(((tex, False),))
    assert adjust_for_browsers(mathml).count("margin-left:-") == kept


@pytest.mark.parametrize("use", [r"\alias", r"\ensured", r"\applied{x}", r"\late{x}"])
def test_an_operator_keeps_its_space_before_a_macro_that_starts_with_another(use):
    macros = r"""\def\vx{{\bf x}} \def\near{\vx} \def\alias{\near} \def\ensured{\ensuremath{\mathbf{x}}}
        \def\bold#1{\mathbf{#1}} \def\applied#1{\bold{#1}} \def\late{\bold}"""
    [mathml] = Typesetter(parse_macros(macros, [])).typeset(((f"a-{use}", False),))
    assert mathml == "<math><mi>a</mi><mo>−</mo><mi>𝐱</mi></math>"
