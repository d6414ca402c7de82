"""Commands that are killed, or that find the disk full, at each of their writes."""

import errno
import itertools
import multiprocessing
import os
import resource
import shutil
import signal
import sys
from functools import partial

import pytest
from latex_kit import Import, term
from support import contents

from site_gen.atomic import write_atomically
from site_gen.latex.importer import import_latex
from site_gen.problems import SiteGenError
from site_gen.scaffold.create import new_dictionary, new_entry

STOPPED = 3


def fail_at(step, how):
    """Make this process fail at its nth renaming or deletion of a file."""
    steps = itertools.count()

    def count_step():
        if next(steps) == step:
            if how == "killed":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, "No space left on device")

    def counted(function):
        def call(*arguments):
            count_step()
            function(*arguments)
            if how == "killed":
                count_step()

        return call

    for name in ("replace", "rename", "unlink"):
        setattr(os, name, counted(getattr(os, name)))


def is_interrupted(command, how, step):
    """Run a command in a process that fails at this step, and return whether it got that far."""

    def child():
        if how == "size limit":
            resource.setrlimit(resource.RLIMIT_FSIZE, (step * 127, step * 127))
        else:
            fail_at(step, how)
        try:
            command()
        except (OSError, SiteGenError):
            sys.exit(STOPPED)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode in (0, STOPPED, -signal.SIGKILL)
    return process.exitcode != 0


def visible_files(root):
    files = (file.relative_to(root) for file in root.rglob("*") if file.is_file())
    return {str(file): (root / file).read_bytes() for file in files if "/." not in f"/{file}"}


def write_book(done, version):
    """Each version changes every kind of item, renames two entries, and replaces an entry and a figure."""
    done.write("tex/refs.bib", f"@book{{Ash, title={{Trees {version}}}}}")
    done.write("tex/same.png", f"picture {version}")
    done.write(f"tex/only{version}.png", "picture")
    suffix = "old" if version == 1 else "new"
    return done.write(
        "tex/main.tex",
        rf"\def\size{{{version}}}\def\only{'x' * version}{{o}}\bibliography{{refs}}"
        + rf"\nomenclature{{$n$}}{{Size {version}}}"
        + term("edited", rf"Text {version} $\size$ \cite{{Ash}} \includegraphics{{same}}")
        + term("plain", rf"Plain {version} $\only{'x' * version}$")
        + term(f"only{version}", rf"Only {version} \includegraphics{{only{version}}}")
        + rf"\newglossaryentry{{a{suffix}}}{{name=a, description={{A {version}}}}}"
        + rf"\newglossaryentry{{b{suffix}}}{{name=b, description={{B {version}}}}}",
    )


def copy_of(done, folder):
    shutil.rmtree(folder, ignore_errors=True)
    return Import(shutil.copytree(done.folder, folder))


def interrupted_imports(start, folder):
    """Yield each state in which a failure can leave an import. Many failures leave the same files."""
    states = []
    for how in ("killed", "full disk", "size limit"):
        for step in itertools.count():
            done = copy_of(start, folder)
            command = partial(import_latex, done.root, [folder / "tex/main.tex"], print)
            if not is_interrupted(command, how, step):
                break
            state = contents(done.root)
            if state not in states:
                states.append(state)
                yield (how, step), done
        assert step > 10


@pytest.mark.slow
@pytest.mark.parametrize("is_first", [True, False])
def test_a_repeated_import_heals_an_interrupted_one(tmp_path, is_first):
    start = Import(tmp_path / "start")
    if not is_first:
        start.again(write_book(start, 1))
        for key in ("edited", "aold"):
            start.edit(f"book/entries/{key}.yaml", "name:", "abstract: Mine.\nname:")
        start.edit("book/symbols.yaml", "- topic", "# Mine.\n- topic")
    write_book(start, 2)
    before, expected = visible_files(start.root), {}
    for version in (2, 3):
        whole = copy_of(start, tmp_path / f"whole{version}")
        expected[version] = visible_files(whole.again(write_book(whole, version)).root)

    for interruption, done in interrupted_imports(start, tmp_path / "interrupted"):
        left = visible_files(done.root)
        # A renamed entry is written twice: first with its former key, and then with its new text.
        others = set(left.values()) - {*before.values(), *expected[2].values()}
        assert all(content.endswith(b"old]\n") for content in others), interruption
        assert done.drift() or left == expected[2] or (is_first and left == before), interruption
        for version in (2, 3):
            healed = copy_of(done, tmp_path / "healed")
            healed.again(write_book(healed, version))
            assert (healed.problems, healed.drift()) == ([], []), interruption
            assert visible_files(healed.root) == expected[version], interruption


