"""Deploying to a local bare repository."""

from urllib.parse import unquote

import pytest
from support import succeed


@pytest.fixture
def remote(book, tmp_path):
    succeed("git", "init", "--bare", tmp_path / "remote.git")
    succeed("git", "init", cwd=book.root)
    for name, value in {"user.name": "test", "user.email": "test@example.org"}.items():
        succeed("git", "config", name, value, cwd=book.root)
    succeed("git", "remote", "add", "origin", tmp_path / "remote.git", cwd=book.root)
    return lambda *arguments: succeed(
        "git", "-c", "core.quotepath=off", *arguments, cwd=tmp_path / "remote.git"
    )


def test_each_colab_link_names_a_file_on_the_branch(book, remote):
    book.configure(repo_url="https://github.com/acme/ml")
    book.demo("δ++", "print(1)")
    book.put("site/.env", "private")
    book.cli("deploy")
    assert ".env" not in remote("ls-tree", "gh-pages") and (book.site / ".env").exists()
    link = book.page("terms/δ++-demo.html").select_one("a[href*=colab]")["href"]
    branch, path = unquote(link).partition("/acme/ml/blob/")[2].split("/", 1)
    assert {path, ".nojekyll", "index.html"} <= set(
        remote("ls-tree", "-r", "--name-only", branch).split("\n")
    )


def test_a_failed_build_is_never_deployed_and_history_is_kept(book, remote):
    book.demo("a", "print(1)")
    book.cli("deploy")
    first = remote("rev-parse", "gh-pages")
    book.demo("a", "print('[FAIL] no')")
    book.cli("deploy", status=1)
    assert remote("rev-parse", "gh-pages") == first

    for ref in ("refs/heads/gh-pages", "refs/remotes/origin/gh-pages"):  # as in another clone
        succeed("git", "update-ref", "-d", ref, cwd=book.root)
    book.demo("a", "print(2)")
    book.cli("deploy")
    assert remote("rev-parse", "gh-pages^") == first


def test_without_a_remote_it_says_how_to_add_one(book):
    assert "git remote add origin" in book.cli("deploy", status=1)
