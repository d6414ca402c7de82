"""Search: its ranking in Node, and its forms in Chromium, on a site under a sub-path."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import Book, serving, wait_until

expect.set_options(timeout=30_000)

ENTRIES = {
    "sgd": {"name": "subgradient descent"},
    "stochgd": {"name": "stochastic gradient descent (SGD)"},
    "gd": {"name": "gradient descent", "synonyms": "steepest descent"},
    "mlpipeline": {"name": "machine learning pipeline", "synonyms": "ML pipeline"},
    "multilayer": {"name": "multilayer perceptron (MLP)"},
    "perceptron": {"name": "perceptron"},
    "ann": {"name": "artificial neural network"},
    "cox": {"name": "Cox neural network"},
    "wide": {
        "name": "wide neural network",
        "description": "Like an [[ann]], but wide.",
        "topic": "Health care",
    },
    "reg": {"name": "regularization"},
    "nn": {"name": "nearest neighbor"},
    "kmeans": {"name": "$k$-means"},
    "kmeanspp": {"name": "$k$-means++"},
    "psd": {"name": "positive semi-definite matrix"},
    "hyper": {"name": "hyperparameter"},
    "renyi": {"name": "Rényi divergence"},
    "loj": {"name": "Łojasiewicz's inequality"},
    "field": {"name": r"$\sigma$-field"},
    "tau": {"name": "Kendall's tau"},
    "tree": {"name": "Δέντρο απόφασης"},
    "koubai": {"name": "確率的勾配降下法", "description": "損失関数を最小にする方法です。"},
    "abstieg": {"name": "Koordinatenabstieg"},
    "sample": {"name": "sample"},
    "size": {"name": "sample size"},
    "trace": {"name": "trace"},
    "model": {"name": "model", "description": "One model or another model, such as a regression model."},
    "linmodel": {"name": "linear model"},
    "linreg": {"name": "linear regression", "description": "Ridge regression adds a penalty."},
    "regression": {"name": "regression"},
    "mean": {"name": "mean", "description": "Unlike the median, it follows the gradient descent algorithm."},
    "law": {"name": "law of large numbers"},
    "overfit": {"name": "overfitting", "description": "A model learns noise."},
    "ml": {"name": "machine learning", "description": "It fits a model."},
    "risk": {"name": "risk"},
    "market": {"name": "market", "description": "Where people trade."},
    "herd": {"name": "herd", "description": "Cows. A cow follows other cows to the well-known pasture."},
    "farm": {
        "name": "farm",
        "description": "A place. " + "It has fields. " * 30 + "One cow is in <b>a</b> barn.",
    },
}
FIRST = {
    "SGD": "stochgd",
    "MLP": "multilayer",
    "ANN": "ann",
    "stochgd": "stochgd",
    "steepest descent": "gd",
    "neural networks": "ann",
    "regularisation": "reg",
    "nearest neighbours": "nn",
    "perceptorn": "perceptron",
    "gradiant descent": "gd",
    "gradientdescnet": "gd",
    "sample sizes": "size",
    "samplesize": "size",
    "tarce": "trace",
    "trade": "market",
    "descent gradient": "gd",
    "stoch grad": "stochgd",
    "kmeans": "kmeans",
    "k-means++": "kmeanspp",
    "semidefinite": "psd",
    "definite matrices": "psd",
    "hyper parameters": "hyper",
    "renyi": "renyi",
    "lojasiewicz inequalities": "loj",
    "sigma field": "field",
    "τ": "tau",
    "δεντρο α": "tree",
    "勾配": "koubai",
    "関数": "koubai",
    "abstieg": "abstieg",
    "cows": "herd",
    "wellknown": "herd",
    "pasturre": "herd",
    "which barn": "farm",
    "health care": "wide",
    "zanzibar": "about",
    "∇": "symbols.html#symbol-1",
    "slopes": "symbols.html#symbol-1",
    "What is gradient descent?": "gd",
    "what does trace mean": "trace",
    "what is k-means++": "kmeanspp",
    "gradient descent algorithm": "gd",
    "algorithm descent gradiant": "gd",
    "linear regression model": "linreg",
    "perceptron model": "perceptron",
    "law for the large numbers": "law",
    "ridge regression": "linreg",
    "it follows the gradient descent": "mean",
    "median": "mean",
    "About": "about",
    "nabla": "symbols.html#symbol-1",
    "\\nab": "symbols.html#symbol-1",
    "ℝ": "symbols.html#symbol-2",
    "real numbers": "symbols.html#symbol-2",
    "\\reals": "symbols.html#symbol-2",
    "\\mathbb R": "symbols.html#symbol-2",
    "𝐷": "symbols.html#symbol-3",
    "𝒟\ufe00": "symbols.html#symbol-4",
    "\\mathcal{D}": "symbols.html#symbol-4",
    ":=": "symbols.html#symbol-5",
    "what does ∇ mean": "symbols.html#symbol-1",
    "what is \\mathbb{R}?": "symbols.html#symbol-2",
    "argmin": "symbols.html#symbol-6",
    "\\hat{h}": "symbols.html#symbol-7",
    "ĥ": "symbols.html#symbol-7",
    "ℎˆ": "symbols.html#symbol-7",
    "A^T": "symbols.html#symbol-8",
    "phi": "symbols.html#symbol-9",
    "what is risk in machine learning": "risk",
    "what is a model in machine learning": "model",
    "mean of a linear model": "mean",
    "why does my model overfit?": "overfit",
    "regularized": "reg",
    "regularziation": "reg",
    "regulairzation": "reg",
}
IS_NAMED = {
    "gradiant descent": True,
    "stoch grad": True,
    "what is risk in machine learning": True,
    "why does my model overfit?": True,
    "do forests overfit": True,
    "∇": True,
    "gradient boosting": False,
    "ridge regression": False,
    "perceptron trick": False,
    "pasture": False,
    "z-sample": False,
}
SYMBOLS = r"""
    - topic: Analysis
      symbols:
        - {symbol: $\nabla f$, meaning: The vector of slopes.}
        - {symbol: $\reals$, meaning: The set of real numbers.}
    - topic: Other
      symbols:
        - {symbol: $D$, meaning: A diameter.}
        - {symbol: $\mathcal D$, meaning: Some data.}
        - {symbol: $a \coloneqq b$, meaning: A definition.}
        - {symbol: '$\operatorname*{arg\,min}_w f(w)$', meaning: A lowest point.}
        - {symbol: '$\widehat{h}^{(i)}$', meaning: A guess.}
        - {symbol: '$\mathbf{X}^\top$', meaning: A transpose.}
        - {symbol: $\phi(\cdot)$, meaning: A map.}