def interrupt_after_first_entry(done):
    done.run(term("a", "Old.") + term("b", "Old."))
    saved = shutil.copytree(done.root, done.folder / "saved")
    done.edit("tex/main.tex", "Old.", "New.")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SiteGenError):
        replace = os.replace
        patch.setattr(os, "replace", lambda old, new: replace(old, "" if new.name == "b.yaml" else new))
        done.again()
    assert (done.text("a"), done.text("b")) == ("New.", "Old.")
    return saved


def test_edits_on_both_sides_after_an_interruption_are_merged(tmp_path):
    interrupt_after_first_entry(done := Import(tmp_path))
    for key in "ab":
        done.edit(f"book/entries/{key}.yaml", "name:", "abstract: Mine.\nname:")
    done.edit("tex/main.tex", "New.", "Old.")
    assert "interrupted; run 'site-gen import-latex'" in done.drift()[0]
    assert (done.again().problems, done.drift()) == ([], [])
    assert [(done.text(key), done.entry(key)["abstract"]) for key in "ab"] == [("Old.", "Mine.")] * 2


def test_the_journal_is_ignored_after_the_files_were_restored(tmp_path):
    saved = interrupt_after_first_entry(done := Import(tmp_path))
    shutil.copytree(saved, done.root, dirs_exist_ok=True)
    assert (done.again().text("a"), done.text("b")) == ("New.", "New.")


@pytest.mark.slow
def test_translations_become_drafts_despite_an_interruption(tmp_path):
    start = Import(tmp_path / "start").run(term("a", "Una.") + term("z", "Sola."), "es.tex", language="es")
    start.write("tex/main.tex", term("a", "A."))
    for step in itertools.count():
        done = copy_of(start, tmp_path / str(step))
        main = done.folder / "tex/main.tex"
        if not is_interrupted(lambda: import_latex(done.root, [main], print, True), "killed", step):  # noqa: B023
            break
        assert (done.again(main, draft=True).dictionary.translations["es"].entries, done.drift()) == ({}, [])
        done.run(term("a", "A.") + term("z", "Z."))
        assert list(done.dictionary.translations["es"].entries) == ["z"]
    assert step > 10


@pytest.mark.slow
@pytest.mark.parametrize("how", ["killed", "full disk"])
def test_init_and_new_can_be_repeated(tmp_path, how):
    def create(root):
        if not (root / "mkdocs.yml").exists():
            new_dictionary(root, None, None)
        if not (root / "entries/tree.yaml").exists():
            new_entry(root, "tree", "demos")

    def created(root):
        create(root)
        return {path: content for path, content in visible_files(root).items() if not path.endswith(".whl")}

    expected = created(tmp_path / "whole/book")
    for step in itertools.count(0, 3):
        root = tmp_path / f"{step}/book"
        if not is_interrupted(lambda: create(root), how, step):  # noqa: B023
            break
        assert created(root) == expected
    assert step > 10


def test_a_file_keeps_its_mode_and_a_link_its_target(tmp_path):
    file, link = tmp_path / ("a" * 255), tmp_path / "link"
    file.write_text("old")
    file.chmod(0o640)
    link.symlink_to(file.name)
    assert is_interrupted(lambda: write_atomically(link, b"lost"), "killed", 1)
    assert file.read_text() == "old" and len(list(tmp_path.iterdir())) == 3
    write_atomically(link, b"new")
    assert link.is_symlink() and (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o640)
    assert set(tmp_path.iterdir()) == {file, link}
