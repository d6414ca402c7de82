"""Importing into a dictionary that holds work already."""

import json
import shutil

import pytest
from latex_kit import Import, term

from site_gen.latex.importer import import_latex
from site_gen.problems import SiteGenError
from site_gen.read.import_record import content_hash

A = "book/entries/a.yaml"


def test_fields_are_merged_and_comments_stay(tmp_path):
    done = Import(tmp_path).run(term("a", "Old.", "plural=as, see={b},") + term("b", "Old."))
    mine = "# Top.\nname: A  # Mine.\nplural: as  # Odd.\nabstract: Short.\n"
    mine += "description: |  # Read.\n  Old.\n\n# End."
    (done.entries / "a.yaml").unlink()
    done.write("book/entries/sub/a.yml", mine.replace("\n", "\r\n").encode())
    done.edit(
        "tex/main.tex", "plural=as, see={b}, description={Old.", r"see={b}, text=x, description={New \#1."
    )
    assert done.again().problems == []
    assert (done.entries / "sub/a.yml").read_text() == (
        "# Top.\nname: A  # Mine.\nsynonyms: [x]\n# Odd.\nabstract: Short.\n"
        "# Read.\ndescription: |\n  New #1.\n\n# End.\n"
    )
    assert "Wrote 0 files" in done.again().summary


@pytest.mark.parametrize(
    ("decision", "result"),
    [("description: |\n  Both.\n", "Both."), ("", "Theirs."), ("description: Theirs.\n", "Theirs.")],
)
def test_a_conflict_shows_both_and_holds_up_builds_until_it_is_decided(tmp_path, decision, result):
    done = Import(tmp_path).run(term("a", "Old.") + term("b", "Old."))
    done.edit(A, "Old.", "Mine.")
    done.edit("tex/main.tex", "Old.", "Theirs.")
    for _ in range(2):
        [problem] = done.again().problems
        assert (
            problem.startswith("entries/a.yaml:2: 'description'")
            and "Mine." in problem
            and "Theirs." in problem
        )
        assert (done.text("a"), done.text("b")) == ("Mine.", "Theirs.") and done.drift()
    done.write(A, f"name: a\n{decision}")
    for _ in range(2):
        assert (done.again().problems, done.text("a"), done.drift()) == ([], result, [])


def test_a_file_that_does_not_parse_is_left_and_holds_up_builds(tmp_path):
    done = Import(tmp_path).run(term("a", "Old."))
    broken = done.write(A, "name: a\n\tdescription: Mine.\n")
    done.edit("tex/main.tex", "Old.", "New.")
    assert "tabs" in str(import_latex(done.root, [], print).problems[0])
    assert "Mine." in broken.read_text() and done.drift()


def test_the_dictionarys_own_entries_are_left_and_linked(tmp_path):
    done = Import(tmp_path)
    own = done.write("book/entries/own/a.yml", "name: a\ndescription: Mine.\n")
    done.write("book/entries/moss.yaml", "name: moss\ndescription: Soft.\n")
    done.run(term("a", "Theirs.", "plural=x,") + term("b", r"\gls{moss}"))
    assert "someone wrote entries/own/a.yml" in done.problems[0] and done.text("b") == "[[moss]]"
    done.run(term("b", "Alone."))
    assert own.read_text() == "name: a\ndescription: Mine.\n"


