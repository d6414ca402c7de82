"""Every value of a parameter is run, and its control shows that run."""

import json
import re
import signal
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from support import Book, contents, demos_that_wrote, serving, text_of, wait_until

expect.set_options(timeout=30_000)
DESCENT = (
    """
    from pathlib import Path
    # %% Choose
    RATE = 0.25  # @param {type:"slider", min:0.25, max:1.25, step:0.5}
    # Where the descent starts
    START = "<b>far</b>"  # @param ["<b>far</b>", "near & by", "nowhere"]
    Path("same.txt").write_text("always")
    # %% Descend
    x = {"<b>far</b>": 4, "near & by": 2}[START]
    for step in range(30):
        x -= RATE * 2 * (x - 1)
        if abs(x) > 5:
            print("far off")
    # %% Report
    print(f"rate {RATE} from {START} ends at {x:.3f}")
    print(f"[{'ok' if abs(x - 1) < 1e-3 else 'FAIL'}] it comes close")
    print("[ok] it arrives, or not" if x == x else "")
    Path("gd.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="{RATE * 100}" height="900"/>')
    # %% Go on
"""
    + "    x += 0\n" * 80
)


def write(book):
    book.demo("gd", DESCENT)
    claims = [{"text": "Maybe.", "check": "or not"}, {"text": "Near.", "check": "comes close"}]
    book.entry("gd", "It ends at {{ gd.x:.1f }}.", claims=claims)
    book.put("translations/es/gd.yaml", "name: descenso\ndescription: Baja.")
    book.said = book.cli("build")
    return book


def tried(said):
    return sorted(re.findall(r"tried \w+ with (.*)", said))


def choices(page):
    controls = page.select(".demo-param")
    found = {}
    for control in controls:
        found |= {each["label"]: each.get("url") for each in json.loads(control["data-settings"])["choices"]}
    return found


def parts(book, label, name="gd"):
    url = choices(book.page(f"terms/{name}-demo.html"))[label]
    return book.page(url.removeprefix("../"))


@pytest.fixture(scope="module", params=[[], ["navigation.instant"]], ids=["plain", "instant"])
def served(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("controls")
    with serving(root) as url:
        url += "book/site/"
        book = write(Book(root / "book", site_url=url, theme={"name": "material", "features": request.param}))
        book.url, book.is_instant = url, bool(request.param)
        yield book


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1400, "height": 700})
    page.requested, errors = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@pytest.mark.slow
def test_other_values_may_fail_and_stay_off_the_page(served):
    assert tried(served.said) == ["RATE = 0.75", "RATE = 1.25", "START = near & by", "START = nowhere"]
    assert "also pass at 2 of 4 other values" in served.said
    assert "rate 0.25" in served.printed("gd") and "rate 1.25" not in served.printed("gd")
    assert "RATE = 0.25  # @param" in (served.site / "terms/gd.py").read_text()
    assert text_of(served.page("terms/gd.html").select_one("a.value")) == "1.0"

    diverged, crashed = parts(served, "1.25"), parts(served, "nowhere")
    assert text_of(diverged.select_one(".check.check-failed")) == "[FAIL] it comes close"
    assert "KeyError: 'nowhere'" in text_of(crashed.select_one("[data-swap^=outputs-2] .demo-error"))
    assert "Not run" in text_of(crashed.select_one("[data-swap=notes-3]"))
    # The reason also stands in the place of each output that has a control below it.
    assert "KeyError: 'nowhere'" in text_of(crashed.select_one("[data-swap=outputs-3-0] .demo-missing"))
    assert text_of(crashed.select_one(".value")) == "missing"
    assert {mark["data-state"] for mark in crashed.select("[data-swap^=claim-]")} == {"unreached"}
    files = contents(served.site)
    assert [sum(name.endswith(end) for name in files) for end in ("same.txt", "gd.svg")] == [1, 3]


