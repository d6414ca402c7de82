"""An imported dictionary under `check`, `build` and `serve`."""

import shutil

import pytest
from latex_kit import needs_tex, term
from support import Book, succeed, text_of, wait_until


@pytest.mark.slow
def test_builds_fail_from_a_change_of_the_sources_until_it_is_imported(tmp_path):
    book = Book(tmp_path / "dictionary")
    source = book.put("../book/main.tex", term("a", "Old."))
    book.cli("import-latex", "../book/main.tex")
    book.cli("build")
    source.write_text(term("a", "New."))
    for command in ("check", "build"):
        assert "../book/main.tex:1: this file has changed" in book.cli(command, status=1)
    book.cli("import-latex", cwd=book.root / "entries")
    shutil.rmtree(source.parent)
    book.cli("build")
    assert text_of(book.page("terms/a.html").select_one(".entry-description")) == "New."


@pytest.mark.slow
def test_serve_imports_by_itself_and_shows_a_conflict(tmp_path):
    book = Book(tmp_path / "dictionary")
    source = book.put("../book/main.tex", term("a", "First."))
    book.cli("import-latex", source)
    book.put("entries/a.yaml", "name: a\ndescription: Mine.\n")
    source.write_text(term("a", "Second."))
    with book.previewed() as server:
        assert "'description' has changed both" in next(line for line in server.stdout if "a.yaml" in line)
        source.write_text(term("a", "Mine."))
        wait_until(lambda: b"entry-description" in (server.get("terms/a.html") or b""))
        source.write_text(term("a", "Third."))
        wait_until(lambda: b"Third." in (server.get("terms/a.html") or b""))


@pytest.mark.slow
def test_the_untouched_sample_gives_way(tmp_path):
    (tmp_path / "main.tex").write_text(term("mean", "Theirs."))
    succeed("site-gen", "init", tmp_path)
    succeed("site-gen", "import-latex", "main.tex", cwd=tmp_path)
    assert (
        "Theirs." in (tmp_path / "entries/mean.yaml").read_text()
        and not (tmp_path / "demos/mean.py").exists()
    )


@pytest.mark.slow
@needs_tex
def test_a_picture_has_to_show_the_data_that_its_demo_writes(tmp_path):
    book = Book(tmp_path / "dictionary")
    book.put("../book/data/loss.csv", "x y\n1 2\n2 3\n")
    plot = r"\tikz{\begin{axis}\addplot table {data/loss.csv};\end{axis}}"
    book.put("../book/fit.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="1"/>')
    book.cli("import-latex", book.put("../book/main.tex", term("a", plot + r"\includegraphics{fit}")))
    book.put(
        "demos/a.py",
        r"""
        open('loss.csv', 'w').write('x y\n1 2\n2 9\n')
        open('fit.svg', 'w').write('<svg xmlns="http://www.w3.org/2000/svg" width="2"/>')
        """,
    )
    book.commit()
    assert "The working tree does not build" in book.cli("diff")
    assert book.cli("build", status=1).count("run 'site-gen import-latex --update'") == 2
    said = book.cli("import-latex", "--update")
    assert "Replaced ../book/data/loss.csv" in said and "Replaced ../book/fit.svg" in said
    assert 'width="2"' in (book.root / "entries/figures/fit.svg").read_text()
    book.cli("build")