def test_changed_sources_are_noticed_in_any_clone(tmp_path):
    first = Import(tmp_path / "first")
    first.write("tex/parts/b.tex", term("b", r"\includegraphics{late}"))
    first.run(term("a", "A.") + r"\input{parts/b}")
    done = Import(first.folder.rename(tmp_path / "second"))
    assert str(tmp_path) not in (done.entries / ".latex-import.json").read_text()
    for file in (done.folder / "tex/main.tex", done.entries / "a.yaml"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert done.drift() == [] and "Wrote 0 files" in done.again().summary
    done.edit("tex/parts/b.tex", "{late}", "{late} B.")
    done.write("tex/late.png", b"picture")
    assert sorted(line.split(":")[0] for line in done.drift()) == ["../tex/late.png", "../tex/parts/b.tex"]
    assert (done.again().problems, done.drift()) == ([], [])
    shutil.rmtree(done.folder / "tex")
    assert done.drift() == []
    assert "no such file" in done.again().problems[0] and done.text("a") == "A."


def test_a_missing_file_takes_no_entries_with_it(tmp_path):
    done = Import(tmp_path)
    part = done.write("tex/b.tex", term("b", "B."))
    done.run(term("a", "A.") + r"\input{b}")
    part.unlink()
    assert "no such file" in done.again().problems[0] and done.text("b") == "B."


def test_imports_are_repeated_joined_and_moved(tmp_path):
    done = Import(tmp_path)
    done.again(*(done.write(f"tex/{key}.tex", term(key, "Old.")) for key in "ab"))
    done.run(term("c", "Old."), "c.tex")
    for key in "abc":
        done.edit(f"tex/{key}.tex", "Old.", "New.")
    done.again(done.folder / "tex/b.tex")
    assert [done.text(key) for key in "abc"] == ["New.", "New.", "Old."]
    assert done.again().text("c") == "New."
    (done.folder / "tex").rename(done.folder / "moved")
    done.again(done.write("moved/all.tex", r"\input{a}\input{c}"))
    assert (list(done.again().dictionary.entries), done.problems) == (["a", "c"], [])


def test_with_no_earlier_import_the_files_are_asked_for(tmp_path):
    with pytest.raises(SiteGenError, match="name them"):
        Import(tmp_path).again()


def test_an_entry_that_left_is_deleted_or_kept_as_a_draft_until_it_returns(tmp_path):
    whole = term("a", "A.") + term("b", r"\includegraphics{b}") + term("c", "C.")
    done = Import(tmp_path)
    done.write("tex/b.png", b"picture")
    done.run(whole).edit(A, "name: a", "name: a\nabstract: Mine.")
    done.run(term("c", "C."))
    assert list(done.dictionary.entries) == ["c"] and done.entry("a")["abstract"] == "Mine."
    assert "a.yaml has left" in done.summary and "Deleted entries/b.yaml" in done.summary
    assert not (done.entries / "figures/b.png").exists()
    assert list(done.run(whole).dictionary.entries) == ["a", "b", "c"]


NOTEBOOK = """{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [
    {"cell_type": "code", "metadata": {}, "source": "print(1)", "outputs": [], "execution_count": null}]}"""


@pytest.mark.parametrize(("demo", "code"), [("a.py", "print(1)\n"), ("a.ipynb", NOTEBOOK)])
@pytest.mark.parametrize("renamed", [r"\newglossaryentry{z}{name=a, description=New.}", term("z", "Old.")])
def test_a_renamed_key_takes_the_users_fields_and_its_demo_along(tmp_path, renamed, demo, code):
    done = Import(tmp_path).run(term("a", "Old."))
    done.write(f"book/demos/{demo}", code)
    done.edit(A, "name: a", "abstract: Mine.\nname: a")
    assert list(done.run(renamed).dictionary.entries) == ["z"] and "Renamed entries/a.yaml" in done.summary
    assert {"abstract": "Mine.", "former_keys": ["a"], "demos": [demo]}.items() <= done.entry("z").items()
    assert done.run(term("a", "Old.")).entry("a")["former_keys"] == ["z"]


def test_only_new_entries_become_drafts(tmp_path):
    done = Import(tmp_path).run(term("a", "Old.") + term("b", "Old."), draft=True)
    done.edit(A, "draft: true\n", "")
    done.write("tex/main.tex", term("a", "New.") + term("b", "New.") + term("c", "New."))
    assert list(done.again().dictionary.entries) == ["a"]
    assert done.entry("b") == {"name": "b", "description": "New.\n", "draft": True}


def test_a_record_of_hashes_alone_is_taken_over(tmp_path):
    done, macro = Import(tmp_path), r"\newcommand{\size}{n}"
    written = {f"entries/{key}.yaml": f"name: {key}\ndescription: |\n  Old {key}.\n" for key in "abcd"}
    record = {path: content_hash(text.encode()) for path, text in written.items()}
    record["entries/macros.tex#size"] = content_hash(macro.encode())
    done.write("book/entries/.latex-import.json", json.dumps(record))
    done.write("book/entries/macros.tex", f"{macro}\n")
    for path, text in written.items():
        done.write(f"book/{path}", text + "abstract: Mine.\n" * (path[-6] in "bc"))
    assert done.drift() == []
    done.run(r"\def\size{m}" + term("a", "New.") + term("b", "Old b.") + term("c", "New."))
    assert [done.text(key) for key in "abcd"] == ["New.", "Old b.", "Old c.", "Old d."]
    assert [problem.split(":")[0] for problem in done.problems] == ["entries/c.yaml"]
    assert "entries/d.yaml" in done.summary and "{m}" in (done.entries / "macros.tex").read_text()
    done.edit("tex/main.tex", "Old b.", "New b.")
    assert done.again().entry("b") == {"name": "b", "description": "New b.\n", "abstract": "Mine."}


def test_macros_keep_their_meaning_on_both_sides(tmp_path):
    done = Import(tmp_path)
    own = "% mine\n\\def\\size{n}\n"
    macros = done.write("book/entries/macros.tex", own)
    done.write("book/entries/own.yaml", "name: own\ndescription: $\\vec{x}$\n")
    preamble = r"\def\size{m}\def\half{\size/2}\renewcommand{\vec}[1]{\mathbf{#1}}\def\rate{r}"
    assert done.convert(r"$\half \vec{x} \rate$", preamble) == r"$m/2 \mathbf{x} \rate$"
    assert macros.read_text() == own + "\\newcommand{\\rate}{r}\n"


def test_macros_are_merged_one_by_one(tmp_path):
    done = Import(tmp_path)
    done.convert(r"$\one\vec x$", r"\def\one{1}\def\two{2}\def\six{6}\def\ten{10}\renewcommand\vec[1]{#1}")
    macros = done.write(
        "book/entries/macros.tex", (done.entries / "macros.tex").read_text().replace("{2}", "{II}")
    )
    done.edit("book/entries/macros.tex", r"\newcommand{\one}{1}", r"\def\one{1} % Mine.")
    done.write("book/entries/own.yaml", "name: own\ndescription: $\\one\\ten$\n")
    assert done.convert(r"$\one\vec x$", r"\def\one{a}\def\two{b}\def\six{6}") == r"$\one\vec x$"
    assert macros.read_text() == (
        "% Mine.\n\\newcommand{\\one}{a}\n\\newcommand{\\two}{II}\n"
        "\\newcommand{\\six}{6}\n\\newcommand{\\ten}{10}\n"
    )
    [problem] = done.problems
    assert "{II}" in problem and "{b}" in problem


def test_records_are_merged_one_by_one(tmp_path):
    done = Import(tmp_path)
    done.write("tex/refs.bib", "@book{Ash, title={Old}}\n@book{Elm, title={Old}}\n")
    done.convert(r"\cite{Ash,Elm}", r"\bibliography{refs}")
    done.edit("book/entries/references.bib", "Elm,\n  title = {Old}", "Elm,\n  title = {Mine}")
    done.edit("tex/refs.bib", "Old", "New")
    assert [work.title for work in done.again().dictionary.works.values()] == ["New", "Mine"]
    [problem] = done.problems
    assert "{Mine}" in problem and "{New}" in problem


def test_a_translation_lies_beside_the_original_and_is_imported_again_with_it(tmp_path):
    done = Import(tmp_path)
    done.write("tex/art/a.png", b"picture")
    done.run(r"\def\size{n}" + term("Leaf", r"$\size$") + term("b", "B."))
    spanish = r"\def\size{m}" + term("leaf", r"Vieja $\size$ \gls{b} \includegraphics{../art/a}")
    assert done.run(spanish, "es/main.tex", language="es").problems == []
    done.edit("book/translations/es/Leaf.yaml", "name:", "abstract: Mía.\nname:")
    done.edit("tex/es/main.tex", "Vieja", "Nueva")
    assert "translations/es" in done.drift()[0]
    translation = done.again().dictionary.translations["es"]
    leaf = translation.entries["Leaf"]
    assert (leaf.abstract.text, leaf.description.text.split("\n")[0]) == ("Mía.", r"Nueva $\size$ [[b]]")
    typeset = [each.typesetter.typeset(((r"\size", False),)) for each in (done.dictionary, translation)]
    assert typeset == [["<math><mi>n</mi></math>"], ["<math><mi>m</mi></math>"]]
    assert translation.figures == {"a.png": b"picture"}


def test_a_translation_follows_a_renamed_original(tmp_path):
    done = Import(tmp_path).run(term("a", "A.") + term("b", "B."))
    done.run(term("a", "Una.") + term("b", r"\gls{a}"), "es.tex", language="es")
    done.edit("tex/main.tex", "entry{a}", "entry{z}")
    entries = done.again(only_changed=True).dictionary.translations["es"].entries
    assert (entries["z"].place.path, entries["b"].description.text) == ("translations/es/z.yaml", "[[z]]\n")


def test_a_second_glossary_does_not_change_the_first(tmp_path):
    done = Import(tmp_path).run(r"\def\size{n}" + term("a", r"$\size$"))
    done.run(r"\def\size{m}" + term("b", r"$\size$"), "other.tex")
    assert (done.text("a"), done.text("b")) == (r"$\size$", "$m$")
    assert done.dictionary.typesetter.typeset(((r"\size", False),)) == ["<math><mi>n</mi></math>"]


def test_the_dictionarys_own_records_stay(tmp_path):
    done = Import(tmp_path)
    done.write("book/entries/references.bib", "@book{Ash, title={Mine}}\n@book{Fir, title={Cones}}\n")
    done.write("tex/refs.bib", "@book{ash, title={Theirs}}\n@book{Elm, title={New}}\n")
    done.convert(r"\cite{ash,Elm,Fir}", r"\bibliography{refs}")
    assert [work.title for work in done.dictionary.works.values()] == ["Mine", "Cones", "New"]
    assert done.problems == []


def test_a_renamed_main_file_holds_up_builds_until_it_is_named(tmp_path):
    done = Import(tmp_path)
    done.write("tex/parts/b.tex", term("b", "Old."))
    done.run(term("a", "A.") + r"\input{parts/b}")
    renamed = (done.folder / "tex/main.tex").rename(done.folder / "tex/book.tex")
    for old, new in [("Old.", "Old."), ("Old.", "New.")]:
        done.edit("tex/parts/b.tex", old, new)
        [problem] = done.drift()
        assert problem.startswith("../tex/main.tex") and "'site-gen import-latex NEW_NAME'" in problem
    assert (done.again(renamed).text("b"), done.again().problems, done.drift()) == ("New.", [], [])


def test_a_book_of_one_file_is_renamed_and_then_removed(tmp_path):
    done = Import(tmp_path).run(term("a", "A."))
    renamed = (done.folder / "tex/main.tex").rename(done.folder / "tex/book.tex")
    assert "is missing" in done.drift()[0]
    renamed.unlink()
    done.write("tex/letter.tex", "Dear reader,")
    assert done.drift() == []


def test_one_of_two_named_files_is_renamed(tmp_path):
    done = Import(tmp_path)
    files = [done.write(f"tex/{key}.tex", term(key, key)) for key in "ab"]
    done.again(*files, language="es", draft=True)
    renamed = files[1].rename(done.folder / "tex/c.tex")
    assert "import-latex --language es --draft ../tex/a.tex NEW_NAME'" in done.drift()[0]
    assert (done.again(files[0], renamed, language="es").again().problems, done.drift()) == ([], [])


def test_a_book_is_absent_although_files_that_it_shares_are_there(tmp_path):
    done = Import(tmp_path)
    done.write("tex/macros.tex", r"\def\size{n}")
    done.run(r"\input{macros}" + term("a", "A."))
    done.run(r"\input{macros}" + term("a", "Una."), "es.tex", language="es")
    (done.folder / "tex/es.tex").unlink()
    done.edit("tex/macros.tex", "{n}", "{m}")
    assert done.again(done.folder / "tex/main.tex").drift() == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_translation_without_an_original_is_a_draft_beside_a_draft_import(tmp_path, order):
    done, spanish = Import(tmp_path), "".join(term(key, f"Vieja {key}.") for key in "axy")
    both = [(term("a", "A."), "main.tex", {"draft": True}), (spanish, "es.tex", {"language": "es"})]
    for latex, name, options in both[::order]:
        done.run(latex, name, **options)

    def published():
        assert (done.problems, done.drift()) == ([], [])
        return sorted(done.dictionary.translations["es"].entries)

    assert published() == [] and "Wrote 0 files for translations" in done.again().summary
    done.edit(A, "draft: true\n", "")
    done.edit("book/translations/es/x.yaml", "draft: true\n", "")
    done.again(done.folder / "tex/main.tex")
    done.write("tex/es.tex", spanish.replace("Vieja", "Nueva") + term("z", "Sola."))
    done.again().again()
    assert published() == ["a", "x"]
    done.run(term("a", "A.") + term("y", "Y."))
    assert published() == ["a", "x", "y"]


def test_a_translation_without_an_original_is_published_beside_a_plain_import(tmp_path):
    done = Import(tmp_path).run(term("a", "A.")).run(term("x", "Sola."), "es.tex", language="es")
    assert list(done.dictionary.translations["es"].own_entries) == ["x"]


def test_a_file_that_an_entry_includes_is_followed_through_every_change(tmp_path):
    done = Import(tmp_path).run(term("a", r"\input{part}"))
    assert "there is no file part" in done.problems[0]
    done.write("tex/part.tex", "Old.")
    assert done.again().again().text("a") == "Old."
    done.write("tex/part.tex", "New.")
    assert "part.tex" in done.drift()[0]
    assert (done.again().text("a"), done.drift()) == ("New.", [])


def test_a_repeated_import_restores_the_bases_for_merging_by_lines(tmp_path):
    done = Import(tmp_path).run(term("a", "One.\n\nTwo.\n\nThree."))
    record = done.entries / ".latex-import.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"bases": {}}))
    done.again().edit(A, "One.", "Mine.")
    done.edit("tex/main.tex", "Three.", "Four.")
    assert (done.again().text("a"), done.problems) == ("Mine.\n\nTwo.\n\nFour.", [])