@pytest.mark.slow
def test_only_what_changed_runs_again(book):
    book.demo("a", 'N = 1  # @param {type:"slider", min:0, max:2}\nprint(6 // N)')
    assert tried(book.cli("build")) == ["N = 0", "N = 2"]
    book.entry("b")
    assert tried(book.cli("build")) == []
    book.put("demos/a.py", 'N = 2  # @param {type:"slider", min:0, max:2}\nprint(6 // N)')
    said = book.cli("build")
    assert tried(said) == [] and "0 ran" in said and book.printed("a") == "3\n"
    book.cli("run", "--force", "a")
    assert tried(book.cli("build")) == ["N = 0", "N = 1"]
    book.put("demos/a.py", 'N = 0  # @param {type:"slider", min:0, max:2}\nprint(6 // N)')
    assert "ZeroDivisionError" in book.cli("build", status=1)


@pytest.mark.slow
def test_a_value_that_was_interrupted_is_not_taken_for_a_crash(book):
    source = "import time\nN = 0  # @param [0, 1]\nopen(f'began-{N}', 'w')\ntime.sleep(N * 500)"
    book.demo("a", source, timeout=600)
    for _ in range(2):
        with book.start("build") as build:
            wait_until(lambda: build.poll() is not None or demos_that_wrote("began-1", build))
            assert build.poll() is None, build.stdout.read()
            build.terminate()
            build.communicate()


def test_a_notebook_has_controls_too(book):
    source = ["#@title Form\n", 'word = "hi" #@param {type:"string"}\n', "n = 2 #@param [2, 3]\n", "word * n"]
    cell = {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}
    book.put(
        "demos/a.ipynb", json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})
    )
    book.entry("a", demos=["a.ipynb"])
    book.cli("build")
    assert list(choices(book.page("terms/a-demo.html"))) == ["2", "3"]
    shown = parts(book, "3", "a")
    assert book.page("terms/a-demo.html").select_one("[data-literal=n]").text == "2"
    assert text_of(shown.select_one(".demo-output")) == "'hihihi'"


@pytest.mark.slow
def test_a_preview_shows_the_written_values_first(book):
    slow = 'import time\nWAIT = 0  # @param {type:"slider", min:0, max:550, step:50}\ntime.sleep(WAIT)'
    book.demo("slow", slow + "\nprint('woke up')", timeout=600)
    book.demo("quick", "print('first')")
    with book.previewed() as server:

        def shown(name):
            return BeautifulSoup(server.get(f"terms/{name}-demo.html") or "", "html.parser")

        wait_until(lambda: shown("slow").select(".demo-output"))
        assert not choices(shown("slow"))
        book.put("demos/quick.py", "N = 1  # @param [1, 2]\nprint('second', N)")
        wait_until(lambda: "second 1" in shown("quick").get_text())
        book.put("demos/slow.py", "print('no wait')")
        url = wait_until(lambda: choices(shown("quick")).get("2"))
        assert b"second 2" in server.get(url.removeprefix("../"))


