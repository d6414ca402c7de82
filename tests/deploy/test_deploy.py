"""Deploying to a local bare repository."""

import json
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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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
    remote.push({"slides.html": ""}, "Deploy the slides\n\nThey belong to this one:\nDeploy 1a2b3c4")
    remote.deploy()
    assert {"CNAME", ".nojekyll", "slides.html"} <= remote.files() and not {
        "terms/old.html",
        "assets/site-gen/old.css",
    } & remote.files()


@pytest.mark.slow
def test_it_replaces_neither_other_peoples_pages_nor_the_sources(book, remote):
    remote.push({"index.html": "our group"})
    assert "on the branch:\n    index.html" in remote.deploy(status=1)
    assert remote.files() == {"index.html"}
    book.configure(remote_branch="main")
    assert "holds the sources" in remote.deploy(status=1)
    book.git("push", "origin", "main")
    book.git("switch", "-c", "feature")
    assert "holds the sources" in book.cli("deploy", status=1)


@pytest.mark.slow
def test_it_names_what_is_not_committed(book, remote):
    book.demo("b", "print(1)", inputs="*.csv")
    book.put("demos/kept.csv", "1")
    book.put("demos/.gitignore", "ignored.csv")
    book.entry("dropped")
    book.commit()
    book.put("demos/ignored.csv", "1")
    book.put("docs/new.md", "# New")
    book.entry("a", "Edited.")
    (book.root / "entries/dropped.yaml").unlink()
    named = book.cli("deploy", status=1).partition("not committed:")[2].splitlines()[1:-1]
    assert sorted(map(str.strip, named)) == [
        "demos/ignored.csv",
        "docs/new.md",
        "entries/a.yaml",
        "entries/dropped.yaml",
    ]
    assert not remote.git("branch") and len(book.git("worktree", "list").splitlines()) == 1
    book.cli("deploy", "--allow-dirty", "--no-verify")
    assert "new.html" in remote.files()


@pytest.mark.slow
def test_uncommitted_files_that_the_site_does_not_use_are_no_obstacle(book, remote):
    book.put("notes.txt", "no part of the site")
    book.entry("unpublished", draft=True)
    book.cli("deploy")


@pytest.mark.slow
@pytest.mark.parametrize("changed", ["part.txt", "helper.py", "base.yml"])
def test_it_refuses_whatever_else_reaches_the_site_uncommitted(book, remote, changed):
    book.put("docs/about.md", '--8<-- "part.txt"')
    book.put("part.txt", "public")
    book.put("hook.py", "import helper\ndef on_post_page(output, **_):\n    return output + helper.WORD")
    book.put("helper.py", "WORD = 'public'")
    book.put("base.yml", "copyright: public")
    book.configure(hooks=["hook.py"], markdown_extensions=["pymdownx.snippets"], INHERIT="base.yml")
    book.commit()
    book.put(changed, (book.root / changed).read_text().replace("public", "secret"))
    assert f"\n    {changed}\n" in book.program("deploy", status=1, cwd=book.root / "entries")
    assert not remote.git("branch")


@pytest.mark.slow
def test_a_subfolder_with_a_submodule_and_a_file_in_lfs(tmp_path):
    if not shutil.which("git-lfs"):
        pytest.skip("needs Git LFS")
    shared, outer, book = Book(tmp_path / "shared"), Book(tmp_path / "outer"), Book(tmp_path / "outer/web")
    shared.put("n.txt", "7")
    shared.commit()
    remote = Remote(outer, tmp_path / "remote.git")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", shared.root, "web/demos/shared")
    outer.git("lfs", "install", "--local", "--skip-repo")
    outer.git("lfs", "track", "*.bin")
    book.put("demos/m.bin", "6")
    source = "print(int(open('shared/n.txt').read()) * int(open('m.bin').read()))"
    book.demo("a", source, inputs=["shared/n.txt", "m.bin"])
    outer.commit()
    book.cli("deploy", "--no-verify")
    assert "42" in remote.git("show", "gh-pages:terms/a-demo.html")
    assert "Nothing on the site changes" in book.cli("diff")
    book.put("demos/shared/n.txt", "8")
    assert "\n    demos/shared\n" in book.cli("deploy", "--no-verify", status=1)


@pytest.mark.slow
@pytest.mark.parametrize("is_format_2", [False, True])
def test_an_erratum_on_the_branch_is_replaced_only_with_adopt(book, remote, is_format_2):
    if is_format_2:
        files = {"terms/a.html": "old", "terms/b.html": "old"}
        remote.push(files | {".site-gen-files.json": json.dumps([*files])}, "Publish 1a2b3c4")
    else:
        remote.deploy()
    remote.push({"terms/a.html": "erratum", "slides.html": ""})
    assert "on the branch:\n    terms/a.html\ncopy" in remote.deploy(status=1)
    assert remote.git("show", "gh-pages:terms/a.html") == "erratum"
    assert "Taking over these files on the branch:\n    terms/a.html\n" in remote.deploy("--adopt")
    assert "slides.html" in remote.files() and "terms/b.html" not in remote.files()
    book.entry("a", "Other words.")
    remote.deploy()


@pytest.mark.slow
def test_a_clone_that_is_behind_does_not_roll_the_site_back(book, remote, tmp_path):
    book.git("push", "origin", "main")
    book.git("clone", "-b", "main", remote.folder, tmp_path / "behind")
    behind = Book(tmp_path / "behind")
    for name, value in {"user.name": "test", "user.email": "test@example.org"}.items():
        behind.git("config", name, value)
    book.entry("a", "Corrected.")
    book.commit("2026-01-02T12:00:00Z")
    book.cli("deploy")
    assert "never pushed" in behind.cli("deploy", status=1)
    book.git("push", "origin", "main")
    assert "--allow-rollback" in behind.cli("deploy", status=1)
    behind.cli("deploy", "--allow-rollback")


