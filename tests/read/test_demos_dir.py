"""Demos may stay in another folder of the repository, and may share inputs."""

import pytest
from support import Book, wait_until

OPTIONS = {"demos_dir": "../code", "inputs": ["shared.py"]}


@pytest.fixture
def web(tmp_path):
    book = Book(tmp_path / "web", options=OPTIONS, repo_url="https://github.com/acme/book")
    book.put("../code/shared.py", "FACTOR = 6")
    book.put("../data/n.txt", "7")
    book.put("../code/a.py", "import shared\nprint(shared.FACTOR * int(open('../data/n.txt').read()))")
    book.entry("a", demos=[{"script": "a.py", "inputs": "../data/n.txt"}])
    book.put(".gitignore", "/site/\n/.cache/")
    for command in (["init", "-b", "main", ".."], ["add", "-A", ".."], ["commit", "-m", "Edit"]):
        book.git(*command)
    return book


@pytest.mark.slow
def test_build_verify_diff_and_new_follow_the_folder(web):
    web.cli("verify")
    assert web.printed("a") == "42\n"
    web.put("../code/shared.py", "FACTOR = 1")
    assert "the input `shared.py` changed" in web.cli("diff")
    web.cli("build")
    assert web.printed("a") == "7\n"
    web.put("../data/other.txt", "1")
    web.put("../code/a.py", "open('../data/other.txt')")
    said = web.cli("build", status=1)
    assert "../code/a.py:1" in said and "add ../data/other.txt to its 'inputs'" in said
    web.cli("new", "b")
    assert (web.root / "../code/b.py").exists()


@pytest.mark.slow
def test_the_preview_watches_the_folder(web):
    with web.previewed() as server:
        wait_until(lambda: b"<samp>42" in (server.get("terms/a-demo.html") or b""))
        web.put("../code/shared.py", "FACTOR = 8")
        wait_until(lambda: b"<samp>56" in (server.get("terms/a-demo.html") or b""))


@pytest.mark.parametrize(
    ("folder", "words"), [("../..", "git repository"), ("..", "may not hold"), ("../gone", "no folder")]
)
def test_a_folder_that_cannot_be_used(web, folder, words):
    web.configure({"demos_dir": folder})
    assert words in web.cli("check", status=1)


def test_a_file_among_the_entries_that_nothing_reads_gets_a_warning(book):
    book.put("entries/terms.csv", "name,description")
    book.put("entries/README.md", "")
    assert [str(warning.place) for warning in book.read().warnings] == ["entries/terms.csv:1"]