@pytest.mark.slow
def test_the_keyboard_swaps_code_output_figure_and_checks(served, page):
    page.goto(served.url + "terms/gd.html")
    page.wait_for_load_state("networkidle")
    page.evaluate("window.stayed = true")
    page.locator(".demo-card").click()
    slider, report = page.get_by_role("slider", name="RATE"), page.locator("[data-block=Report]")
    expect(slider).to_have_attribute("aria-valuetext", "0.25")
    assert page.evaluate("Boolean(window.stayed)") == served.is_instant
    assert not [url for url in page.requested if url.endswith(".txt")]

    page.get_by_role("link", name="Try another value").click()
    expect(slider).to_be_in_viewport()
    top = slider.bounding_box()["y"]
    slider.press("End")
    expect(report).to_contain_text("rate 1.25 from <b>far</b> ends at 575254.178")
    assert abs(slider.bounding_box()["y"] - top) < 2
    expect(slider).to_be_focused()
    expect(page.locator("[data-block=Choose] .changed")).to_have_text(["1.25"])
    expect(report.locator(".demo-output .changed")).to_have_text(
        [re.compile("rate 1.25"), re.compile("close")]
    )
    expect(report.locator(".demo-figure.changed")).to_be_visible()
    expect(page.locator("#value-x")).to_contain_text("575254.2")
    expect(page.locator(".run-notice")).to_contain_text("RATE = 1.25. The text was written for RATE = 0.25.")
    expect(page.locator(".run-notice")).to_be_in_viewport()
    expect(page.locator(".demo-downloads")).to_contain_text("The downloads have RATE = 0.25")
    assert report.locator("img").evaluate("picture => picture.naturalWidth") == 125
    expect(page.locator("[data-block=Choose] .demo-code")).to_contain_text("RATE = 1.25")
    expect(page.locator(".demo-total")).to_have_text(["1 of 2 checks passed"] * 4)
    expect(page).to_have_url(served.url + "terms/gd-demo.html?RATE=1.25#control-RATE")
    violations = Axe().run(page).response["violations"]
    assert not [each["id"] for each in violations if each["impact"] in ("serious", "critical")]

    report.locator("h2 a").click()
    expect(page).to_have_url(served.url + "terms/gd-demo.html?RATE=1.25#block-report")
    page.get_by_role("combobox", name="Where the descent starts").select_option("nowhere")
    expect(page.locator(".demo-params-error").first).to_contain_text(
        "no run with START = nowhere, RATE = 1.25"
    )
    expect(report).to_contain_text("rate 1.25")
    slider.press("Home")
    expect(page.locator(".demo-params-status").first).to_contain_text("stopped with an error")
    page.get_by_role("button", name="Reset").first.press("Enter")
    expect(report).to_contain_text("rate 0.25")
    expect(page).to_have_url(served.url + "terms/gd-demo.html#block-report")


@pytest.mark.slow
def test_the_address_chooses_a_value_in_every_language(served, page):
    page.goto(served.url + "es/terms/gd-demo.html?RATE=0.75")
    expect(page.locator("[data-block=Report]")).to_contain_text("rate 0.75")
    assert page.locator(".demo-figure img").evaluate("picture => picture.naturalWidth") == 75
    page.goto(served.url + "terms/gd-demo.html?RATE=7")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "0.25")
    expect(page.locator(".demo-params-error").first).to_have_text("RATE takes a number from 0.25 to 1.25.")


@pytest.mark.slow
def test_an_entry_shows_one_run_and_hands_it_on(served, page):
    page.goto(served.url + "terms/gd.html")
    page.get_by_role("combobox").select_option("nowhere")
    expect(page.locator("a.value")).to_have_text("missing")
    expect(page.locator(".claim").first).to_have_attribute("data-state", "unreached")
    expect(page.locator(".previews .passed")).to_have_count(0)
    expect(page.locator(".demo-picture")).to_contain_text("KeyError")
    page.locator(".demo-card").click()
    expect(page).to_have_url(served.url + "terms/gd-demo.html?START=nowhere")
    page.locator(".demo-embed summary").click()
    page.locator(".demo-embed select").select_option("dark")
    expect(page.locator(".demo-embed pre")).to_contain_text(
        "gd-embed.html?START=nowhere&amp;color-scheme=dark"
    )
    expect(page.locator(".demo-embed-local")).to_be_visible()
    page.goto(served.url + "terms/gd-embed.html?color-scheme=dark")
    expect(page.locator("body")).to_have_css("color-scheme", "dark")


@pytest.mark.slow
def test_without_python_one_parameter_moves_at_a_time(book, page):
    book.configure({"pyodide": False})
    write(book)
    with serving(book.site) as url:
        page.goto(f"{url}terms/gd-demo.html?RATE=1.25")
        page.get_by_role("combobox", name="START").select_option("near & by")
        expect(page.locator("[data-block=Report]")).to_contain_text("rate 0.25 from near & by")
        expect(page.locator("button.demo-run, button.demo-edit, input[type=number]")).to_have_count(0)
    page.goto((book.site / "terms/gd.html").as_uri())
    expect(page.get_by_text("needs a web server").first).to_be_visible()


