"""The live preview."""

import re
import time
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture
def preview(book):
    book.put("demos/n.txt", "first")
    book.demo("a", "print(open('n.txt').read())", inputs="n.txt")
    server = book.start("serve", "--port", "0")
    server.url = re.search(r"http://\S+", server.stdout.readline())[0]
    yield server
    server.terminate()
    server.wait()


def test_the_browser_follows_edits_and_shows_errors(book, preview, browser):
    with browser.new_page() as page:
        page.goto(f"{preview.url}terms/a-demo.html")
        for path, content, shown in [
            ("demos/n.txt", "second", "second"),
            ("demos/a.py", "print('<b>' + 1)", "demos/a.py:1: in block 'setup': TypeError"),
            ("demos/a.py", "print('mended')", "mended"),
            ("entries/a.yaml", "nmae: a", "did you mean 'name'"),
            ("entries/a.yaml", "name: renamed\ndescription: x", "renamed"),
            ("templates/demo.html", "our template", "our template"),
        ]:
            book.put(path, content)
            expect(page.locator("body")).to_contain_text(shown)
    assert not book.site.exists()


def test_it_does_not_loop_on_its_own_output(preview):
    with urlopen(f"{preview.url}terms/a-demo.html") as response:
        assert b"first" in response.read()
    time.sleep(1.5)  # many polls long
    preview.terminate()
    assert preview.stdout.read().count("Built in") == 1


def test_a_port_in_use_is_a_clear_error(book, preview):
    assert "--port" in book.cli("serve", "--port", preview.url.split(":")[2].strip("/"), status=1)
