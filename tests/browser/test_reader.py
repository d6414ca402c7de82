"""A reader changes a demo's code and values in the page. Python is slow to start, so each test does much."""

import json
import re
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import Book, notebook, serving, succeed

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)

DESCENT = """
    import matplotlib.pyplot as plt
    import numpy as np
    import helper
    # %% Choose
    RATE = 0.25  # @param {type:"slider", min:0.25, max:1.25, step:0.5}
    START = 4  # @param {type:"slider", min:2, max:6, step:2}
    # %% tags=["remove-cell"]
    def hidden_division(x):
        return 1 / x  # a secret remark
    print("a secret output")
    # %% Descend
    xs = [START]
    for _ in range(30):
        xs.append(xs[-1] - RATE * 2 * (xs[-1] - helper.MINIMUM))
    # %% Report
    print(f"third step: {xs[3]:.3f}", open("word.txt").read())
    print("[ok]" if abs(xs[-1] - 1) < 1e-3 else "[FAIL]", "it reaches the minimum")
    open("steps.csv", "w").write(f"step,x\\n1,{xs[1]}")
    plt.plot(xs)
    plt.savefig("gd.png")
"""
PROSE = """
It is at {{ gd.xs[3]:.3f }}, so $1 - {{ gd.xs[3]:.1f }}$. [It arrives]{check="reaches the minimum"}.

![Steps](gd-files/steps.csv)
"""
TABLE = """
    # %% Write
    import numpy as np
    np.savetxt("a.csv", np.array([50000]) ** 2, fmt="%d")
    # %% Add
    total = 0
    for n in range(5):
        total += n
    # %% End
    print("end")
"""
SPOIL = """
import builtins, decimal, os, random, sys, warnings
left = builtins.spoiled = helper.MINIMUM = np.pi = 3
open("left.txt", "w").close()
plt.figure()
plt.rcParams["lines.linewidth"] = 9
np.set_printoptions(precision=1)
np.random.seed(0)
decimal.getcontext().prec = 3
os.environ["LEFT"] = "1"
print("draw", np.random.rand())
raise SystemExit
"""
LOOK = """
import builtins, decimal, os, sys, time
print("left" in dir(), hasattr(builtins, "spoiled"), "LEFT" in os.environ, end=" ")
print(sorted(os.listdir()), helper.MINIMUM)
print(np.array([np.pi]), plt.get_fignums(), plt.rcParams["lines.linewidth"], decimal.getcontext().prec)
is_seeded = round(np.random.rand(), 4) in (0.5488, 0.7152)
print(is_seeded, time.localtime(0).tm_hour, sys.flags.hash_randomization)
raise SystemExit
"""
DISPLAY = """
from IPython.display import HTML, SVG
html = '<b id=x class=passed style="color:red;position:fixed">bold</b><img src=x onerror=alert(1)>'
html += '<img src="https://example.invalid/a.png"><a href="javascript:alert(1)">j</a></div>'
display(HTML(html + "<i data-swap=verdict>i</i>"))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'))
%time total = 6 * 7
total
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, pyodide_folder):
    root = tmp_path_factory.mktemp("reader")
    with serving(root) as url:
        book = Book(root / "book", options={"pyodide": "/python"}, site_url=f"{url}book/site/")
        book.url = f"{url}book/site/"
        book.demo("gd", DESCENT)
        book.put("demos/helper.py", "MINIMUM = 1")
        book.put("demos/word.txt", "indeed")
        book.entry("gd", PROSE, demos=[{"script": "gd.py", "inputs": ["helper.py", "word.txt"]}])
        book.put("translations/es/gd.yaml", "name: descenso")
        book.put("demos/cells.ipynb", notebook("%%capture\nn = 2\nprint('caught')", "%time m = n + 1\nm * 5"))
        book.entry("cells")
        book.demo("wide", "import numpy as np\nprint(np.array([50000]) ** 2)")
        book.demo("table", TABLE)
        book.entry("table", "It is {{ table.total }}.\n\n![Squares](table-files/a.csv)", demos=["table.py"])
        book.demo("lacking", "import yaml\nprint(1)")
        book.cli("build")
        (book.site / "python").symlink_to(pyodide_folder)
        yield book


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 800}, timezone_id="Asia/Tokyo")
    page.requested, errors = [], []
    page.context.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: errors.append(dialog.message))
    yield page
    page.close()
    assert not errors


def start(page, url):
    page.goto(url)
    page.locator("button.demo-edit").click()
    expect(page.locator(".demo-live")).to_have_attribute("data-state", re.compile("done|unavailable"))


def run(page, block, code):
    editor = page.locator(f'[data-block="{block}"]').get_by_role("textbox")
    editor.fill(code)
    editor.press("Control+Enter")


def results(page, block):
    return page.locator(f'[data-block="{block}"] .demo-results')


def test_a_reader_edits_makes_mistakes_and_goes_on(site, page, tmp_path):
    start(page, f"{site.url}terms/gd-demo.html")
    status, descend, report = page.locator(".demo-live"), results(page, "Descend"), results(page, "Report")
    expect(status).to_have_attribute("data-agrees", "true")

    run(page, "Descend", SPOIL)
    expect(descend).to_contain_text("draw 0.5488")
    run(page, "Descend", LOOK)
    expect(descend).to_contain_text("False False False ['gd.py', 'helper.py', 'word.txt'] 1")
    expect(descend).to_contain_text("[3.14159265] [] 1.5 28")
    expect(descend).to_contain_text("False 0 0")

    run(page, "Descend", "x = 0\nhidden_division(x)")
    expect(descend).to_contain_text(re.compile(r'Block "Descend", line 2.*ZeroDivisionError', re.S))
    expect(report).to_contain_text("Not run")
    expect(report.locator(".demo-missing")).to_contain_text("ZeroDivisionError")
    assert "secret" not in page.content()
    run(page, "Descend", "x = 1\ny = (")
    expect(descend).to_contain_text(re.compile(r'Block "Descend", line 2.*SyntaxError', re.S))
    run(page, "Descend", "while True: print('x' * 10**5)")
    expect(descend).to_contain_text("stopped at the limit of 10 MB of output")

    run(page, "Descend", "while True: pass")
    expect(status).to_have_attribute("data-state", "running")
    page.locator("button.demo-stop").click()
    expect(status).to_have_attribute("data-state", "stopped")
    run(page, "Descend", "xs = [RATE, START, 1, 7, 1]")
    expect(report).to_contain_text("third step: 7.000 indeed")
    expect(page.locator(".run-notice")).to_contain_text("your own code")
    page.get_by_role("spinbutton", name="START").fill("5")
    page.keyboard.press("Enter")
    expect(report.locator("td").last).to_have_text("5")
    expect(page.locator("[data-block=Choose]")).to_contain_text("START = 5  # @param")
    violations = Axe().run(page).response["violations"]
    assert not [each["id"] for each in violations if each["impact"] in ("serious", "critical")]

    with page.expect_download() as download:
        page.locator("button.demo-save").click()
    download.value.save_as(tmp_path / "gd.py")
    assert "third step: 7.000 indeed" in succeed(sys.executable, "gd.py", cwd=tmp_path)
    assert (tmp_path / "steps.csv").read_text().endswith(",5")

    run(page, "Choose", "RATE = 9\nSTART = 4")
    expect(page.locator("[data-param=RATE]")).to_contain_text(
        "Your code sets this value", use_inner_text=True
    )
    expect(page.locator("[data-param=RATE] [type=range]")).to_be_disabled()

    page.requested.clear()
    page.reload()
    expect(page.locator("[data-block=Descend]")).to_contain_text(
        re.compile(r"1, 7, 1\].*not run it yet", re.S)
    )
    expect(report).to_contain_text("third step: 1.375")
    assert not [url for url in page.requested if "/python/" in url]
    expect(page.locator(".demo-editing .demo-total")).to_be_hidden()
    page.locator("button.demo-edit").click()
    expect(report).to_contain_text("third step: 7.000 indeed")
    page.locator("button.demo-restore").click()
    expect(page.locator("[data-param=RATE] [type=range]")).to_be_enabled()
    expect(page.locator("[data-block=Descend]")).to_contain_text("range(30)")
    assert page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('site-gen'))") == []


def test_sliders_combine_in_a_translated_entry_and_a_drag_does_not_pile_up_runs(site, page):
    page.goto(f"{site.url}es/terms/gd.html?RATE=0.4&START=6")
    value, claim = page.locator("a.value"), page.locator(".claim")
    expect(page.locator(".demo-params-error")).to_contain_text("RATE = 0.4, START = 6")
    assert value.inner_text() == "1.375" and not [url for url in page.requested if "/python/" in url]
    expect(page.locator(".demo-params .demo-total")).to_be_hidden()
    page.locator("button.demo-run").click()
    expect(value).to_have_text("1.040")
    expect(page.locator(".entry-table td").last).to_have_text("2.0")
    expect(page.locator(".demo-params-status")).to_contain_text("1 de 1")

    page.evaluate("""() => {
        window.runs = 0;
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message) { runs++; post.call(this, message); };
        const slider = document.querySelector("[data-param=RATE] [type=range]");
        for (let step = 30; step <= 120; step++) {
            slider.value = step / 100;
            slider.dispatchEvent(new Event("input"));
        }
    }""")
    expect(value).to_have_text("-12.720")
    assert page.evaluate("runs") == 2
    expect(page.locator("math .value")).to_have_text("(−12.7)")
    expect(claim).to_have_attribute("data-state", "failed")
    expect(value).to_have_attribute("href", re.compile(r"gd-demo.html\?RATE=1.2&START=6#value-xs-"))

    page.get_by_role("spinbutton", name="START").fill("2.5")
    page.keyboard.press("Enter")
    expect(page.locator(".demo-params-error")).to_contain_text("entero")
    page.locator(".run-notice button").click()
    expect(value).to_have_text("1.375")
    expect(page).to_have_url(f"{site.url}es/terms/gd.html")


def test_a_notebook_has_magics_and_what_it_displays_is_cleaned(site, page):
    start(page, f"{site.url}terms/cells-demo.html")
    expect(page.locator(".demo-live")).to_have_attribute("data-agrees", "true")
    run(page, "block-2", DISPLAY)
    shown = results(page, "block-2")
    expect(shown).to_contain_text(re.compile("Wall time.*42", re.S))
    cleaned = shown.locator(".demo-display").first.inner_html()
    assert cleaned.startswith('<b class="" style="color:red">bold</b><img><img><a>j</a><i>i</i>')
    assert shown.locator(".demo-figure img").get_attribute("src").startswith("data:image/svg+xml")
    assert not [url for url in page.requested if "example.invalid" in url]

    run(page, "block-2", "display({'application/vnd.plotly.v1+json': {'data': []}}, raw=True)")
    expect(shown).to_contain_text("needs a running notebook")
    run(page, "block-2", "print('\\x1b[31mred\\x1b[0m')")
    expect(shown.locator("[class*=red]")).to_have_text("red")

    run(page, "block-2", "import js\njs.origin")
    expect(shown).to_have_text("'null'")
    with page.expect_download() as download:
        page.locator("button.demo-save").click()
    assert json.loads(download.value.path().read_text())["cells"][-1]["source"] == "import js\njs.origin"


def test_forged_html_gets_nothing_past_the_cleaner(site, page):
    page.goto(f"{site.url}terms/gd-demo.html")
    forged = (
        '<script>alert(1)</script><div class="run-notice quiet" id="a" onclick="alert(1)" data-swap="a">'
        '<iframe src="x"></iframe><a href="../run/files/a.html">a</a><img src="../gd.png"></div>'
    )
    html, kind = page.evaluate(
        """async (forged) => {
          const { Cleaner } = await import("../assets/site-gen/browser/cleaner.js");
          const { allowed } = await (await fetch("../assets/site-gen/browser.json")).json();
          const files = {"../run/files/a.html": btoa("<p>")};
          const part = new Cleaner(allowed, files, location).partsOfRun(forged);
          return [part.firstChild.outerHTML, (await (await fetch(part.querySelector("a").href)).blob()).type];
        }""",
        forged,
    )
    assert re.fullmatch(r'<div class="quiet" data-swap="a"><a href="blob:[^"]+">a</a><img></div>', html)
    assert kind == "application/octet-stream"


def test_a_table_is_compared_and_a_failed_run_quotes_only_final_values(site, page):
    start(page, f"{site.url}terms/table-demo.html")
    expect(page.locator(".demo-live")).to_have_attribute("data-agrees", "false")
    run(page, "Add", "total = 0\n" + "\n" * 9 + "for n in range(5):\n    total += 6 // (3 - n)")
    expect(results(page, "Add")).to_contain_text("ZeroDivisionError")
    assert "total = " not in results(page, "Add").inner_text()
    page.locator('[data-block="End"]').get_by_role("textbox").fill("1 / 0")
    run(page, "Add", "\n" * 9 + "total = 7")
    expect(results(page, "Add")).to_contain_text("total = 7")

    page.route("**/*pytz*", lambda route: route.abort())
    run(page, "End", "import pytz")
    expect(page.locator(".demo-live")).to_contain_text("could not be downloaded")


def test_a_page_that_is_older_than_the_site_asks_for_a_reload(site, page):
    manifest = json.loads((site.site / "terms/wide.browser.txt").read_text())
    page.route("**/wide.browser.txt", lambda route: route.fulfill(json=manifest | {"digest": "newer"}))
    start(page, f"{site.url}terms/wide-demo.html")
    expect(page.locator(".demo-live")).to_contain_text("Reload the page")
    expect(page.get_by_role("textbox", name="Code")).to_have_count(0)


def test_the_page_says_when_the_browser_is_not_up_to_a_demo(site, page):
    status = page.locator(".demo-live")
    start(page, f"{site.url}terms/wide-demo.html")
    expect(status).to_have_attribute("data-agrees", "false")
    start(page, f"{site.url}terms/lacking-demo.html")
    expect(status).to_contain_text("needs yaml")
    expect(status.get_by_role("link", name="Colab")).to_be_visible()
    page.route("**/*.wasm", lambda route: route.abort())
    start(page, f"{site.url}terms/gd-demo.html")
    expect(status).to_contain_text("could not be downloaded")
    expect(results(page, "Report")).to_contain_text("third step: 1.375")
