"""The live preview."""

import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect
from support import PROGRAMS, demos_that_wrote, fetch, has_ended, wait_until

from site_gen.publish.serve import server as preview_server

expect.set_options(timeout=60_000)
ENDLESS = "open('started', 'w').close()\nwhile True:\n    __import__('time').sleep(0.1)"


@pytest.fixture
def preview(book):
    book.put("demos/n.txt", "first")
    book.demo("a", "print(open('n.txt').read())", inputs="n.txt")
    with book.previewed() as server:
        wait_for(server, "terms/a-demo.html", "first")
        yield server


def wait_for(preview, address, words):
    wait_until(lambda: words.encode() in (preview.get(address) or b""))


@pytest.mark.slow
def test_the_browser_follows_edits_and_shows_errors(book, preview, browser):
    with browser.new_page() as page:
        page.goto(f"{preview.url}terms/a-demo.html")
        for path, content, shown in [
            ("demos/n.txt", "second", "second"),
            ("demos/a.py", "print('<b>' + 1)", "demos/a.py:1: in block 'setup': TypeError"),
            ("demos/a.py", "print('mended')", "mended"),
            ("entries/a.yaml", "nmae: a", "did you mean 'name'"),
            ("entries/a.yaml", "name: renamed\ndescription: x", "renamed"),
            ("templates/demo.html", "{{ nothing }}", "templates/demo.html:1: UndefinedError"),
            ("templates/demo.html", "our template", "our template"),
        ]:
            book.put(path, content)
            expect(page.locator("body")).to_contain_text(shown)
    assert not book.site.exists()


@pytest.mark.slow
def test_an_endless_demo_holds_up_nothing_and_ends_when_it_is_saved_again(book, preview):
    book.entry("quoting", "It is {{ a.x }}.")
    book.put("demos/a.py", ENDLESS)
    [endless] = wait_until(lambda: demos_that_wrote("started", preview))
    book.entry("other", "Typed meanwhile.")
    wait_for(preview, "terms/other.html", "Typed meanwhile.")
    assert b"Running a." in urlopen(preview.url).read() and not has_ended(endless.pid)
    book.put("demos/a.py", "x = 40 + 2")
    wait_for(preview, "terms/quoting.html", ">42<")
    wait_until(lambda: has_ended(endless.pid))
    assert b"Running" not in urlopen(preview.url).read()


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP])
def test_a_preview_that_is_ended_leaves_no_temporary_folder(book, tmp_path, monkeypatch, how):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    book.entry("a", "Some words.")
    with book.previewed() as preview:
        wait_for(preview, "terms/a.html", "Some words.")
        assert any(temporary.iterdir())
        preview.send_signal(how)
        preview.wait()
    assert not any(temporary.iterdir())


@pytest.mark.slow
def test_a_missing_file_is_noticed_wherever_it_appears(book, preview, tmp_path):
    outside = tmp_path / "not/yet/n.txt"
    source = f"print(open('../assets/n.txt').read() + open({str(outside)!r}).read())"
    book.demo("b", source, inputs="../assets/n.txt", reads=str(outside))
    assert any("no file matches" in line for line in preview.stdout)
    book.put("assets/n.txt", "for")
    assert any("FileNotFoundError" in line for line in preview.stdout)
    book.put(outside, "ty")
    wait_for(preview, "terms/b-demo.html", "forty")


@pytest.mark.slow
def test_warnings_show_in_the_corner_and_nothing_is_printed_twice(book, preview):
    def printed_until(words):
        lines = []
        for line in preview.stdout:
            lines.append(line)
            if words in line:
                break
        return "".join(lines)

    book.entry("warned", r"It is \emph{so}.")
    assert "Built in" not in printed_until("warning:").splitlines()[-1]
    assert b"1 warning</summary>" in urlopen(preview.url).read()
    book.entry("broken", "A [[dead link]].")
    assert "warning:" not in printed_until("dead link")
    book.put("entries/broken.yaml", "# The line moves.\nname: broken\ndescription: A [[dead link]].")
    said = printed_until("as before")
    assert "warning:" not in said and "dead link" not in said


@pytest.mark.slow
def test_an_editors_files_and_our_own_results_change_nothing(book, preview):
    def version():
        return urlopen(f"{preview.url}terms/a.html").read().partition(b"changes/")[2][:8].decode()

    book.entry("b", "One.")
    wait_for(preview, "terms/b.html", "One.")
    with socket.create_connection(("127.0.0.1", int(preview.url.split(":")[2][:-1]))) as waiting:
        waiting.sendall(f"GET /.site-gen/changes/{version()} HTTP/1.0\r\n\r\n".encode())
        for name in ("entries/.a.yaml.swp", "entries/a.yaml~", "entries/4913", "demos/#a.py#", "notes.txt"):
            book.put(name, "x")
        book.cli("build")  # It reuses the result, and is far slower than a refresh would be.
        waiting.setblocking(False)
        with pytest.raises(BlockingIOError):
            waiting.recv(1)


