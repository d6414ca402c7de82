"""A notebook's page shows what Jupyter shows, or the build says what it leaves out."""

import json

import pytest
from support import Book, notebook, serving, text_of

from site_gen.render.demo.markup import markdown, safe
from site_gen.render.demo.markup.unrendered import tex_in_plotly, unrendered_markup
from site_gen.render.results.printed import fold_long_text
from site_gen.run.output.screen import in_color

TEXT = r"""
\begin{align}
S &= a + b && \text{by the definition of the total} \label{one} \\
&= c
\end{align}

By \eqref{one} or Eq. \ref{one}, in $\LaTeX$, $\text{in \TeX}$ and \LaTeX.

```{math}
:label: two
x = 1
```

See {eq}`two`.

/// details | More
"""
COLORS = r"""
for back in (49, *range(40, 48)):
    print(*(f"\x1b[{front};{back}mab\x1b[0m" for front in range(30, 38)))
"""
REPORT = "print('a  b'.ljust({0} - 1) + 'c', 'd  e', sep='\\n')"
# This gives the lowest contrast of any coloured text, on its own background over that of the page.
LOWEST_CONTRAST = """spans => Math.min(...spans.map((span) => {
  const luminance = (...layers) => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    for (canvas.fillStyle of layers) canvas.fillRect(0, 0, 1, 1);
    const pixel = [...canvas.getImageData(0, 0, 1, 1).data];
    const [r, g, b] = pixel.map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const { color, backgroundColor } = getComputedStyle(span);
  const paper = getComputedStyle(document.body).backgroundColor;
  const ratio = luminance(color) / luminance(paper, backgroundColor);
  return Math.max(ratio, 1 / ratio);
}))"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("notebook"))
    latex = "from IPython.display import Math\nMath(r'\\nosuchcommand')"
    cells = [{"cell_type": "markdown", "source": TEXT}, COLORS, REPORT.format(78), REPORT.format(120), latex]
    book.put("demos/a.ipynb", notebook(*cells))
    book.entry("a")
    book.said = book.cli("build")
    return book


@pytest.fixture
def page(built, browser):
    with serving(built.site) as url, browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.goto(f"{url}terms/a-demo.html")
        page.evaluate("document.fonts.ready")
        yield page


def test_references_and_logos_are_typeset(built):
    words = text_of(built.page("terms/a-demo.html").article)
    assert "By (1) or Eq. 1, in LaTeX, in TeX and LaTeX." in words and "See (3)." in words


def test_what_stays_raw_gets_a_warning(built):
    assert "'/// details | More' as it is typed" in built.said and "nosuchcommand" in built.said


@pytest.mark.slow
def test_an_alignment_has_its_words_and_its_numbers_in_line(page):
    assert page.locator("mtext", has_text="definition").bounding_box()["width"] > 150
    numbers = page.locator("mtable").first.locator("mtd:last-child")
    first, second = (cell.bounding_box() for cell in numbers.all())
    assert first["x"] == second["x"]


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["default", "slate"])
def test_terminal_colors_are_readable(page, scheme):
    page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
    spans = page.locator(".demo-output span")
    assert len(set(spans.evaluate_all("all => all.map((each) => getComputedStyle(each).color)"))) == 8
    assert spans.evaluate_all(LOWEST_CONTRAST) >= 4.5


@pytest.mark.slow
def test_a_report_fits_beside_its_code_or_goes_below_it(page):
    for block, is_beside in (("#block-3", True), ("#block-4", False)):
        code, output = page.locator(f"{block} .demo-code"), page.locator(f"{block} .demo-output")
        assert output.evaluate("e => e.scrollWidth <= e.clientWidth")
        assert (output.bounding_box()["y"] == code.bounding_box()["y"]) == is_beside


@pytest.mark.parametrize(
    ("printed", "spans"),
    [
        ("\x1b[1;91ma\x1b[22mb\x1b[mc", [("a", "ansi-bold ansi-red"), ("b", "ansi-red"), ("c", "")]),
        ("\x1b[38;5;21;48;2;0;200;0ma", [("a", "ansi-blue ansi-on-green")]),
        ("\x1b[38;5;1:7ma\x1b[38;5:1mb", [("a", "ansi-red"), ("b", "ansi-black")]),
        ("\x1b[38:2::255:0:0ma\x1b[7mb", [("a", "ansi-red"), ("b", "ansi-on-red")]),
        ("\x1b[32mold\rnex\bw\x1b[38;2m", [("new", "ansi-green")]),
    ],
)
def test_escape_codes_become_classes(printed, spans):
    assert list(in_color(printed).spans()) == spans


def test_a_color_lasts_across_a_fold():
    ((tail, _),) = fold_long_text("\x1b[31m" + "line\n" * 100).tail
    assert next(tail.spans()) == ("line", "ansi-red")


def test_only_a_picture_keeps_its_size():
    html = safe.sanitize_html(
        '<p style="width: 9in"><img src="a.png" style="width: 50%; top: 0"></p>', str, str
    )
    assert "width:50%" in html and "9in" not in html and "top" not in html


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"As \cite{a} and [@b] say {{< var c >}}", [r"\cite{a}", "{{< var c >}}", "[@b]"]),
        ("![A](a.png){width=50%}", ["{width=50%}"]),
        ("`\\cite{a}` $\\hat{a}$ C:\\data me@fig-a.org\n\n    /// code\n\n::: note\nWords.\n:::", []),
    ],
)
def test_unrendered_markup(text, found):
    assert [typed for typed, _ in unrendered_markup(markdown.as_html(text, str))] == found


@pytest.mark.parametrize(("title", "found"), [(r"$\alpha$", r"$\alpha$"), ("From $5 to $6", None)])
def test_tex_in_a_plotly_title(title, found):
    assert tex_in_plotly(json.dumps({"layout": {"xaxis": {"title": {"text": title}}}})) == found
