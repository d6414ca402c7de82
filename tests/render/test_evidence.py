"""Claims, values, figures and boxes on an entry's page, in its files, and in Chromium."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from support import Book, notebook, serving, text_of

from site_gen.analysis.assignments import assignment_of
from site_gen.analysis.code import Code
from site_gen.analysis.variables import Variables

expect.set_options(timeout=30_000)
DEMO = """
    import matplotlib.pyplot as plt
    # %% Descend
    RATE = 0.25  # @param {type:"slider", min:0.25, max:0.75, step:0.5}
    xs = [4.0]
    for _ in range(30):
        xs.append(xs[-1] - RATE * 2 * (xs[-1] - 1))
    third, last = xs[3], xs[-1]
    print("[ok]" if abs(last - 1) < 1e-3 else "[FAIL]", 'it reaches the "minimum"')
    print("[ok]" if len(xs) == 31 else "[FAIL]", "it takes 30 steps")
    plt.figure(figsize=(6, 3))
    plt.plot(xs)
    plt.savefig("gd.png")
"""
FILLER = "Some more words follow here. " * 60
WIDE = " + ".join(f"x_{{{n}}}" for n in range(30))
TEXT = rf"""
The step is

$$x - 2 \eta (x - 1),$$

where the rate is small.

So [it ends, unlike [[plain|others]], at $x = 1$]{{check="reaches the \"minimum\""}}. The third step ends at
{{{{ gd.third:.2f }}}}, the last at $y = {{{{ gd.last:.1f }}}}^2 \text{{ at {{{{ gd.RATE }}}} }}$.
See $\eqref{{long}}$.

> [!EXERCISE] A *walk*
> Where does it end?

> [!ANSWER]
> Near {{{{ gd.last:.0f }}}}.

{FILLER}

\begin{{equation}}\label{{long}} {WIDE} \end{{equation}}

## More

{FILLER}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("evidence"))
    name = "A Dictionary of Machine Learning"
    book.configure({"pdf": True}, site_name=name, repo_url="https://github.com/acme/dict")
    book.put("demos/gd.py", DEMO)
    topic = "A topic whose name goes on and on and on"
    book.entry("gd", TEXT, topic=topic, claims=[{"text": "It is slow.", "check": "30 steps"}])
    book.entry("own", "First.\n\nSecond.\n\n![The path.](gd-files/gd.png)", demos=["gd.py"])
    book.entry("plain", "> [!NOTE]\n> Mind this.\n\nOnly words.")
    book.entry("short", "Only words.", demos=["gd.py"])
    book.put("entries/paths/tour.yaml", "title: Tour\nterms: [plain, gd, short]")
    book.put(
        "translations/es/own.yaml", 'description: |\n  [Llega]{check="reaches"}.\n\n  > [!EXERCISE]\n  > Ya.'
    )
    book.put("docs/about.md", "# About\n\nIt is {{ gd.third }}, written `{{ gd.last }}`.")
    book.said = book.cli("build")
    with serving(book.site) as book.url:
        yield book


@pytest.fixture
def visit(browser, built):
    pages = []

    def visit(path, width=1280, **options):
        pages.append(browser.new_page(viewport={"width": width, "height": 844}, **options))
        pages[-1].goto(built.url + path)
        return pages[-1]

    yield visit
    for page in pages:
        page.close()


@pytest.mark.slow
def test_a_claim_has_its_mark_in_place_and_is_not_listed_again(built):
    page = built.page("terms/gd.html")
    claim = page.select_one(".entry-description span.claim")
    assert text_of(claim) == "it ends, unlike others, at x=1"
    address, anchor = claim.select_one("a.passed")["href"].removeprefix("../").split("#")
    assert "reaches" in text_of(built.page(address).find(id=anchor))
    assert [text_of(item.p) for item in page.select("li.claim")] == ["It is slow."]
    assert "2 claims supported" in built.said
    markdown = (built.site / "terms/gd.md").read_text()
    assert (
        f"So it ends, unlike [others](../terms/plain.md), at $x = 1$ [✓](../{address}#{anchor})." in markdown
    )


def test_an_entry_without_claims_lists_the_checks(built):
    page = built.page("terms/short.html")
    assert list(map(text_of, page.select(".entry-checks a"))) == [
        'it reaches the "minimum"',
        "it takes 30 steps",
    ]
    assert (
        "No statement" not in text_of(page)
        and text_of(page.select_one(".entry-description")) == "Only words."
    )
    assert page.select(".entry-figure .demo-param") and page.select('a[href$="/entries/short.yaml"]')


