"""What a demo's page makes of cell tags, other tools' notes, and outputs that it cannot show."""

import pytest
from bs4 import BeautifulSoup
from IPython.display import Audio
from support import Book, notebook, text_of

from site_gen.render.demo.markup import markdown, safe
from site_gen.render.results.allowed_html import REMOVED_CONTENT
from site_gen.render.results.outputs import richest_mime_type

SHOW = "class Show(dict):\n    def _repr_mimebundle_(self, **_): return dict(self)"
STYLED = (
    "<style>#T_1_a, #T_1_b { color: red; } #T_1_b { background: url(//example.org/a.png) }</style>"
    '<table><tr><td id="T_1_a">1</td><td id="T_1_b">2</td></tr></table>'
)
SCRIPT = '''
    r"""The sum $\\sum_k x_k$ costs $5 or $6."""
    import wave
    # %% Sum
    share = 6 / 7
    with wave.open("tone.wav", "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
    # %% Choose
    N = 1  # @param [1, 2]
'''


def tagged(source, *tags):
    return {"source": source, "metadata": {"tags": list(tags)}}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("pages"), repo_url="https://github.com/acme/dict")
    cells = [
        SHOW,
        "Show({'text/html': '<div></div><script src=\"https://example.org/a.js\"></script>'})",
        "Show({'application/vnd.jupyter.widget-view+json': {}, 'text/plain': 'IntSlider(value=0)'})",
        f"Show({{'text/html': {STYLED!r}}})",
        tagged("print('[ok] unseen check')", "remove-cell"),
        tagged("print('shown')  # unseen code", "remove-input"),
        tagged("print('fold' + 'ed')", "hide-output"),
        tagged("never = 1", "skip-execution"),
        *({"cell_type": "markdown", "source": f"## Part {n // 2}"} for n in range(8)),
    ]
    book.put("demos/nb.ipynb", notebook(*cells).encode())
    book.entry("nb", topic="Zoology", demos=["nb.ipynb"])
    book.put("demos/sums.py", SCRIPT)
    book.entry("sums", "It is {{ sums.share:.0% }}.", topic="Algebra")
    book.said = book.cli("build")
    return book


def test_output_that_a_page_cannot_show_leaves_a_note_and_a_warning(built):
    page = built.page("terms/nb-demo.html")
    assert len(page.select(".demo-unavailable")) == 2
    assert "IntSlider" not in "".join(map(text_of, page.select(".demo-results")))
    warnings = [line for line in built.said.split("\n") if "running notebook" in line]
    assert ["cell 2" in warnings[0], "cell 3" in warnings[1], len(warnings)] == [True, True, 2]


def test_a_styled_table_keeps_its_colours_and_loads_nothing(built):
    assert [cell["style"] for cell in built.page("terms/nb-demo.html").select("td")] == ["color:red"] * 2


def test_tags_remove_fold_and_mark(built):
    page = built.page("terms/nb-demo.html")
    assert "unseen" not in text_of(page.article) and page.find(id="check-hidden")
    assert "leaves out some code" in text_of(page.select_one(".demo-downloads"))
    assert text_of(page.select_one("details:not([open]) .demo-output")) == "folded"
    assert "never = 1" in text_of(page.select_one(".demo-pair:has(.demo-skipped)"))


def test_many_headings_get_a_table_of_contents(built):
    page = built.page("terms/nb-demo.html")
    targets = [page.find(id=link["href"][1:]) for link in page.select(".demo-contents a")]
    assert [id(target) for target in targets] == [id(each) for each in page.select(".demo-note h2")]
    assert len(targets) == 8 and not built.page("terms/sums-demo.html").select(".demo-contents")


def test_a_scripts_page(built):
    page = built.page("terms/sums-demo.html")
    assert len(page.select(".demo-intro math")) == 1 and "$5 or $6" in text_of(page.select_one(".demo-intro"))
    assert text_of(page.select_one("[data-block=setup] details:not([open]) .demo-code")) == "import wave"
    assert text_of(page.select_one("[data-block=Sum] #value-share")) == "share = 86% (0.85714286)"
    assert page.select_one("audio")["src"].endswith("tone.wav")
    assert page.select("[data-block=Choose] .demo-param") and page.select("a[href$='/demos/sums.py']")


def test_the_gallery_is_grouped_by_topic(built):
    parts = built.page("browse/demos.html").select(".gallery h2, .card-entries, .card-badge")
    assert list(map(text_of, parts)) == ["Algebra", "sums term", "Interactive", "Zoology", "nb term"]


@pytest.mark.parametrize(
    ("text", "selector", "words"),
    [
        ('!!! warning "Be *quick*"\n\n    Go.', "div.admonition.warning", "Be quick Go."),
        ("??? tip\n    Go.", "details.tip", "Tip Go."),
        ("```{note} Go\n:name: a\non.\n```", ".admonition.note", "Note Go on."),
        (":::{admonition} Why\n:class: dropdown tip\nGo.\n:::", "details.tip", "Why Go."),
        ("````{margin}\n```{hint}\nGo.\n```\n````", ".admonition .hint", "Hint Go."),
        ("```{prf:theorem}\n---\nlabel: a\n---\nGo.\n```", ".admonition", "Theorem Go."),
        ('::: {.callout-tip collapse="true"}\n## Why\nGo.\n:::', "details.tip", "Why Go."),
        ("::: {.column}\nGo.\n:::", "p", "Go."),
        ("```{code-block} python\n:linenos:\nx = 1\n```", "code.language-python", "x = 1"),
        ("```{math}\n:nowrap:\nx\n```", ".math-block", "x"),
        ("(here)=\n## Go {ref}`there <a>`", "#note-here + h2", "Go there"),
    ],
)
def test_other_tools_notes(text, selector, words):
    page = BeautifulSoup(safe.sanitize_html(markdown.as_html(text, str.title), str, str), "html.parser")
    assert text_of(page.select_one(selector)) == words and text_of(page).endswith(words)


@pytest.mark.parametrize(
    ("bundle", "form"),
    [
        ({"text/html": "<script></script>", "image/png": b""}, "image/png"),
        ({"text/html": "<input>", "text/plain": "Ridge()"}, "text/plain"),
        ({"text/html": "<input>", "text/plain": "<IPython.core.display.HTML object>"}, None),
        ({"application/vnd.vegalite.v5+json": "{}", "text/plain": "alt.Chart(...)"}, None),
        ({"audio/wav": b"", "text/plain": "<Sound>"}, "audio/wav"),
        ({"text/plain": "<Thing object>"}, "text/plain"),
    ],
)
def test_the_form_that_a_page_shows(bundle, form):
    assert richest_mime_type(bundle) == form


def test_ipythons_audio_keeps_its_player():
    html = safe.sanitize_html(Audio([0, 1, 0], rate=8000)._repr_html_(), str, lambda _: None)
    player = BeautifulSoup(html, "html.parser").select_one("audio[controls] source")
    assert player["src"].startswith("data:audio/") and not REMOVED_CONTENT.search(html)
