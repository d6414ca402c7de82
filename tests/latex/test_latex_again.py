"""Importing into a dictionary that holds work already."""

from latex_kit import Import, term


def test_edits_are_left_and_the_rest_is_updated(tmp_path):
    done = Import(tmp_path).run(term("a", "Old.") + term("b", "Old.") + term("c", "Old."))
    done.write("book/entries/a.yaml", "name: a\ndescription: Mine.\n")
    (done.entries / "sub").mkdir()
    (done.entries / "c.yaml").rename(done.entries / "sub/c.yaml")
    for _ in range(2):
        done.run(term("a", "New.") + term("b", "New.") + term("c", "New."))
        assert [done.text(key) for key in ("a", "b", "sub/c")] == ["Mine.", "New.", "New."]
        assert "Left entries/a.yaml" in done.summary and "b.yaml" not in done.summary
    assert "Wrote 0 files" in done.summary


def test_the_dictionarys_own_entries_are_left_and_linked(tmp_path):
    done = Import(tmp_path)
    done.write("book/entries/own/a.yml", "name: a\ndescription: Mine.\n")
    done.write("book/entries/moss.yaml", "name: moss\ndescription: Soft.\n")
    done.run(term("a", "Theirs.") + term("b", r"\gls{moss}"))
    assert "Left entries/own/a.yml" in done.summary
    assert done.text("b") == "[[moss]]"


def test_macros_keep_their_meaning_on_both_sides(tmp_path):
    done = Import(tmp_path)
    own = "% mine\n\\def\\size{n}\n"
    macros = done.write("book/entries/macros.tex", own)
    done.write("book/entries/own.yaml", "name: own\ndescription: $\\vec{x}$\n")
    preamble = r"\def\size{m}\def\half{\size/2}\renewcommand{\vec}[1]{\mathbf{#1}}\def\rate{r}"
    assert done.convert(r"$\half \vec{x} \rate$", preamble) == r"$m/2 \mathbf{x} \rate$"
    assert macros.read_text() == own + "\\newcommand{\\rate}{r}\n"


def test_only_unedited_macros_are_updated(tmp_path):
    done = Import(tmp_path)
    done.convert(r"$\one\two$", r"\def\one{1}\def\two{2}")
    macros = done.entries / "macros.tex"
    macros.write_text(macros.read_text().replace("{2}", "{II}"))
    done.convert(r"$\one\two$", r"\def\one{a}\def\two{b}")
    assert macros.read_text() == "\\newcommand{\\one}{a}\n\\newcommand{\\two}{II}\n"
    assert "Left entries/macros.tex (two)" in done.summary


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
