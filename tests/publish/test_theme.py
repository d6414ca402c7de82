"""Material's own settings, and other plugins, work with our frames."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from support import contents, serving, succeed, text_of

from site_gen import addresses

HOOK = """
def on_page_markdown(markdown, **_):
    return markdown + "\\n\\nFrom a hook."

def on_post_page(output, page, **_):
    share = f'<a id="share" href="{page.canonical_url}">{page.meta.get("title")}</a>'
    return output.replace("</body>", f"{share}</body>")
"""
COLORS = (
    "none red pink purple deep-purple indigo blue light-blue cyan teal green light-green lime yellow amber "
    "orange deep-orange brown grey blue-grey black white"
)
# This gives the colours of a link, of a link under the pointer and of a panel, as a screen shows them.
PAINTED = """([scheme, color]) => {
  const { dataset } = document.body;
  Object.assign(dataset, { mdColorScheme: scheme, mdColorPrimary: color, mdColorAccent: color });
  const style = getComputedStyle(document.querySelector("article"));
  return ["--md-typeset-a-color", "--md-accent-fg-color", "--sg-panel"].map((name) => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.fillStyle = style.getPropertyValue(name);
    canvas.fillRect(0, 0, 1, 1);
    return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  });
}"""


def contrast(*colors):
    """Return the contrast ratio of two colours, as WCAG defines it."""

    def luminance(color):
        linear = (c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in color)
        return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, colors))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_the_palette_and_logo_reach_pages_and_pdfs(book, browser):
    book.entry("gd")
    book.put(
        "docs/logo.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="9"><text y="9">ACME</text></svg>',
    )
    theme = {"name": "material", "logo": "logo.svg", "palette": {"primary": "deep orange"}}
    book.configure(theme=theme, plugins=[{"site-gen": {"pdf": True}}])
    book.cli("build")
    with serving(book.site) as url, browser.new_page() as page:
        page.goto(f"{url}terms/gd.html")
        page.get_by_title("Switch to dark mode").click()
        expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
        expect(page.locator("body")).to_have_attribute("data-md-color-primary", "deep-orange")
        for scheme in ("default", "slate"):
            painted = {color: page.evaluate(PAINTED, [scheme, color]) for color in COLORS.split()}
            ratios = {
                color: min(contrast(text, panel) for text in texts)
                for color, (*texts, panel) in painted.items()
            }
            assert not {color: ratio for color, ratio in ratios.items() if ratio < 4.5}
            strongest = [link.index(max(link)) for link, *_ in map(painted.get, ("red", "green", "white"))]
            assert strongest == [0, 1, 2]
    for address in ("terms/gd.pdf", addresses.BOOK):
        assert "ACME" in succeed("pdftotext", "-l", "1", book.site / address, "-")
        drawing = succeed("pdftocairo", "-svg", "-l", "1", book.site / address, "-")
        colors = re.findall(r"rgb\(([\d.]+)%, ?[\d.]+%, ?([\d.]+)%\)", drawing)
        assert any(float(red) > 2 * float(blue) for red, blue in colors)


def test_what_a_plugin_adds_reaches_every_page_and_no_placeholder_is_left(book):
    book.put("hook.py", HOOK)
    book.configure(hooks=["hook.py"])
    book.entry("k++", name="a <b> & c")
    book.cli("build")
    page = book.page("terms/k++.html")
    assert text_of(page.article).endswith("From a hook.")
    share = page.find(id="share")
    assert (share["href"], text_of(share)) == ("https://example.org/ml/terms/k%2B%2B.html", "a <b> & c")
    assert not [path for path, data in contents(book.site).items() if b"sgPAGE" in data or "sgPAGE" in path]


@pytest.mark.parametrize("use_directory_urls", [True, False])
def test_nav_logo_social_links_and_redirects(book, use_directory_urls):
    book.entry("gd", name="gradient descent")
    book.entry("svm")
    book.entry("moved")
    book.put("docs/logo.svg", "<svg/>")
    book.configure(
        use_directory_urls=use_directory_urls,
        theme={"name": "material", "logo": "logo.svg"},
        extra={"social": [{"icon": "fontawesome/brands/github", "link": "https://github.com/acme"}]},
        nav=[{"Index": "browse/a-z.md"}, {"Start here": "terms/svm.md"}, "terms/gd.md"],
        plugins=[{"redirects": {"redirect_maps": {"old.md": "terms/moved.md"}}}, "site-gen"],
    )
    book.cli("build")
    page = book.page("terms/svm.html")
    assert [text_of(a) for a in page.select(".site-menu a")] == ["Index", "Start here", "gradient descent"]
    assert page.title.string == "svm term - Tests" and page.header.img["src"] == "../logo.svg"
    assert page.footer.select_one("a[href='https://github.com/acme'] svg")
    old = book.site / ("old/index.html" if use_directory_urls else "old.html")
    target = book.page(old).a["href"]
    assert target.endswith(".html") and (old.parent / target).is_file()


def test_each_page_of_a_nav_section_can_be_reached(book):
    book.entry("gd")
    book.entry("svm")
    book.put("docs/guide.md", "# Guide")
    book.configure(nav=[{"Learn": [{"Elsewhere": "https://example.org"}, "terms/svm.md", "guide.md"]}])
    book.cli("build")
    outside, inside = book.page("terms/gd.html"), book.page("terms/svm.html")
    assert outside.find("a", string="Learn")["href"] == "../terms/svm.html"
    assert inside.select_one(".md-sidebar a[href='../guide.html']") and not outside.select(".md-sidebar")


@pytest.mark.parametrize("nav", [None, ["index.md", "guide.md"]])
@pytest.mark.parametrize(("start", "title"), [("", "Tests"), ("---\ntitle: Welcome\n---\n", "Welcome")])
def test_the_sidebar_names_the_home_page(book, nav, start, title):
    book.entry("gd")
    book.put("docs/index.md", f"{start}Words.")
    book.put("docs/guide.md", "# Guide")
    book.configure(nav=nav)
    book.cli("build")
    links = book.page("guide.html").select(".md-sidebar--primary a.md-nav__link")
    assert [text_of(link) for link in links] == [title, "Guide"]


def test_an_inherited_file_counts_like_mkdocs_yml(book):
    book.entry("svm")
    book.put("mkdocs.yml", "INHERIT: base.yml\n" + (book.root / "mkdocs.yml").read_text())
    for title in ("Start here", "Begin"):
        book.put("base.yml", f"nav: [{title}: terms/svm.md]")
        book.cli("build")
        assert text_of(book.page("terms/svm.html").select(".site-menu a")[-1]) == title
    assert "Nothing has changed" in book.cli("build")


@pytest.mark.slow
def test_instant_navigation(book, browser):
    book.entry("gd", "Unlike [[svm]].", name="gradient descent")
    book.entry("svm", name="support vector machine")
    book.put("translations/es/svm.yaml", "name: máquina")
    with serving(book.site) as url, browser.new_page() as page:
        book.configure(site_url=url, theme={"name": "material", "features": ["navigation.instant"]})
        book.cli("build")
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("response", lambda response: response.status < 400 or errors.append(response.url))
        page.goto(url, wait_until="networkidle")
        page.evaluate("window.isSameDocument = true")
        page.get_by_role("button", name="Search").click()
        page.get_by_role("searchbox").fill("gradient")
        page.locator(".search-result a").click()
        expect(page.locator("h1")).to_have_text("gradient descent")
        expect(page.locator("dialog.search")).to_be_hidden()
        page.locator(".entry-description a").click()
        expect(page.locator("h1")).to_have_text("support vector machine")
        expect(page.get_by_role("tooltip")).to_be_hidden()
        page.get_by_role("button", name="Search").click()
        page.get_by_role("searchbox").fill("descent")
        page.locator(".search-result a", has=page.locator("mark", has_text="descent")).first.click()
        expect(page.locator("h1")).to_have_text("gradient descent")
        page.go_back()
        expect(page.locator("h1")).to_have_text("support vector machine")
        assert page.evaluate("window.isSameDocument") and not errors
        page.locator(".site-languages summary").click()
        page.get_by_role("link", name="español").click()
        expect(page.locator("h1")).to_have_text("máquina")
        expect(page.locator("html")).to_have_attribute("lang", "es")


def test_a_gen_files_script_can_write_a_page_with_math_and_links(book):
    book.entry("a", name="apple")
    page = r"An [[a]] has $\text{if $x$ is}$."
    book.put(
        "gen.py", f"import mkdocs_gen_files\nprint({page!r}, file=mkdocs_gen_files.open('made.md', 'w'))"
    )
    book.put("docs/typed.md", f"# Typed\n\n{page}")
    book.configure(plugins=["site-gen", {"gen-files": {"scripts": ["gen.py"]}}])
    book.cli("build")
    for article in (book.page(name).article for name in ("made.html", "typed.html")):
        assert article.select_one("a[href$='terms/a.html']").string == "apple" and "$" not in article.text
    assert "An apple has" in (book.site / "browse/search-names.json").read_text()
    assert not list(book.site.rglob("*.map"))


@pytest.mark.slow
def test_hex_colors_apply_and_a_logo_lies_on_white(book, browser):
    book.entry("gd")
    book.put("docs/logo.svg", "<svg/>")
    palette = {"primary": "#8c1d40", "accent": "#0A0", "scheme": "slate"}
    book.configure(theme={"name": "material", "logo": "logo.svg", "palette": palette})
    assert "mkdocs.yml" not in book.cli("build")
    with serving(book.site) as url, browser.new_page() as page:
        page.goto(f"{url}terms/gd.html")
        expect(page.locator(".site-header")).to_have_css("border-top-color", "rgb(140, 29, 64)")
        expect(page.locator("body")).to_have_css("--md-accent-fg-color", "#0A0")
        expect(page.locator(".site-logo")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ({"palette": {"primary": "teel"}}, "teal"),
        ({"palette": {"accent": "brown"}}, "no accent colour 'brown'"),
        ({"palette": {"primary": None}}, "in quotes"),
        ({"logo": "docs/logo.svg"}, "no logo docs/logo.svg"),
        ({"favicon": "icon.png"}, "no favicon icon.png"),
    ],
)
def test_a_mistake_in_the_theme_gets_one_warning(book, setting, expected):
    book.entry("gd")
    book.configure(theme={"name": "material", **setting})
    assert book.cli("check").count(expected) == 1
