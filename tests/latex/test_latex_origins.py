"""Messages and links lead to the LaTeX, and a cause is reported once."""

import json

import pytest
from latex.latex_kit import Import, term
from support import Book

MAIN = r"""\newglossaryentry{first}{name={first}, description={Words.}}
\newglossaryentry{a}{name={a},
  description={It begins
    with some words, % no such check
    and then \checked{no such check}{it
    holds}.

    A second paragraph.

    A third one.}}
"""


@pytest.fixture
def web(tmp_path):
    """A dictionary in a folder of the book's repository."""
    outer, web = Book(tmp_path), Book(tmp_path / "web")
    outer.commit()
    web.configure(repo_url="https://github.com/acme/dict")
    web.put("demos/a.py", "assert sum([1, 1]) == 2  # it adds\n")
    web.cli("import-latex", web.put("../main.tex", MAIN))
    return web


def edit(book, path, old, new):
    book.put(path, (book.root / path).read_text().replace(old, new))


def page_after_build(book):
    book.cli("build")
    return (book.site / "terms/a.html").read_text()


def test_a_problem_names_the_file_in_which_its_line_was_written(web):
    edit(web, "entries/a.yaml", "A third one.", "It is {{ a.absent }}.")
    said = web.cli("build", status=1)
    assert "../main.tex:5: " in said and "entries/a.yaml:7: " in said


def test_a_problem_of_a_symbol_names_its_row(web):
    rows = "\\nomenclature{$x$}{A number.}\n\\nomenclature{$y$}{It is\n\\demovalue{a.absent}.}\n"
    web.put("../main.tex", MAIN + rows)
    web.cli("import-latex")
    assert "../main.tex:13: " in web.cli("build", status=1)
    edit(web, "symbols.yaml", "It is", "It equals")
    assert "symbols.yaml:" in web.cli("build", status=1)


@pytest.mark.slow
def test_a_line_that_may_have_moved_is_marked(web):
    web.put("../main.tex", "% A comment.\n" + MAIN)
    said = web.cli("build", status=1)
    assert "../main.tex:2: " in said and "that of the last import" in said


@pytest.mark.slow
def test_the_source_link_follows_the_definition(web):
    edit(web, "../main.tex", "{no such check}", "{it adds}")
    web.cli("import-latex")
    assert '/dict/blob/HEAD/main.tex#L2"' in page_after_build(web)
    edit(web, "../main.tex", "{Words.}}", "{Words.}}\n")
    assert '/dict/blob/HEAD/main.tex"' in page_after_build(web)
    web.cli("import-latex")
    assert '/dict/blob/HEAD/main.tex#L3"' in page_after_build(web)
    (web.root / "../main.tex").unlink()
    assert '/dict/blob/HEAD/web/entries/a.yaml"' in page_after_build(web)


def test_a_book_outside_the_repository_gets_no_link(tmp_path):
    web = Book(tmp_path / "web")
    web.configure(repo_url="https://github.com/acme/dict")
    web.cli("import-latex", web.put("../main.tex", term("a", "Words.")))
    assert '/dict/blob/HEAD/entries/a.yaml"' in page_after_build(web)


def test_an_earlier_record_opens_and_the_next_import_completes_it(web):
    record = json.loads((web.root / "entries/.latex-import.json").read_text())
    del record["imports"][0]["definitions"]
    web.put("entries/.latex-import.json", json.dumps(record))
    assert "entries/a.yaml:3: " in web.cli("build", status=1)
    web.cli("import-latex")
    assert "../main.tex:5: " in web.cli("build", status=1)


def test_many_places_with_one_cause_are_one_message(tmp_path):
    terms = [term(f"t{n}", rf"See \gls{{gone{n % 2}}}.", "user1={x}, user2={y},") for n in range(9)]
    done = Import(tmp_path).run("".join(terms) + term("other", r"\unknown"))
    dangling, unknown = done.problems
    assert "9 times" in dangling and "main.tex:2" in dangling and "'gone0' (5), 'gone1' (4)" in dangling
    assert "is not known" in unknown
    assert done.summary.count("warning:") == 1 and "'user1' (9), 'user2' (9)" in done.summary
    assert not done.again().problems and done.summary.count("warning:") == 2