@pytest.mark.slow
def test_an_amended_commit_is_no_rollback(book, remote):
    remote.deploy()
    book.entry("a", "Amended.")
    book.git("commit", "-a", "--amend", "-m", "Amended")
    book.cli("deploy")


@pytest.mark.slow
def test_built_pushes_the_site_and_runs_nothing(book, remote):
    assert "does not hold a whole site" in book.cli("deploy", "--built", status=1)
    book.cli("build")
    shutil.rmtree(book.root / ".cache")
    book.put("hook.py", "raise SystemExit('the hook ran')")
    book.configure(hooks=["hook.py"], plugins=["site-gen", "not-installed"], theme="not-installed")
    book.demo("a", "1 / 0")
    book.cli("deploy", "--built")
    assert "terms/a.html" in remote.files() and "terms/a-demo.html" not in remote.files()
    book.commit()
    assert "another commit" in book.cli("deploy", "--built", status=1)
    book.git("reset", "HEAD~")
    (book.site / "terms/a.html").unlink()
    (book.site / "terms/a.html").symlink_to(book.root / "hook.py")
    book.cli("deploy", "--built", status=1)


@pytest.mark.slow
@pytest.mark.parametrize("builder", ["site-gen", "mkdocs"])
def test_built_refuses_a_site_of_uncommitted_sources(book, remote, builder):
    book.entry("secret", draft=True)
    book.commit()
    book.entry("secret")
    succeed(builder, "build", cwd=book.root)
    book.git("checkout", "entries")
    assert "not all committed" in book.cli("deploy", "--built", status=1)
    assert not remote.git("branch")
    succeed(builder, "build", cwd=book.root)
    book.cli("deploy", "--built")


@pytest.mark.slow
def test_built_refuses_a_site_from_before_the_first_commit(book, tmp_path):
    book.cli("build")
    Remote(book, tmp_path / "remote.git")
    assert "not all committed" in book.cli("deploy", "--built", status=1)
    book.cli("deploy", "--built", "--allow-dirty")


@pytest.mark.slow
@pytest.mark.parametrize("autocrlf", ["true", "input"])
def test_line_endings_that_git_converts_are_no_change(book, remote, autocrlf):
    book.git("config", "core.autocrlf", autocrlf)
    book.put("docs/unix.txt", b"a\nb\n")
    book.put("docs/windows.txt", b"a\r\nb\r\n")
    remote.deploy()
    book.put("docs/unix.txt", b"a\nc\n")
    assert "docs/unix.txt" in book.cli("deploy", status=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [{"index.md": "# Group"}, {"index.html": "---\n---\nGroup"}, {"_data/a.yml": ""}]
)
def test_jekyll_stays_on_for_a_site_that_needs_it(book, remote, page):
    book.configure(site_url="https://acme.github.io/ml/v2/")
    book.entry("a", r"The mean is $\frac{{a}+b}{2}$.")
    remote.push(page)
    remote.deploy()
    assert ".nojekyll" not in remote.files()
    built = (book.site / "terms/a.md").read_text()
    protected = "<!-- {% raw %} -->\n" + built + "\n<!-- {% endraw %} -->\n"
    assert remote.git("show", "gh-pages:v2/terms/a.md") == protected


@pytest.mark.slow
def test_it_refuses_files_that_jekyll_would_drop_or_rewrite(book, remote):
    book.configure(site_url="https://acme.github.io/ml/v2/")
    book.demo("a", "open('_a.csv', 'w')\nopen('b.md', 'w').write('{' * 2)")
    remote.push({"_config.yml": "include: [_pages]"})
    assert "write 'include: [_a.csv, _pages]' into _config.yml" in remote.deploy(status=1)
    remote.push({"_config.yml": "include: [_a.csv, _pages]"})
    assert "in it:\n    terms/a-files/b.md\n" in book.cli("deploy", "--built", status=1)
    remote.push({".nojekyll": ""})
    book.cli("deploy", "--built")


@pytest.mark.slow
def test_neither_a_failure_nor_an_unseeded_number_is_deployed(book, remote):
    for source, words in [
        ("print('[FAIL] no')", "a check failed"),
        ("print(__import__('random').random())", "seed"),
    ]:
        book.demo("a", source)
        book.commit()
        assert words in book.cli("deploy", status=1) and not remote.git("branch")


@pytest.mark.slow
def test_a_demo_that_uses_the_network_runs_again(book, remote, tmp_path):
    with serving(tmp_path) as url:
        book.demo("a", f"import urllib.request as u\nprint(u.urlopen('{url}n.txt').read())", network=True)
        for word in ("yesterday", "today"):
            (tmp_path / "n.txt").write_text(word)
            remote.deploy()
            assert f"b&#39;{word}" in remote.git("show", "gh-pages:terms/a-demo.html")


@pytest.mark.slow
def test_its_own_cname_and_a_hook_that_writes_the_time(book, remote):
    book.put("docs/CNAME", "example.org")
    book.put("hook.py", "import time\ndef on_config(config):\n    config.copyright = str(time.time())")
    book.configure(hooks=["hook.py"])
    book.commit()
    for _ in range(2):
        book.cli("deploy")
        assert {path for path in remote.files() if not path.startswith("ml/")} == {"CNAME", ".nojekyll"}
    book.configure(hooks=["hook.py"], site_name="Not committed")
    assert "mkdocs.yml" in book.cli("deploy", status=1)


def test_without_a_remote_it_says_how_to_add_one(book):
    assert "git remote add origin" in book.cli("deploy", status=1)
