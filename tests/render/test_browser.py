"""The site in Chromium, served under a sub-path."""

from urllib.parse import unquote, urldefrag

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sample import write_sample
from support import serving

expect.set_options(timeout=30_000)
PAGES = ["index.html", "about.html", "404.html", "terms/fit.html", "terms/fit-demo.html", "paths/tour.html"]
PAGES += [f"browse/{name}.html" for name in ("a-z", "topics", "demos", "paths", "search")]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    root = tmp_path_factory.mktemp("browsed")
    with serving(root) as url:
        write_sample(root / "dictionary", site_url=f"{url}dictionary/site/")
        yield f"{url}dictionary/site/"


@pytest.fixture
def visit(browser, base):
    pages = []

    def visit(path, width=1400, **options):
        page = browser.new_page(viewport={"width": width, "height": 900}, **options)
        pages.append(page)
        page.requested, page.errors = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", lambda error: page.errors.append(error))
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.goto(base + path)
        return page

    yield visit
    for page in pages:
        page.close()


@pytest.mark.slow
def test_search_loads_late_and_finds_names_first(visit):
    page = visit("terms/fit.html")
    assert not [url for url in page.requested if url.endswith(".json")]
    page.get_by_role("button", name="Search").click()
    titles = page.locator(".search-results b")
    for query, expected in [
        ("steepest desc", ["gradient descent", "fitting", "k-means++"]),
        ("kmeans", ["k-means++"]),
        ("δεντρο", ["Δέντρο απόφασης"]),
        ("zanzibar", ["About"]),
        ("xyzzy", []),
    ]:
        page.get_by_role("searchbox").fill(query)
        expect(titles).to_have_text(expected)
    page.keyboard.press("Escape")
    page.keyboard.press("Control+k")
    page.keyboard.type("gd")
    expect(titles.first).to_have_text("gradient descent")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("gradient descent")


@pytest.mark.slow
@pytest.mark.parametrize("action", ["hover", "focus"])
def test_a_link_previews_its_target_within_the_screen(visit, action):
    page = visit("terms/fit.html", width=390)
    getattr(page.get_by_role("link", name="Steepest Descent"), action)()
    preview = page.get_by_role("tooltip")
    expect(preview).to_contain_text("Walks down")
    box = preview.bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 390
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()


@pytest.mark.slow
def test_output_is_beside_the_code_or_below_it(visit):
    def boxes(width):
        block = visit("terms/fit-demo.html", width).locator("[data-block=Fit]")
        return (block.locator(part).first.bounding_box() for part in (".demo-code", ".demo-output"))

    code, output = boxes(1400)
    assert output["x"] >= code["x"] + code["width"] and abs(output["y"] - code["y"]) < 20
    code, output = boxes(390)
    assert output["y"] >= code["y"] + code["height"]


@pytest.mark.slow
def test_a_crawl_finds_nothing_broken_foreign_or_too_wide(visit, base):
    page = visit("", width=390)
    waiting, ids, targets = [base + "404.html"], {}, set()
    while waiting:
        if (url := waiting.pop()) in ids:
            continue
        if not url.endswith(".html"):
            assert page.request.get(url).ok, url
            ids[url] = []
            continue
        assert page.goto(url).ok, url
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, url
        ids[url] = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
        assert len(ids[url]) == len(set(ids[url])), url
        for link in page.evaluate(
            """[...document.querySelectorAll("body [href], img")]
               .map(each => new URL(each.getAttribute("href") ?? each.src, location).href)"""
        ):
            if link.startswith("http://127.0.0.1"):
                waiting.append(urldefrag(link).url)
                targets.add(urldefrag(link))
    assert ids.keys() >= {base + path for path in PAGES}
    assert not [
        target for target in targets if target.fragment and unquote(target.fragment) not in ids[target.url]
    ]
    assert not page.errors and all(url.startswith(base) for url in page.requested)


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 1400), ("dark", 390)])
def test_axe_finds_nothing_serious(visit, base, scheme, width):
    page = visit("", width, color_scheme=scheme, reduced_motion="reduce")

    def serious():
        violations = Axe().run(page).response["violations"]
        return [
            (v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")
        ]

    for path in PAGES:
        page.goto(base + path)
        expect(page.locator("body")).to_have_attribute(
            "data-md-color-scheme", {"dark": "slate"}.get(scheme, "default")
        )
        assert not serious(), path
    page.keyboard.press("Control+k")
    page.keyboard.type("fit")
    expect(page.locator(".search-results a").first).to_be_visible()
    assert not serious()


@pytest.mark.slow
def test_an_entry_reads_without_javascript_and_on_paper(visit):
    page = visit("terms/fit.html", java_script_enabled=False)
    expect(page.locator(".entry-description math").first).to_be_visible()
    expect(page.get_by_role("button", name="Search")).to_be_hidden()
    assert any(url.endswith("stix-two-math.woff2") for url in page.requested)
    page.emulate_media(media="print")
    expect(page.locator(".site-header")).to_be_hidden()
    expect(page.locator(".claim")).to_be_visible()