def test_the_figure_follows_the_opening_sentence_unless_the_prose_has_one(built):
    [figure] = built.page("terms/gd.html").select(".entry-figure")
    assert text_of(figure.find_previous_sibling()) == "where the rate is small."
    [figure] = built.page("terms/own.html").select(".entry-figure")
    assert text_of(figure.find_previous_sibling()) == "Second." and figure.select(".demo-param")


def test_boxes_have_titles_in_the_pages_language_and_stay_out_of_summaries(built):
    page = built.page("terms/gd.html")
    assert page.select_one(".admonition.exercise > .admonition-title em").text == "walk"
    assert text_of(page.select_one("details.answer:not([open])")) == "Answer Near 1."
    assert text_of(page.find(id="about-plain")) == "plain term Only words."
    assert text_of(built.page("es/terms/own.html").select_one(".admonition-title")) == "Ejercicio"


def test_paper_has_the_marks_and_the_open_answer(built):
    tex = (built.site / "terms/gd.tex").read_text()
    assert re.search(r"gd-demo.html\\#check-it-reaches[^}]*\}\{[^\n]*\\checkmark", tex)
    assert re.search(r"\\textbf\{Answer\}[^}]*Near \\href\{[^}]*#value-last\}\{1\}", tex)
    assert (built.site / "terms/gd.pdf").read_bytes().startswith(b"%PDF")


def test_a_value_in_a_hand_written_page_gets_a_warning(built):
    [warning] = [line for line in built.said.splitlines() if "about.md" in line]
    assert "docs/about.md:3" in warning and "{{ gd.third }} stays text" in warning


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("x = 1\nx = 2  # Two.", "x = 2"),
        ("x = 1\nx /= 2", "x = 1\nx /= 2"),
        ("a, x = 1, 2 + 3", "x = 2 + 3"),
        ("a, x = divmod(7, 2)", "a, x = divmod(7, 2)"),
        ("for x in range(3):\n    print(x)", "for x in range(3):"),
        ("if True:\n    x = max(\n        1,\n    )\nelse:\n    x = 0", "x = max(\n    1,\n)\nx = 0"),
        ("def f():\n    x = 5\nx = 1", "x = 1"),
        ("def f():\n    global x\n    x = 5\nf()", "x = 5"),
        ("x = 0\ndef f():\n    global x\n    x += 1\nf()", "x = 0\nx += 1"),
        ("def f():\n    global x\n    x += 1\nx = 0", "x = 0"),
        ("globals()['x'] = 1", ""),
        ("x = 0\nexec('x = 1')", ""),
        ("x = 0\nfrom helper import *", ""),
    ],
)
def test_the_assignment_of_a_value(script, shown):
    assignment = assignment_of("x", range(1, 9), Variables(Code(script.encode())))
    assert (assignment.source if assignment else "") == shown


def test_a_card_shows_no_line_that_is_known_not_to_have_run(book):
    raising = {"source": "a = 1\n1 / 0\na = 222", "metadata": {"tags": ["raises-exception"]}}
    book.put("demos/n.ipynb", notebook(raising, "b = 3\nif b > 5:\n    b = 4", "c = 5\nexit()\nc = 666"))
    book.entry("n", "{{ n.a }} {{ n.b }} {{ n.c }}")
    page = BeautifulSoup(book.render().pages["terms/n.html"]().html, "html.parser")
    a, b, c = (text_of(page.find(id=f"about-n.{name}")) for name in "abc")
    assert "222" not in a and "c = 5" in c and "666" not in c
    assert "may not have run" in b and "may not have run" not in c


def test_a_claim_can_refer_to_an_equation_of_its_text(book):
    book.put("demos/a.py", "print('[ok] fine')")
    equation = r"\begin{equation} x = 1 \label{one} \end{equation}"
    book.entry("a", equation + '\n\n[So $\\eqref{one}$ holds]{check="fine"}.')
    home = BeautifulSoup(book.render().pages["index.html"]().html, "html.parser")
    assert text_of(home.select_one(".claim math")) == "(1)"


