"""A build replaces only what is ours, and only when the new site is whole."""

import os
import shlex
import signal

import pytest
from support import contents, sh, succeed

from site_gen.parallel import map_in_forks
from site_gen.problems import SiteGenError


@pytest.mark.slow
@pytest.mark.parametrize("command", [("site-gen", "build"), ("mkdocs", "build")])
def test_a_folder_of_the_users_is_not_replaced(book, tmp_path, command):
    thesis = book.put("../Documents/thesis.txt", "years of work")
    book.site.symlink_to(thesis.parent)
    done = sh(*command, cwd=book.root)
    assert (
        done.returncode
        and "thesis.txt" in done.stdout
        and contents(thesis.parent) == {"thesis.txt": b"years of work"}
    )


def test_nothing_is_written_or_deleted_through_a_link_in_the_site(book, tmp_path):
    book.entry("a")
    book.cli("build")
    kept = book.put("../elsewhere/a.html", "mine")
    (book.site / "terms").rename(tmp_path / "terms")
    (book.site / "terms").symlink_to(kept.parent)
    assert "\n    terms\n" in book.cli("build", status=1)
    assert contents(kept.parent) == {"a.html": b"mine"}


@pytest.mark.slow
@pytest.mark.parametrize("command", [("site-gen", "build"), ("mkdocs", "build")])
def test_a_file_that_was_put_into_the_site_is_not_deleted(book, command):
    book.entry("a")
    succeed(*command, cwd=book.root)
    slides = book.put("site/terms/slides.pdf", "mine")
    done = sh(*command, cwd=book.root)
    assert (
        done.returncode and "terms/slides.pdf" in done.stdout and "docs/" in done.stdout and slides.exists()
    )


@pytest.mark.slow
@pytest.mark.parametrize("command", [("site-gen", "build"), ("mkdocs", "build")])
def test_a_site_with_no_list_is_refused_and_what_would_vanish_is_named_first(book, command):
    book.entry("a")
    succeed(*command, cwd=book.root)
    (book.site / "assets/site-gen/files.json").unlink()
    book.put("site/teaching/notes.pdf", "mine")
    before = contents(book.site)
    done = sh(*command, cwd=book.root)
    assert "would delete these:\n    teaching/notes.pdf\na build would replace these:" in done.stdout
    assert done.returncode and contents(book.site) == before


@pytest.mark.slow
def test_what_a_failed_mkdocs_build_leaves_is_ours(book):
    book.put("hook.py", "def on_post_page(output, **_):\n    raise KeyboardInterrupt")
    book.configure(hooks=["hook.py"])
    assert sh("mkdocs", "build", cwd=book.root).returncode
    assert (book.site / "404.html").exists()
    book.configure()
    book.cli("build")


def test_a_rendering_process_that_dies_is_an_error():
    with pytest.raises(SiteGenError, match="has died"):
        map_in_forks(lambda _: os.kill(os.getpid(), signal.SIGKILL), [1, 2], forks=2)


@pytest.mark.slow
@pytest.mark.parametrize("command", [("site-gen", "build"), ("mkdocs", "build")])
def test_hidden_files_go_only_if_we_wrote_them_and_backups_never_come(book, command):
    book.configure(exclude_docs="!.well-known")
    book.put("site/.htaccess", "the user's")
    old = book.put("docs/.well-known/old.txt", "")
    for name in ("index.md~", "#index.md#", "index.md.bak", "a.css.orig"):
        book.put(f"docs/{name}", "unfinished")
    succeed(*command, cwd=book.root)
    assert (book.site / ".well-known/old.txt").exists() and b"unfinished" not in contents(book.site).values()
    old.unlink()
    succeed(*command, cwd=book.root)
    assert [path for path in contents(book.site) if path.startswith(".")] == [".htaccess"]


def test_an_unchanged_file_is_not_written_again(book):
    book.entry("a")
    book.entry("b")
    book.cli("build")
    before = {file: file.stat().st_ctime_ns for file in book.site.glob("terms/*.html")}
    book.entry("b", "Other words.")
    book.cli("build")
    assert [file.name for file, time in before.items() if file.stat().st_ctime_ns != time] == ["b.html"]


def on_a_small_disk(book, folder, script):
    """Runs a shell script while a folder is a disk of 8 MB, which only that script sees."""
    folder.mkdir()
    mount = f"mount -t tmpfs -o size=8m none {shlex.quote(str(folder))}"
    if sh("unshare", "-rm", "sh", "-c", mount).returncode:
        pytest.skip("needs a mount namespace")
    return sh("unshare", "-rm", "sh", "-c", f"{mount}; {script}", cwd=book.root).stdout


@pytest.mark.slow
def test_a_full_temporary_disk_is_an_error(book, tmp_path):
    inliner = "import os\nos.system('cat /dev/zero >$TMPDIR/big 2>/dev/null')\n"
    inliner += "unclosed = open('a.csv', 'w')\nunclosed.write('1')"
    book.demo("a", inliner)
    said = on_a_small_disk(book, tmp_path / "small", f"TMPDIR={tmp_path}/small site-gen build")
    assert "small is full" in said and not book.site.exists()


@pytest.mark.slow
def test_a_full_disk_leaves_the_old_site(book):
    book.demo("a", "open('a.bin', 'wb').write(bytes(int(open('n').read())))", inputs="n")
    book.put("demos/n", "1")
    listing = "find site -type f | sort | xargs cat | cksum"
    said = on_a_small_disk(
        book, book.site, f"site-gen build; {listing}; echo 9000000 >demos/n; site-gen build; {listing}"
    )
    *_, before, _, error, after = said.splitlines()
    assert "is full" in error and before == after