@pytest.mark.slow
def test_it_shows_drafts_and_a_forced_run(book, preview):
    book.demo("dice", "import uuid\nprint(uuid.uuid4())")
    book.entry("secret", draft=True)
    wait_for(preview, "terms/secret.html", "This is a draft")
    wait_for(preview, "terms/dice-demo.html", "demo-output")
    wait_for(preview, "terms/dice-demo.html", book.cli("run", "dice", "--force").split("\n   ")[1][:36])


@pytest.mark.slow
def test_every_page_reloads_but_a_demos_own_files_stay_as_they_are(book, preview):
    book.put("docs/data-files/guide.md", "# Guide")
    book.put("demos/b.html", "<p>before")
    book.demo("b", "open('b.html', 'w').write('<p>after')", inputs="b.html")
    wait_for(preview, "terms/b-files/b.html", "after")
    assert urlopen(f"{preview.url}terms/b-inputs/b.html").read() == b"<p>before"
    assert b"/.site-gen/changes/" in urlopen(f"{preview.url}data-files/guide.html").read()


@pytest.mark.slow
def test_a_port_in_use_is_a_clear_error(book, preview):
    assert "--port" in book.cli("serve", "--port", preview.url.split(":")[2].strip("/"), status=1)


@pytest.mark.slow
def test_plain_mkdocs_serves_the_site_and_follows_edits(book):
    book.demo("a", "print('first')")
    command = [PROGRAMS / "mkdocs", "serve", "--livereload", "-a", "127.0.0.1:0"]
    with psutil.Popen(command, cwd=book.root) as server:
        try:
            [listening] = wait_until(server.net_connections)
            page = f"http://127.0.0.1:{listening.laddr.port}/ml/terms/a-demo.html"
            wait_until(lambda: b"first" in (fetch(page) or b""))
            book.put("demos/a.py", "print('sec' + 'ond')")
            wait_until(lambda: b"second" in (fetch(page) or b""))
        finally:
            server.terminate()


@pytest.mark.slow
def test_a_request_waits_a_moment_for_pages_that_are_being_made(monkeypatch):
    with preview_server.PreviewServer(0) as server, ThreadPoolExecutor(2) as threads:
        threads.submit(server.serve_forever)
        try:
            server.show(preview_server.Snapshot({"a.txt": lambda: b"old"}))
            server.expect_next_snapshot()
            assert fetch(f"{server.url}a.txt") == b"old"
            monkeypatch.setattr(preview_server, "NEXT_SNAPSHOT_WAIT_SECONDS", 60)
            server.expect_next_snapshot()
            answer = threads.submit(fetch, f"{server.url}a.txt")
            wait([answer], timeout=0.2)  # A request that did not wait would be answered by now.
            server.show(preview_server.Snapshot({"a.txt": lambda: b"new"}))
            assert answer.result() == b"new"
        finally:
            server.shutdown()


@pytest.mark.slow
def test_a_running_demo_shows_its_time_its_line_and_its_output(book, browser):
    source = "N = 0  # @param [0, 1] {type:'raw'}\ndef spin():\n    while N: pass\nprint('<begun>')\nspin()"
    book.demo("a", source)
    with book.previewed() as server, browser.new_page() as page:
        page.goto(f"{server.url}terms/a.html")
        status = page.locator("#site-gen-status", has_text="demos/a.py:3: while N: pass")
        status.wait_for(timeout=120_000)
        assert re.search(r"(?s)a with N = 1 has run for \d+ s.*\| <begun>", status.inner_text())


@pytest.mark.slow
def test_a_limit_is_reported_at_the_line_that_was_running(book):
    book.demo("a", "import time\nprint(1)\ntime.sleep(600)", timeout=3)
    assert "demos/a.py:3: in block 'setup': stopped at the limit" in book.cli("build", status=1)


@pytest.mark.slow
def test_broken_entries_leave_the_other_pages_alone(book):
    book.entry("sound", "Unlike [[unread]], [[dangling]], [[lost]] and [[crashing]] at {{ crashing.x }}.")
    book.put("entries/unread.yaml", "name: [")
    book.entry("dangling", "A [[dead link]] and $\\nosuchmacro$.", draft=True)
    book.entry("lost", demos="gone.py")
    book.demo("crashing", "x = 1 / 0")
    book.demo("misquoted", "x = 1")
    book.entry("misquoted", "{{ misquoted.y }}")
    book.put("translations/es/sound.yaml", "name: sano")
    with book.previewed() as server:
        wait_until(lambda: not (server.get("terms/misquoted.html") or server.get("terms/crashing.html")))
        for address in (
            "index.html",
            "browse/a-z.html",
            "browse/demos.html",
            "es/terms/sound.html",
            "terms.json",
        ):
            assert server.get(address), address
        for key in ("unread", "dangling", "lost", "crashing-demo"):
            assert server.get(f"terms/{key}.html") is None, key
        with urlopen(f"{server.url}terms/sound.html") as reply:
            assert b"ZeroDivisionError" in reply.read()
