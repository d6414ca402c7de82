"""A temporary checkout leaves the user's index and files alone, whatever git's variables say."""

import pytest
from support import PROGRAMS

from site_gen.git import git, temporary_checkout


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), ("--all",), ("entries/a.yaml",)])
def test_a_commit_keeps_its_changes_when_a_hook_compares_them(book, options):
    book.entry("a")
    book.commit()
    script = f"#!/bin/sh -e\n'{PROGRAMS}/site-gen' diff\n'{PROGRAMS}/site-gen' audit --since HEAD\n"
    book.put(".git/hooks/pre-commit", script).chmod(0o755)
    book.entry("a", "New words.")
    book.git("add", "entries")
    assert "changed in `description`" in book.git("commit", "-m", "Edit", *options)
    assert "New words." in book.git("show", "HEAD:entries/a.yaml")
    assert not book.git("status", "--porcelain")


def test_a_checkout_does_not_go_into_the_tree_that_a_variable_names(book, monkeypatch):
    book.put("notes.txt", "committed")
    book.commit()
    notes = book.put("notes.txt", "edited")
    monkeypatch.setenv("GIT_DIR", str(book.root / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(book.root))
    with temporary_checkout(book.root, "HEAD") as checkout:
        assert (checkout / "notes.txt").read_text() == "committed"
    assert notes.read_text() == "edited"


def test_settings_in_variables_still_reach_git(book, monkeypatch):
    book.commit()
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", "user.name")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "Ada")
    assert git(book.root, "config", "user.name") == "Ada"