def test_a_value_is_missing_only_if_the_run_ended_before_it_was_final(book):
    book.demo("a", "N = 1  # @param [1, 2]\nearly = 10 * N\nlate = 0\nassert N == 1\nlate = 5")
    book.entry("a", "{{ a.early }} and {{ a.late }}")
    book.cli("build")
    assert [text_of(value) for value in parts(book, "2", "a").select(".value")] == ["20", "missing"]


def test_the_build_names_the_values_that_it_leaves_out(book):
    book.demo("a", f"N = 0  # @param {list(range(14))}")
    assert "runs 12 values of N, and leaves out 3, 10." in book.cli("build")
    assert len(choices(book.page("terms/a-demo.html"))) == 14


def assert_directly_below(output, control):
    for element in (output, control):
        expect(element).to_be_in_viewport(ratio=0.99)
    above, below = output.bounding_box(), control.bounding_box()
    assert 0 <= below["y"] - above["y"] - above["height"] < 30
    assert below["x"] <= above["x"] + above["width"] / 2 <= below["x"] + below["width"]


@pytest.mark.slow
@pytest.mark.parametrize("width", [1280, 390])
def test_a_shared_address_opens_at_the_control_below_what_it_changes(served, page, width):
    page.set_viewport_size({"width": width, "height": 700})
    for address, output, name in [
        ("terms/gd-demo.html?RATE=1.25", ".demo-figure.changed img", "RATE"),
        ("terms/gd-demo.html?START=near+%26+by", ".demo-capped:has(.changed)", "START"),
        ("terms/gd.html?RATE=1.25", ".entry-figure img", "RATE"),
        ("index.html?RATE=1.25", ".home-featured img", "RATE"),
    ]:
        page.goto(served.url + address)
        expect(page.locator(".run-notice")).to_be_attached()
        assert_directly_below(page.locator(output), page.locator(f".demo-params:has([data-param={name}])"))


@pytest.mark.slow
def test_the_embed_page_fits_its_iframe(served, page):
    snippet = BeautifulSoup(
        served.page("terms/gd-demo.html").select_one(".demo-embed pre").text, "html.parser"
    )
    page.set_viewport_size({"width": 700, "height": int(snippet.iframe["height"])})
    page.goto(snippet.iframe["src"])
    slider = page.get_by_role("slider")
    before = slider.bounding_box()
    slider.press("End")
    expect(page.locator(".embed-checks li:has(.failed)")).to_have_text("it comes close")
    expect(page.locator("img")).to_have_js_property("naturalWidth", 125)
    expect(page.locator(".demo-link")).to_have_attribute("href", served.url + "terms/gd-demo.html?RATE=1.25")
    assert slider.bounding_box() == pytest.approx(before, abs=2)
    assert_directly_below(page.locator("img"), page.locator(".demo-params"))
    assert page.evaluate("({scrollWidth: w, scrollHeight: h} = document.documentElement, [w, h])") == [
        700,
        500,
    ]
    violations = Axe().run(page).response["violations"]
    assert not [each["id"] for each in violations if each["impact"] in ("serious", "critical")]


@pytest.mark.slow
def test_the_embed_page_takes_the_themes_palette(book, page):
    book.demo("fit", "print(1)")
    book.entry("fit")
    book.configure(theme={"name": "material", "palette": {"primary": "teal", "scheme": "slate"}})
    book.cli("build")
    page.goto((book.site / "terms/fit-embed.html").as_uri())
    expect(page.locator("body")).to_have_css("--sg-primary", "#009485")
    expect(page.locator("body")).to_have_css("color-scheme", "dark")


@pytest.mark.slow
def test_the_home_page_marks_each_claim_and_hands_its_value_on(served, page):
    page.goto(served.url)
    marks = page.locator(".claim [role=img]")
    expect(marks).to_have_class(["passed", "passed"])
    page.get_by_role("slider").press("End")
    expect(marks).to_have_class(["passed", "failed"])
    expect(page.locator(".home-featured img")).to_have_js_property("naturalWidth", 125)
    page.locator(".demo-link").click()
    expect(page.locator("[data-block=Report]")).to_contain_text("rate 1.25")


