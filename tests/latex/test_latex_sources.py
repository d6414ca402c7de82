"""Finding the entries, macros and bibliographies in the sources, also in faulty ones."""

import pytest
from latex_kit import OTHERS, Import, term

from site_gen.latex.importer import import_latex
from site_gen.problems import SiteGenError


def test_each_kind_of_definition(tmp_path):
    done = Import(tmp_path).run(
        OTHERS
        + r"""
        \newglossary*{bot}{Botany}
        \longnewglossaryentry{sap}{name=sap, type=bot, see={leaf}, user1={sticky}}{One.

        Two.}
        \newcommand{\entry}[2]{\newglossaryentry{#1}{name={#1}, description={#2}}}
        \entry{bud}{Young.}
        """
    )
    assert done.entry("sap") == {
        "name": "sap",
        "topic": "Botany",
        "description": "One.\n\nTwo.\n",
        "see_also": ["leaf"],
    }
    assert "# user1={sticky}" in (done.entries / "sap.yaml").read_text()
    assert done.entry("root-cap") == {"name": "root cap (RC)", "synonyms": ["RC"], "description": "A tip.\n"}
    assert done.entry("par")["name"] == "PAR" and done.text("par") == "photosynthetically active radiation"
    assert done.text("bud") == "Young."


@pytest.mark.parametrize(
    ("loading", "name"), [(r"\documentclass{mine}", "mine.cls"), (r"\usepackage{mine}", "mine.sty")]
)
def test_entries_through_the_authors_own_class_or_package(tmp_path, loading, name):
    done = Import(tmp_path)
    done.write(
        f"tex/{name}",
        r"""\renewcommand\small{\@setfontsize\small\@xpt\@xiipt}
        \def\my@entry#1#2{\newglossaryentry{#1}{name={#1}, description={#2}}}
        \newrobustcmd{\term}[2]{\my@entry{#1}{#2}} \let\short\newacronym
        \NewDocumentCommand{\kind}{O{Plain.} m}{\term{#2}{#1}}""",
    )
    done.run(loading + r"\term{a}{\small A.} \kind{b} \kind[C.]{c} \short{d}{D}{dee}")
    assert ([done.text(key) for key in "abcd"], done.problems) == (["A.", "Plain.", "C.", "dee"], [])


@pytest.mark.parametrize(
    "latex",
    [
        r"\edef\term#1{\newglossaryentry{#1}{name=x}}",
        r"\NewDocumentCommand\term{s m}{\newglossaryentry{#2}{name=x}}",
        r"\fromelsewhere{b}{name=b, description={B.}}",
        r"\section{Notation} Only words.",
    ],
)
def test_what_is_left_out_is_reported(tmp_path, latex):
    done = Import(tmp_path).run(term("a b", "A.", "sort=ab,") + latex)
    assert [problem.split(": ")[0] for problem in done.problems] == ["main.tex:2"]


def test_of_a_class_only_what_the_entries_use_is_kept(tmp_path):
    done = Import(tmp_path)
    done.write("tex/mine.cls", r"\def\size{n}\def\journal{Trees}\def\ldots{\@dots}")
    assert done.convert(r"$\size\ldots$", r"\documentclass{mine}") == r"$\size\ldots$"
    assert done.dictionary.macros == "\\newcommand{\\size}{n}\n"


def test_the_packages_other_entries_and_their_topics(tmp_path):
    done = Import(tmp_path).run(
        r"""\usepackage[acronym, symbols]{glossaries-extra}\newacronym{par}{PAR}{radiation}
        \glsxtrnewsymbol[description={A ratio.}]{pi}{\ensuremath{\pi}} \newterm[plural=cacti]{cactus}
        \newglossaryentry{second}{parent=cactus, description={\glspl{second}}}
        \printglossary[title=Plants] \printglossary[type=symbols, title=Signs]"""
    )
    assert [
        (entry["name"], entry["topic"]) for entry in map(done.entry, ["par", "pi", "cactus", "second"])
    ] == [
        ("PAR", "Acronyms"),
        (r"$\pi$", "Signs"),
        ("cactus", "Index"),
        ("cactus", "Plants"),
    ]
    assert (done.text("second"), done.problems) == ("[[second|cacti]]", [])
    done.edit("tex/main.tex", "[title=Plants]", r"[type=\acronymtype, title=Short]")
    assert done.again().entry("par")["topic"] == "Short" and "topic" not in done.entry("second")


