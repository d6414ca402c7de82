"""A site names a commit only if that commit holds all of its sources."""

import pytest

from site_gen.git import commit_of
from site_gen.publish.provenance import Provenance, counting_import_as_committed


@pytest.fixture(autouse=True)
def committed(book):
    book.entry("a")
    book.put("README.md", "")
    book.put("elsewhere/b.yaml", "")
    (book.root / "entries/b.yaml").symlink_to("../elsewhere/b.yaml")
    book.put("entries/.gitignore", "ignored.yaml")
    book.commit()


def named_commit(book, may_read_others=False):
    return Provenance(book.root, book.site).commit_holding([book.root / "entries"], may_read_others)


@pytest.mark.parametrize(
    "path", ["entries/a.yaml", "entries/c.yaml", "entries/ignored.yaml", "elsewhere/b.yaml"]
)
def test_an_uncommitted_source_counts(book, path):
    book.put(path, "edited")
    assert named_commit(book) is None


@pytest.mark.parametrize("path", ["README.md", "notes.txt", "entries/.DS_Store"])
def test_another_file_counts_only_if_a_hook_could_read_it(book, path):
    book.put(path, "edited")
    assert named_commit(book) == commit_of(book.root, "HEAD")
    assert named_commit(book, may_read_others=True) is None


def test_an_edit_that_is_undone_during_the_build_counts(book):
    book.entry("a", "Edited.")
    provenance = Provenance(book.root, book.site)
    book.git("checkout", "entries")
    assert provenance.commit_holding([book.root / "entries"], may_read_others=False) is None


def test_an_import_of_committed_files_counts_as_committed_until_it_is_edited(book):
    with counting_import_as_committed(book.root):
        (book.root / "entries/a.yaml").unlink()
        book.entry("imported")
    assert named_commit(book) == commit_of(book.root, "HEAD")
    book.entry("imported", "Edited by hand.")
    assert named_commit(book) is None


def test_an_import_that_read_an_uncommitted_file_does_not(book):
    book.entry("a", "Edited.")
    with counting_import_as_committed(book.root):
        book.entry("imported")
    book.git("checkout", "entries/a.yaml")
    assert named_commit(book) is None
