"""The import follows the rules of acro, acronym, bib2gls and TeX itself."""

import pytest
from latex_kit import Import, needs_tex, term
from support import succeed

RECORDS = r"""
    @entry{ash, name={ash}, description={A.}, category={tree}}
    @entry{bee, name={bee}, description={B.}, category={animal}, note={wild}}
    @abbreviation{cc, short={CC}, long={cee}}
"""


@pytest.mark.parametrize(
    ("preamble", "short", "long"),
    [
        (r"\DeclareAcronym{b}{short=B, long=box, plural=es}", "Bes", "boxes"),
        (r"\DeclareAcronym{b}{short=B, long=ox, plural-form=oxen}", "Bs", "oxen"),
        (r"\DeclareAcronym{b}{short=B, long=box, short-plural=x, plural=es}", "Bx", "boxes"),
        (r"\DeclareAcronym{b}{short=B, long=ox, plural=es, long-plural=y, plural-form=oxen}", "Bes", "oxen"),
        (r"\acsetup{long-plural-ending=en}\DeclareAcronym{b}{short=B, long=ox}", "Bs", "oxen"),
        (r"\acrodefplural{b}[Bn]{oxen}\acrodef{b}[B]{ox}", "Bn", "oxen"),
        (r"\acrodefplural{b}{oxen}\acrodef{b}[B]{ox}", "Bs", "oxen"),
    ],
)
def test_plurals_of_acronyms(tmp_path, preamble, short, long):
    done = Import(tmp_path).run(preamble + term("a", r"\acsp{b} or \aclp{b}"))
    assert done.text("a") == f"[[b|{short}]] or [[b|{long}]]"
    assert "warning" not in done.summary


@pytest.mark.parametrize(
    ("chosen", "keys"),
    [
        ("match={category=tree}", "ash"),
        ("match={category=t.*, category=animal}", "ash bee"),
        ("match={category=tre|}", "cc"),
        ("match={{entrytype=entry}, {id=b.+}}", "bee"),
        ("match={entrytype=abbreviation, id=bee}, match-op=or", "bee cc"),
        ("not-match={entrytype=entry, id=bee}", "ash cc"),
        ("not-match={entrytype=abbreviation, id=bee}, match-op=or", "ash"),
        ("match={id=ash}, match-action=add", "ash bee cc"),
        (r"match={id=x\string\-ash}, label-prefix=x-", "x-ash"),
        ("match={user1=wild}, field-aliases={note=user1}", "bee"),
    ],
)
def test_bib2gls_selects_records(tmp_path, chosen, keys):
    done = Import(tmp_path)
    done.write("tex/main.bib", RECORDS)
    done.run(rf"\GlsXtrLoadResources[{chosen}]")
    assert (done.problems, sorted(done.dictionary.entries)) == ([], keys.split())


def test_an_unreadable_pattern_selects_nothing(tmp_path):
    done = Import(tmp_path)
    done.write("tex/main.bib", RECORDS)
    done.run(r"\GlsXtrLoadResources[not-match={id=\string\p{L}}]" + term("a", "A."))
    assert list(done.dictionary.entries) == ["a"]
    assert r"the pattern \p{L} cannot be read" in done.problems[0]


def test_a_label_prefix_goes_before_references_too(tmp_path):
    done = Import(tmp_path)
    linking = r"@entry{d, name={d}, see={[also]{ash, cc}}, description={\emph{\glspl{bee}}, \gls{ext1.bee}}}"
    done.write("tex/main.bib", RECORDS + linking)
    done.run(r"\GlsXtrLoadResources[label-prefix={x-}, ext-prefixes={y-}]" + term("y-bee", "Other."))
    assert done.problems == []
    assert done.text("x-d") == "*[[x-bee|bees]]*, [[y-bee]]"
    assert done.entry("x-d")["see_also"] == ["x-ash", "x-cc"]


@pytest.mark.parametrize(
    "assignment",
    [
        r"\def\input@path{{other/}{parts/}}",
        r"\providecommand*{\input@path}{}\g@addto@macro\input@path{{parts/}}",
        r"\def\input@path{{parts/}}\ifx\input@path\undefined\else\edef\input@path{{other/}\input@path}\fi",
        r"\usepackage{own}",
    ],
)
def test_files_are_found_on_the_input_path(tmp_path, assignment):
    done = Import(tmp_path)
    done.write("tex/own.sty", r"\def\input@path{{parts/}}")
    done.write("tex/parts/terms.tex", term("a", "A."))
    done.run(rf"\makeatletter{assignment}\makeatother\input{{terms}}")
    assert (done.problems, done.text("a")) == ([], "A.")


@pytest.mark.slow
@needs_tex
def test_a_picture_finds_files_on_the_input_path(tmp_path):
    done = Import(tmp_path)
    done.write("tex/parts/line.tex", r"\draw (0,0) -- (1,1);")
    picture = r"\begin{tikzpicture}\input{line}\end{tikzpicture}"
    done.run(r"\makeatletter\def\input@path{{parts/}}\makeatother" + term("a", picture))
    assert done.problems == []
    assert "1 of 1 picture" in done.summary


@pytest.mark.slow
@needs_tex
@pytest.mark.parametrize(("name", "drawn"), [("line.tex", "1 of 1"), (".line.tex", "0 of 1")])
def test_the_input_path_may_lead_to_the_repositorys_top_but_not_to_its_hidden_files(tmp_path, name, drawn):
    done = Import(tmp_path)
    succeed("git", "init", tmp_path)
    done.write(name, r"\draw (0,0) -- (1,1);")
    picture = rf"\begin{{tikzpicture}}\input{{{name}}}\end{{tikzpicture}}"
    done.run(r"\makeatletter\def\input@path{{../}}\makeatother" + term("a", picture))
    assert f"{drawn} picture" in done.summary


def test_a_commands_name_ends_at_a_letter_outside_ascii(tmp_path):
    done = Import(tmp_path)
    text = done.convert(r"\guillemotleftété\guillemotright, \ownä \ssü b", r"\newcommand{\own}{x}")
    assert (done.problems, text) == ([], "«été», xä ßü b")