"""
PLURALS = {
    "en": "loss losses, bias biases, policy policies, basis bases, index indices, GP GPs, center centres",
    "de": "Netz Netze, Baum Bäume, Funktion Funktionen, Matrix Matrizen, Bild Bilder, Größe Groessen",
    "es": "red redes, función funciones, matriz matrices, árbol árboles, dato datos, clase clases",
    "fi": "verkko verkot, malli mallit, puu puut, kerros kerrokset, virhe virheet, tapa tavat, "
    "ennuste ennusteet, luokitin luokittimet, otos otokset, muuttuja muuttujat, todennäköisyys "
    "todennäköisyydet, ydin ytimet, piirre piirteet, hyöty hyödyt, agentti agentit, nainen naiset",
    "fr": "réseau réseaux, signal signaux, donnée données, neuronal neuronaux, matrice matrices",
    "el": "δίκτυο δίκτυα, συνάρτηση συναρτήσεις, πίνακας πίνακες, σφάλμα σφάλματα, βάρος βάρη",
    "it": "rete reti, albero alberi, rischio rischi, metrica metriche, campo campi, problema problemi",
    "pt-BR": "função funções, sinal sinais, rede redes, imagem imagens, vetor vetores",
    "sv": "modell modeller, matris matriser, kärna kärnor, värde värden",
}


@pytest.fixture(scope="module")
def root(base, tmp_path_factory):
    """The folder of the built site."""
    return tmp_path_factory.getbasetemp() / "searched/book/site"


def searched(site, queries, language="en", folder=""):
    """Return what the site's search answers in Node, keyed by query."""
    if not shutil.which("node"):
        pytest.skip("needs Node 20 or later on PATH")
    command = ["node", Path(__file__).with_name("search.mjs"), site, language, folder]
    done = subprocess.run(command, input=json.dumps(queries), stdout=subprocess.PIPE, text=True, check=True)
    return dict(zip(queries, json.loads(done.stdout), strict=True))


