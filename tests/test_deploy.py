"""Deploying to a local bare repository."""

import shutil
from urllib.parse import unquote

import pytest
from support import Book, contents, serving, succeed


class Remote:
    def __init__(self, book, folder):
        self.book, self.folder = book, folder
        succeed("git", "init", "--bare", folder)
        book.entry("a")
        book.commit()
        book.git("remote", "add", "origin", folder)
        for name, value in {"user.name": "test", "user.email": "test@example.org"}.items():
            book.git("config", name, value)

    def git(self, *arguments):
        return succeed("git", *arguments, cwd=self.folder)

    def files(self):
        return set(self.git("ls-tree", "-rz", "--name-only", "gh-pages").split("\0")[:-1])

    def push(self, files, message="By hand"):
        """Someone else commits to the branch."""
        other = Book(self.folder.parent / "other")
        (other.root / "mkdocs.yml").unlink()
        other.git("init", "-b", "gh-pages")
        if self.git("branch"):
            other.git("pull", self.folder, "gh-pages")
        for path, content in files.items():
            other.put(path, content)
        for command in (["add", "-A"], ["commit", "-m", message], ["push", self.folder, "gh-pages"]):
            other.git(*command)
        shutil.rmtree(other.root)

    def deploy(self, *options, status=0):
        self.book.commit()
        return self.book.cli("deploy", "--no-verify", *options, status=status)


@pytest.fixture
def remote(book, tmp_path):
    return Remote(book, tmp_path / "remote.git")


@pytest.mark.parametrize(
    ("site_url", "repository", "folder"),
    [
        ("https://acme.github.io/ml/", "ml", ""),
        ("https://acme.github.io/ml/v2/", "ml", "v2/"),
        ("https://acme.github.io/ml/", "acme.github.io", "ml/"),
        ("https://example.org/a/b/", "ml", "a/b/"),
        ("https://example.com/ml/", "ml", ""),
    ],
)
def test_the_site_and_its_colab_links_go_where_site_url_says(book, remote, site_url, repository, folder):
    book.configure(site_url=site_url, repo_url=f"https://github.com/acme/{repository}")
    book.demo("δ++", "open('a \"new\"\\nline', 'w')")
    book.put("site/.env", "private")
    remote.push({"CNAME": "example.org\n", "slides.html": ""})
    remote.deploy()
    link = book.page("terms/δ++-demo.html").select_one("a[href*=colab]")["href"]
    assert unquote(link).endswith(f"/{repository}/blob/gh-pages/{folder}terms/δ++.ipynb")
    ours = {folder + path for path in contents(book.site) if path != ".env"}
    assert remote.files() == ours | {"CNAME", "slides.html", ".nojekyll", f"{folder}.site-gen-files.json"}


def test_it_removes_and_names_only_what_it_published(book, remote):
    book.demo("gone", 'X = "a"  # @param ["a", "b"]\nopen("x.csv", "w").write(X)')
    book.git("branch", "gh-pages")
    remote.deploy()
    remote.push({"CNAME": "example.com", "terms/handout.pdf": ""})
    (book.root / "entries/gone.yaml").unlink()
    before = book.git("rev-parse", "gh-pages")
    said = remote.deploy()
    assert "https://example.org/ml/terms/gone.html" in said and ".txt" not in said
    assert [line.strip() for line in said.splitlines() if "x.csv" in line] == [
        "https://example.org/ml/terms/gone-files/x.csv"
    ]
    assert {"CNAME", "terms/handout.pdf"} <= remote.files() and "terms/gone.html" not in remote.files()
    assert book.git("rev-parse", "gh-pages") == before and not book.git("status", "--porcelain")
    assert "has this site already" in book.cli("deploy")


def test_a_branch_that_the_first_release_wrote_is_ours_apart_from_later_files(book, remote):
    remote.push(
        {
            "assets/site-gen/old.css": "",
            "index.html": "",
            "terms/old.html": "",
            "CNAME": "a.org",
            ".nojekyll": "",
        },
        "Deploy 1a2b3c4",
    )
    remote.push({"slides.html": ""}, "Deploy the slides")
    remote.deploy()
    assert {"CNAME", ".nojekyll", "slides.html"} <= remote.files() and not {
        "terms/old.html",
        "assets/site-gen/old.css",
    } & remote.files()


def test_it_replaces_neither_other_peoples_pages_nor_the_sources(book, remote):
    remote.push({"index.html": "our group"})
    assert "did not publish:\n    index.html" in remote.deploy(status=1)
    assert remote.files() == {"index.html"}
    book.configure(remote_branch="main")
    assert "holds the sources" in remote.deploy(status=1)
    book.git("push", "origin", "main")
    book.git("switch", "-c", "feature")
    assert "holds the sources" in book.cli("deploy", status=1)


def test_it_names_what_is_not_committed(book, remote):
    book.demo("b", "print(1)", inputs="*.csv")
    book.put("demos/.gitignore", "*.csv")
    book.entry("dropped")
    book.entry("hidden")
    book.put("entries/unpublished.yaml", 'name: begun\ndraft : "true"')
    book.put("mkdocs.yml", "INHERIT: base.yml\n" + (book.root / "mkdocs.yml").read_text())
    book.commit()
    book.put("base.yml", "copyright: Secret")
    book.put("demos/ignored.csv", "1")
    book.put("docs/new.md", "# New")
    book.entry("a", "Edited.")
    book.entry("unpublished", draft=True)
    book.entry("hidden", draft=True)
    book.put("notes.txt", "no part of the site")
    (book.root / "entries/dropped.yaml").unlink()
    named = [line.strip() for line in book.cli("deploy", status=1).splitlines() if line.startswith("    ")]
    assert named == [
        "base.yml",
        "demos/ignored.csv",
        "docs/new.md",
        "entries/a.yaml",
        "entries/dropped.yaml",
        "entries/hidden.yaml",
    ]
    assert not remote.git("branch")
    book.cli("deploy", "--allow-dirty", "--no-verify")
    assert "new.html" in remote.files()


def test_neither_a_failure_nor_an_unseeded_number_is_deployed(book, remote):
    for source, words in [
        ("print('[FAIL] no')", "a check failed"),
        ("print(__import__('random').random())", "seed"),
    ]:
        book.demo("a", source)
        book.commit()
        assert words in book.cli("deploy", status=1) and not remote.git("branch")


def test_a_demo_that_uses_the_network_runs_again(book, remote, tmp_path):
    with serving(tmp_path) as url:
        book.demo("a", f"import urllib.request as u\nprint(u.urlopen('{url}n.txt').read())", network=True)
        for word in ("yesterday", "today"):
            (tmp_path / "n.txt").write_text(word)
            remote.deploy()
            assert f"b&#39;{word}" in remote.git("show", "gh-pages:terms/a-demo.html")


def test_its_own_cname_and_a_hook_that_writes_the_time(book, remote):
    book.put("docs/CNAME", "example.org")
    book.put("hook.py", "import time\ndef on_config(config):\n    config.copyright = str(time.time())")
    book.configure(hooks=["hook.py"])
    book.commit()
    for _ in range(2):
        book.cli("deploy")
        assert {path for path in remote.files() if not path.startswith("ml/")} == {"CNAME", ".nojekyll"}


def test_without_a_remote_it_says_how_to_add_one(book):
    assert "git remote add origin" in book.cli("deploy", status=1)