@pytest.mark.slow
def test_a_picture_that_failed_is_requested_again(served, page):
    page.goto(served.url)
    slider, picture = page.get_by_role("slider"), page.locator(".home-featured img")
    expect(picture).to_have_js_property("naturalWidth", 25)
    page.route("**/*.svg", lambda route: route.abort())
    slider.press("End")
    expect(page.locator(".demo-params-error")).to_be_visible()
    expect(slider).to_have_attribute("aria-valuetext", "0.25")
    page.unroute("**/*.svg")
    slider.press("End")
    expect(picture).to_have_js_property("naturalWidth", 125)


@pytest.mark.slow
def test_a_vertical_swipe_scrolls_and_a_sideways_one_slides(served, browser):
    page = browser.new_page(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    page.goto(served.url + "terms/gd-demo.html")
    slider, session, requested = page.get_by_role("slider"), page.context.new_cdp_session(page), []
    page.on("request", lambda request: request.url.endswith(".txt") and requested.append(request.url))

    def swipe(start, right, down):
        slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
        box, scrolled = slider.bounding_box(), page.evaluate("scrollY")
        for step in range(11):
            x = box["x"] + box["width"] * (start + right * step / 10)
            points = [{"x": x, "y": box["y"] + box["height"] / 2 + down * step / 10}]
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return scrolled

    swipe(0.05, 0.9, 0)
    expect(page.locator("[data-block=Report]")).to_contain_text("rate 1.25")
    swipe(0.5, 0, 0)
    expect(page.locator("[data-block=Report]")).to_contain_text("rate 0.75")
    scrolled, count = swipe(0.05, 0.02, -150), len(requested)
    page.wait_for_function(f"scrollY > {scrolled}")
    expect(slider).to_have_value("1")
    assert len(requested) == count and page.url.endswith("RATE=0.75")
    page.close()


@pytest.mark.slow
def test_code_and_the_bibtex_record_can_be_copied(served, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for address, text in [("gd-demo", "from pathlib import Path"), ("gd", "@")]:
        page.goto(f"{served.url}terms/{address}.html")
        fold = page.locator("details:has(.demo-code, .entry-bibtex)")
        fold.locator("summary").click()
        fold.get_by_role("button", name="Copy").click()
        expect(fold.get_by_role("button", name="Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()").startswith(text)


@pytest.mark.slow
def test_a_late_or_lost_answer_never_shows_the_wrong_value(served, page):
    held = []
    page.route("**/*.txt", lambda route: held.append(route))
    page.goto(served.url + "terms/gd-demo.html")
    slider, report = page.get_by_role("slider"), page.locator("[data-block=Report]")

    def press(key):
        count = len(held)
        slider.press(key)
        wait_until(lambda: page.evaluate("true") and len(held) > count)

    press("End")
    expect(page.locator(".demo-params-loading").last).to_be_visible()
    expect(report.locator(".demo-capped")).to_have_css("opacity", "0.45")
    held[0].abort()
    expect(page.locator(".demo-params-error").last).to_be_visible()
    expect(report.locator(".demo-capped")).to_have_css("opacity", "1")
    expect(slider).to_have_attribute("aria-valuetext", "0.25")

    press("ArrowRight")
    press("ArrowRight")
    held[2].continue_()
    expect(report).to_contain_text("rate 1.25")
    held[1].continue_()
    answers = "document.querySelector('demo-controls').demo.partsPromiseByUrl.values()"
    page.evaluate(f"Promise.all({answers}).then(() => {{}})")
    expect(report).to_contain_text("rate 1.25")
    expect(page.locator(".demo-params-error").last).to_be_hidden()


@pytest.mark.slow
def test_without_javascript_there_is_no_control(served, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto(served.url + "terms/gd-demo.html")
    expect(page.locator("[data-block=Report]")).to_contain_text("rate 0.25")
    expect(page.locator(".demo-params").first).to_be_hidden()
    page.close()


@pytest.mark.slow
def test_a_claim_leads_to_its_own_check_below_the_header(served, page):
    page.goto(served.url + "terms/gd.html")
    page.wait_for_load_state("networkidle")
    page.locator(".claim a").first.scroll_into_view_if_needed()
    if served.is_instant:  # Material stores the position late, and would apply it to the next page.
        page.wait_for_function("(history.state?.y ?? 0) === scrollY")
    page.locator(".claim a").first.click()
    check, header = page.locator(".check:target"), page.locator(".site-header")
    expect(check).to_have_text("[ok] it arrives, or not")
    expect(check).to_be_focused()
    assert check.bounding_box()["y"] >= header.bounding_box()["height"]

    scrolled = page.evaluate("scrollY")
    header.locator("a").first.focus()
    assert page.evaluate("scrollY") == scrolled > 0

    link = page.locator("[data-block=Descend] h2 a")
    link.evaluate("link => { scrollBy(0, link.getBoundingClientRect().top - 5); link.focus(); }")
    assert link.bounding_box()["y"] >= header.bounding_box()["height"]


def test_a_value_at_which_a_check_never_ran_is_no_pass(book):
    book.demo("a", "R = 1  # @param [1, 2, 3]\nif R < 3:\n    print('[ok] a')")
    assert "also pass at 1 of 2 other values" in book.cli("build")


def test_a_run_that_exits_before_its_checks_says_so(book):
    source = (
        "import sys\nR = 1  # @param [1, 2]\nprint('[ok] a')\nif R == {}:\n    sys.exit()\nprint('[ok] b')"
    )
    book.demo("a", source.format(2))
    book.demo("b", source.format(1))
    book.cli("build")
    whole = [book.page("terms/a-demo.html"), parts(book, "2", "b")]
    cut = [book.page("terms/b-demo.html"), parts(book, "2", "a")]
    for pages, words in [(whole, "2 of 2 checks passed"), (cut, "The run did not reach all of its checks")]:
        for page in pages:
            assert set(map(text_of, page.select("[data-swap=verdict]"))) == {words}


def waiting_variant(book, gate, **options):
    """Start a build, and return it with the process of a variant that waits until `gate` exists."""
    source = f"""
        import os, time
        N = 0  # @param [0, 1]
        open(f"began-{{N}}", "w")
        while N and not os.path.exists({str(gate)!r}):
            time.sleep(0.05)
        print("through")
    """
    book.demo("a", source, **options)
    build = book.start("build", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    return build, wait_until(lambda: demos_that_wrote("began-1", build))[0]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGSTOP])
def test_an_accident_is_neither_published_nor_stored(book, tmp_path, how):
    build, variant = waiting_variant(book, tmp_path / "gate", timeout=4)
    variant.send_signal(how)
    assert "the run with N = 1 was interrupted" in build.communicate()[0] and build.returncode == 1
    (tmp_path / "gate").touch()
    assert tried(book.cli("build")) == ["N = 1"] and "through" in text_of(parts(book, "1", "a"))


@pytest.mark.slow
def test_the_time_in_which_the_machine_sleeps_does_not_count(book, tmp_path):
    build, variant = waiting_variant(book, tmp_path / "gate", timeout=5)
    for process in (build, variant):
        process.send_signal(signal.SIGSTOP)
    time.sleep(6)
    (tmp_path / "gate").touch()
    for process in (build, variant):
        process.send_signal(signal.SIGCONT)
    assert "also pass at 1 of 1" in build.communicate()[0]


@pytest.mark.slow
def test_a_value_that_never_ends_is_published_as_such(book):
    book.demo("a", "N = 0  # @param [0, 1]\nwhile N: pass", timeout=2)
    book.cli("build")
    assert "stopped at the limit of 2 s" in text_of(parts(book, "1", "a"))