@pytest.fixture(scope="module")
def answers(root):
    return searched(root, [*FIRST, *IS_NAMED])


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    root = tmp_path_factory.mktemp("searched", numbered=False)
    with serving(root) as url:
        theme = {"name": "material", "features": ["navigation.instant"]}
        book = Book(root / "book", site_url=f"{url}book/site/", theme=theme)
        book.put("docs/about.md", "# About\n\nWritten in Zanzibar. The median is the median.")
        book.put("docs/tools.md", "---\nsearch: {exclude: true}\n---\n# Wrenches")
        book.put("macros.tex", r"\newcommand{\reals}{\mathbb{R}}")
        book.put("symbols.yaml", SYMBOLS)
        for key, fields in ENTRIES.items():
            book.entry(key, **fields)
        for number in range(60):
            book.entry(f"lemma{number}", "It is plentiful in any model.")
        book.put("translations/es/ann.yaml", "name: red neuronal\ndescription: Como un [[perceptron]].")
        book.put("docs/es/acerca.md", "# Acerca\n\nEscrito en Tombuctú.")
        book.cli("build")
        yield f"{url}book/site/"


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def held(page, name):
    """Keep a file from arriving, and give the function that lets it through."""
    routes = []
    page.route(f"**/{name}", lambda route: routes.append(route))
    return lambda: wait_until(lambda: page.evaluate("0") or routes)[0].continue_()


@pytest.mark.parametrize("query", FIRST)
def test_the_right_page_is_first(answers, query):
    first_url = answers[query]["urls"][0]
    assert first_url.rpartition("/")[2].removesuffix(".html") == FIRST[query]


@pytest.mark.parametrize("query", IS_NAMED)
def test_the_first_hit_knows_whether_it_is_named_as_asked(answers, query):
    assert answers[query]["urls"]
    assert answers[query]["isNamed"] == IS_NAMED[query]


def test_a_name_does_not_hide_the_texts(answers):
    assert {"../terms/gd.html", "../terms/mean.html"} <= set(answers["What is gradient descent?"]["urls"])


def test_a_page_can_stay_out(root):
    assert not searched(root, ["wrenches"])["wrenches"]["urls"]


def test_the_name_of_the_original_finds_a_translation(root):
    [answer] = searched(root, ["artificial neural network"], "es", "es").values()
    assert answer["urls"][0] == "../terms/ann.html" and answer["isNamed"]


@pytest.mark.slow
def test_enter_does_not_open_another_entry_for_a_missing_term(page, base):
    page.goto(base)
    page.keyboard.press("Control+k")
    page.keyboard.type("ridge regression\n")
    expect(page.locator(".search-notice")).to_be_visible()
    expect(page.locator(".search-result a").first).to_be_focused()
    page.get_by_role("searchbox").fill("regression")
    expect(page.locator(".search-notice")).to_be_hidden()


@pytest.mark.slow
def test_typing_reaches_the_field_from_the_results(page, base):
    page.goto(base)
    page.keyboard.press("/")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.keyboard.press("Control+k")
    page.keyboard.type("sample")
    expect(page.get_by_role("status")).to_contain_text("Results")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".search-result a").first).to_be_focused()
    page.keyboard.type(" size")
    expect(page.get_by_role("searchbox")).to_have_value("sample size")


@pytest.mark.slow
def test_a_result_shows_a_symbol_that_the_filter_hid(page, base):
    page.goto(f"{base}browse/symbols.html")
    page.locator(".symbol-filter input").fill("diam")
    expect(page.locator("#symbol-1")).to_be_hidden()
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("nabla\n")
    expect(page.locator("#symbol-1")).to_be_in_viewport()


@pytest.mark.slow
@pytest.mark.parametrize("language", PLURALS)
def test_a_plural_meets_its_singular_and_no_other_word(page, base, language):
    page.goto(base)
    pairs = [pair.split() for pair in PLURALS[language].split(", ")]
    terms = page.evaluate(
        """async ([language, pairs]) => {
          const { term } = (await import("./assets/site-gen/search/words.js")).wordsIn(language);
          return pairs.map((pair) => pair.map(term));
        }""",
        [language, pairs],
    )
    assert not [pair for pair in terms if pair[0] != pair[1]]
    assert len({singular for singular, _ in terms}) == len(pairs)