SUBJECTS = [
    ("span.claim", "span.claim a.passed", "abs(last - 1) < 1e-3", "#check-it-reaches"),
    ("li.claim", "li.claim a", "len(xs) == 31", "#check-it-takes"),
    ("a.value >> nth=0", "a.value >> nth=0", "third = xs[3]", "#value-third"),
    ("math .value >> nth=0", "math .value >> nth=0", "last = xs[-1]", "#value-last"),
    ("math .value >> nth=1", "math .value >> nth=1", "RATE = 0.25", "#value-RATE"),
]


@pytest.mark.slow
@pytest.mark.parametrize("action", ["hover", "focus", "tap"])
def test_evidence_shows_beside_its_subject(visit, action):
    page = visit("terms/gd.html", width=390, has_touch=action == "tap")
    card = page.get_by_role("tooltip")
    for subject, focusable, code, anchor in SUBJECTS:
        getattr(page.locator(subject if action != "focus" and "li." in subject else focusable), action)()
        expect(card.locator("code")).to_have_text(code)
        assert anchor in card.get_by_role("link").get_attribute("href") and page.url.endswith("gd.html")
        box, words = card.bounding_box(), page.locator(subject).bounding_box()
        gap = max(box["y"] - words["y"] - words["height"], words["y"] - box["y"] - box["height"])
        assert 0 <= gap < 12 and box["x"] >= 0 and box["x"] + box["width"] <= 390
        assert box["y"] >= 0 and box["y"] + box["height"] <= 844
        page.locator("h1").tap() if action == "tap" else page.keyboard.press("Escape")
        expect(card).to_be_hidden()


@pytest.mark.slow
@pytest.mark.parametrize("way", ["click", "Enter", "tap"])
def test_a_number_in_a_formula_leads_to_the_demo(visit, way):
    page = visit("terms/gd.html", has_touch=way == "tap")
    number = page.locator("math .value").first
    if way == "tap":
        number.tap()
        page.get_by_role("tooltip").get_by_role("link").tap()
    else:
        number.click() if way == "click" else number.press("Enter")
    expect(page).to_have_url(re.compile(r"gd-demo\.html#value-last$"))


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1280])
def test_the_slider_is_below_its_figure_in_the_first_screen_and_the_text_follows(visit, width):
    page = visit("terms/gd.html", width)
    picture, slider = page.locator(".entry-figure img"), page.get_by_role("slider")
    above, below = picture.bounding_box(), slider.bounding_box()
    assert 0 < below["y"] - above["y"] - above["height"] < 60 and below["y"] + below["height"] < 844
    written = picture.get_attribute("src")
    slider.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", written)
    expect(page.locator("a.value").first).to_have_text("0.62")


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_an_open_card_is_accessible(visit, scheme):
    page = visit("terms/gd.html", color_scheme=scheme)
    page.get_by_text("Answer").click()
    page.locator("span.claim a.passed").hover()
    expect(page.get_by_role("tooltip")).to_be_visible()
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


@pytest.mark.slow
def test_a_phone_cuts_no_words_and_shows_the_start_of_a_linked_equation(visit):
    page = visit("terms/gd.html", 390)
    assert page.locator(".site-name").evaluate("name => name.scrollWidth <= name.clientWidth")
    assert page.get_by_role("link", name="Markdown").bounding_box()["height"] < 30
    page.get_by_role("link", name="(1)").click()
    expect(page.locator(":target mi").first).to_be_in_viewport(ratio=1)
    assert visit("index.html", 390).locator(".home .related dd").bounding_box()["width"] > 300


@pytest.mark.slow
def test_the_last_stop_of_a_path_says_so_in_the_place_of_next(visit):
    next_link = visit("terms/gd.html").locator(".path-bar > :last-child").bounding_box()
    page = visit("terms/short.html")
    previous = page.locator(".path-bar").get_by_text("Previous").bounding_box()
    assert previous["x"] + previous["width"] < next_link["x"]
    expect(page.locator(".stop")).to_contain_text("You have finished this path.")


@pytest.mark.slow
def test_print_leaves_out_the_path_and_keeps_headings_with_their_text(visit):
    page = visit("terms/gd.html")
    page.emulate_media(media="print")
    expect(page.locator(".path-bar")).to_be_hidden()
    expect(page.locator(".entry h2").first).to_have_css("break-after", "avoid")
    expect(page.locator("details.answer a.value")).to_be_visible()