def test_a_condition_within_switched_off_text_does_not_end_it(tmp_path):
    hidden = rf"\iffalse \ifhmode\else\fi \ifpdf\fi {term('b', 'No.')} \fi"
    assert list(Import(tmp_path).run(term("a", "A.") + hidden).dictionary.entries) == ["a"]


def test_inputs_are_followed_once_and_switched_off_text_is_not(tmp_path):
    done = Import(tmp_path)
    done.write("tex/parts/a.tex", term("a", "A.") + r"\input{main}\input parts/b ")
    done.write("tex/parts/b.tex", term("b", "B.") + "\\endinput\n" + term("after", "No."))
    done.run(
        "\\include{parts/a}\\input{gone}\n% \\input{hidden}\n\\newif\\ifdraft\n"
        f"\\ifdraft\n{term('c', 'Draft.')}\\else\n{term('c', 'Final.')}\\fi\n"
    )
    assert sorted(done.dictionary.entries) == ["a", "b", "c"]
    assert done.text("c") == "Final."
    assert done.problems == ["main.tex:1: there is no file gone"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-7"])
def test_other_scripts_encodings_and_line_ends(tmp_path, encoding):
    done = Import(tmp_path)
    greek = term("ώριμο φύλλο", "Πράσινο.\n\nΜεγάλο.") + term("φυτό", r"\Gls{ώριμο φύλλο}.")
    done.write("tex/el.tex", greek.replace("\n", "\r\n").encode(encoding))
    done.run(r"\usepackage[iso-8859-7]{inputenc}\input{el}")
    assert done.text("ώριμο-φύλλο") == "Πράσινο.\n\nΜεγάλο."
    assert done.text("φυτό") == "[[ώριμο-φύλλο|Ώριμο φύλλο]]."


@pytest.mark.parametrize(
    "broken",
    [r"an \emph{open brace", r"a stray}} \gls{before} brace", "an $open formula", r"\begin{itemize}"],
)
def test_a_broken_entry_costs_only_itself(tmp_path, broken):
    done = Import(tmp_path)
    done.write("tex/last.tex", term("last", "Fine."))
    done.run(term("before", r"\gls{bad}") + term("bad", broken) + "\\input{last}\n" + term("after", "Fine."))
    assert broken in done.text("bad")
    assert [done.text(key) for key in ("before", "after", "last")] == ["[[bad]]", "Fine.", "Fine."]
    assert [problem.split(": ")[0] for problem in done.problems] == ["main.tex:2"]


def test_keys_that_collide(tmp_path):
    done = Import(tmp_path).run(term("Sap", "One.") + term("sap", r"\gls{sap}") + term("Sap", "Again."))
    assert (done.text("Sap"), done.text("sap-2")) == ("One.", "[[sap-2]]")
    assert "collides" in done.problems[0] and "defined again" in done.problems[1]


def test_a_key_cannot_leave_the_folder(tmp_path):
    assert list(Import(tmp_path).run(term("../../a:b", "Text.")).dictionary.entries) == ["a-b"]


def test_a_bad_record_costs_only_itself(tmp_path):
    done = Import(tmp_path)
    done.write(
        "tex/refs.bib",
        """\
        @string{jb = {J. Bot.}}
        @article{Broken, title={Never closed, year=1}
        @article{Good, title={Sap}, journal=jb, crossref={Whole}}
        @article{Flawed, author={A, B, C, D}, title={Bark}, journal=unknown}
        @book{Whole, year=1999}
        """,
    )
    assert done.convert(r"\cite{Good,Flawed,Broken}", r"\addbibresource{refs.bib}") == (
        r"[@Good; @Flawed] `\cite{Broken}`"
    )
    works = done.dictionary.works
    assert (works["good"].details, works["flawed"].authors) == ("J. Bot., 1999", "A, B, C, D")
    assert [p.split(": ")[0] for p in done.problems] == [
        "main.tex:1",
        "refs.bib:2",
        "refs.bib:4",
        "refs.bib:4",
    ]


def test_sources_that_are_missing_or_hold_no_entry(tmp_path):
    with pytest.raises(SiteGenError, match="no such file"):
        import_latex(tmp_path, [tmp_path / "gone.tex"], print)
    with pytest.raises(SiteGenError, match="no entry"):
        Import(tmp_path).run("Just words.")