@pytest.mark.slow
def test_a_result_shows_where_the_words_stand_as_text(page, base):
    page.goto(f"{base}browse/search.html?q=barns+cows")
    expect(page.locator(".search-result:first-child mark")).to_have_text(["cow", "barn"])
    expect(page.locator(".search-result span").first).to_contain_text("One cow is in <b>a</b> barn.")
    page.get_by_role("searchbox").fill("steepest")
    expect(page.locator(".search-result small mark")).to_have_text("steepest")
    page.reload()
    expect(page.locator(".search-result b")).to_have_text("gradient descent")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "query", "title"),
    [("search-names.json", "trace", "trace"), ("search-texts.json", "perceptorn", "perceptron")],
)
def test_enter_waits_for_the_index(page, base, file, query, title):
    release = held(page, file)
    page.goto(base)
    page.keyboard.press("Control+k")
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Searching…")
    release()
    expect(page.locator("h1")).to_have_text(title)


@pytest.mark.slow
def test_a_name_needs_no_texts(page, base):
    held(page, "search-texts.json")
    page.goto(base)
    page.keyboard.press("Control+k")
    page.keyboard.type("perceptron\n")
    expect(page.locator("h1")).to_have_text("perceptron")


@pytest.mark.slow
def test_an_index_that_failed_to_load_is_tried_again(page, base):
    page.route("**/search-names.json", lambda route: route.fulfill(status=503))
    page.goto(base)
    page.keyboard.press("Control+k")
    expect(page.get_by_role("status")).to_contain_text("cannot be loaded")
    page.unroute("**/search-names.json")
    page.keyboard.type("xyzzy")
    expect(page.get_by_role("status")).to_have_text("No results")


@pytest.mark.slow
def test_the_dialog_leads_to_all_results_across_swapped_pages(page, base):
    page.goto(base)
    page.wait_for_load_state("networkidle")
    page.evaluate("window.isSameDocument = true")
    page.keyboard.press("Control+k")
    page.keyboard.type("herd\n")
    expect(page.locator("h1")).to_have_text("herd")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("plentiful")
    page.get_by_role("link", name="All results").click()
    expect(page.locator("article .search-result")).to_have_count(60)
    assert page.evaluate("window.isSameDocument")


@pytest.mark.slow
def test_each_language_searches_its_own_pages(page, base):
    page.goto(f"{base}es/terms/ann.html")
    page.wait_for_load_state("networkidle")
    page.keyboard.press("Control+k")
    for query, title in [("redes neuronales", "red neuronal"), ("tombuctu", "Acerca")]:
        page.get_by_role("searchbox").fill(query)
        expect(page.locator(".search-result b").first).to_have_text(title)
    page.get_by_role("searchbox").fill("perceptron")
    expect(page.locator(".search-result:has(b[lang=en]) .search-language").first).to_have_text("inglés")
    page.goto(f"{base}terms/perceptron.html")
    page.keyboard.press("Control+k")
    page.keyboard.type("tombuctu")
    expect(page.get_by_role("status")).to_have_text("No results")


@pytest.mark.slow
def test_a_symbol_is_typeset_and_its_page_can_be_filtered(page, base):
    page.goto(f"{base}browse/search.html?q=nabla")
    page.locator(".search-result a", has=page.locator("b math")).click()
    expect(page.locator(".symbol-sections a")).to_have_text(["Analysis", "Other"])
    for typed, meanings in [("\\mathbb{R}", ["The set of real numbers."]), ("diam", ["A diameter."])]:
        page.locator(".symbol-filter input").fill(typed)
        expect(page.locator(".symbol:visible dd")).to_have_text(meanings)
    expect(page.locator("article h2:visible")).to_have_text(["Other"])
    page.locator(".symbol-filter input").fill("")
    expect(page.locator(".symbol:visible")).to_have_count(9)


@pytest.mark.slow
def test_the_language_switcher_closes_and_keeps_the_query(page, base):
    page.goto(f"{base}browse/search.html")
    page.get_by_role("searchbox").fill("la red de neuronal")
    summary, link = page.locator(".site-languages summary"), page.get_by_role("link", name="español")
    for close in (lambda: page.keyboard.press("Escape"), page.locator("h1").click):
        summary.click()
        expect(link).to_be_visible()
        close()
        expect(link).to_be_hidden()
    summary.click()
    link.click()
    expect(page.locator("article .search-result b").first).to_have_text("red neuronal")
