"""A book that is the only source: of its entries, its claims and its numbers."""

import os
import random
import re
import shutil

import pytest
import yaml
from latex_kit import Import, needs_tex, term
from support import Book, contents, succeed, text_of

from site_gen.latex.convert import entries
from site_gen.latex.importer import would_change
from site_gen.read.translations import outdated_keys
from site_gen.scaffold.create import new_dictionary

MAIN = r"""
    \documentclass{article}\usepackage{demovalues}\usepackage{glossaries}
    \newcommand{\shown}[1]{\demovalue[.1\%]{fit.#1}}
    \newglossaryentry{fit}{name={fit}, abstract={It explains \shown{my_share}.},
      description={\checked{x_0 <= "1" \%}{So $y = \demovalue{fit.slope}^2$ holds}, at \shown{my\_share}.}}
    \begin{document}Preface: \demovalue[.2e]{fit.slope}. \glsentrydesc{fit}\end{document}
"""
DEMO = """slope, my_share = -3, 2 / 3\nprint('[ok] x_0 <= "1" %' if slope < 0 else '[FAIL] x_0')\n"""


@needs_tex
def test_the_book_prints_the_numbers_of_the_site(tmp_path):
    book = Book(tmp_path / "web")
    book.put("demos/fit.py", DEMO)
    assert "Wrote ../demovalues.sty" in book.cli("import-latex", book.put("../main.tex", MAIN))
    book.cli("build")
    description = book.page("terms/fit.html").select_one(".entry-description")
    assert "at 66.7%." in text_of(description) and description.select(".claim")
    succeed("pdflatex", "-interaction=nonstopmode", "main.tex", cwd=tmp_path)
    succeed("pdftotext", "main.pdf", cwd=tmp_path)
    assert "Preface:-3.00e+00.Soy=(−3)holds,at66.7%." in "".join((tmp_path / "main.txt").read_text().split())

    book.put("demos/fit.py", DEMO.replace("2 / 3", "1 / 3"))
    assert "../demovalues.sty:1: the book does not have" in book.cli("build", status=1)
    book.put("../main.tex", MAIN.replace("{fit.slope}.", "{fit.slop}."))
    assert "fit.slop:.2e" in book.cli("import-latex", status=1)


def test_acronym_packages_and_bib2gls(tmp_path):
    done = Import(tmp_path)
    done.write("tex/main.bib", '@entry{leaf, name="leaf, green",\n % A remark.\n description={On \\acp{a}.}}')
    done.run(
        r"""
        \GlsXtrLoadResources[selection=all]
        \DeclareAcronym{a}{short=A, long=ash, short-plural=es, long-plural-form=ashes}
        \begin{acronym}\acro{BB}{big bee\acroextra{s}}\acro{c}[CC]{cee\todo[inline]{Mend.}}
        \acroplural{c}[CCs]{cees}\end{acronym}
        """
        + term("d", r"\aclp{a} and \aclp{c}\todo{Mend.}.", "sort=zebra,")
    )
    assert done.problems == []
    assert (done.entry("leaf")["name"], done.text("leaf")) == ("leaf, green", "On [[a|Aes]].")
    assert (done.entry("BB")["name"], done.text("BB"), done.text("c")) == ("BB", "big bees", "cee")
    assert (done.text("d"), done.entry("d")["sort"]) == ("[[a|ashes]] and [[c|cees]].", "zebra")


def test_own_macros_win_over_those_of_packages(tmp_path):
    preamble = r"\newcommand{\acro}[1]{#1}\newcommand{\checked}{yes}"
    assert Import(tmp_path).convert("A\n\\acro{DNA} \\checked.", preamble) == "A DNA yes."


@needs_tex
def test_a_file_of_texs_installation_is_not_missing(tmp_path):
    done = Import(tmp_path).run("\\input binhex\n\\input nosuch\n" + term("a", "A."))
    assert done.problems == ["main.tex:2: there is no file nosuch"]


def test_a_note_is_shown_once_and_a_problem_fails_once(tmp_path):
    done = Import(tmp_path).run(term("a", r"\gls{gone}", "user1=x,"))
    assert "warning: an entry has no field 'user1'" in done.summary and len(done.problems) == 1
    done.run("\n\n" + term("a", r"\gls{gone}", "user1=x,") + term("b", r"\gls{lost}"))
    assert "user1" not in done.summary and "main.tex:3: warning: this link dangles" in done.summary
    assert done.problems == ["main.tex:4: this link dangles: no entry has the key 'lost'"]


def test_edits_of_different_lines_are_merged_again_and_again(tmp_path):
    done = Import(tmp_path).run(term("a", "One.\n\nTwo.\n\nThree."))
    done.edit("book/entries/a.yaml", "One.", "Mine.")
    for old, new in [("Three.", "Four."), ("Two.", "Five.")]:
        done.edit("tex/main.tex", old, new)
        assert done.again().problems == []
    assert done.text("a") == "Mine.\n\nFive.\n\nFour."
    done.edit("tex/main.tex", "One.", "Theirs.")
    assert "has changed both" in done.again().problems[0]


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("Preface.", "% A remark.\nAnother preface.", False),
        ("Two words", "Two % A remark.\n  words", False),
        ("Two words", "Three words", True),
        ("Preface.", r"\input{missing}", True),
        ("Preface.", r"\newcommand{\rate}{\eta}", True),
    ],
)
def test_a_dry_run_tells_whether_an_import_would_change_anything(tmp_path, old, new, changes):
    done = Import(tmp_path).run(term("a", "Two words.") + "Preface.")
    done.edit("tex/main.tex", old, new)
    before = contents(done.entries)
    assert would_change(done.root) == changes
    assert contents(done.entries) == before


def test_a_dry_run_finds_no_change_in_how_another_release_hashed_a_whole_entry(tmp_path):
    done = Import(tmp_path).run(term("a", "Two words.") + "Preface.")
    record = done.entries / ".latex-import.json"
    old_record, count = re.subn(
        r'"all fields": "\w+"', '"all fields": "0123456789abcdef"', record.read_text()
    )
    record.write_text(old_record)
    done.edit("tex/main.tex", "Preface.", "Another preface.")
    assert count == 1 and not would_change(done.root)


def test_a_translation_is_out_of_date_by_the_history_of_its_latex(tmp_path):
    def commit(day):
        dated = os.environ | {"GIT_AUTHOR_DATE": f"2020-01-{day:02}T12:00"}
        succeed("git", "add", "-A", cwd=tmp_path)
        succeed(
            "git", "-c", "user.name=A", "-c", "user.email=a@b.c", "commit", "-m.", cwd=tmp_path, env=dated
        )

    def outdated():
        return outdated_keys(done.again().dictionary.translations["es"])

    done = Import(tmp_path)
    succeed("git", "init", cwd=tmp_path)
    main = done.write("tex/main.tex", term("a", "Short.") + term("b", "One\ntoo\nmany.") + term("c", "C."))
    spanish = done.write("tex/es.tex", term("a", "Corto.\n") + term("b", r"Ver \gls{c}."))
    commit(1)
    done.edit("tex/main.tex", "Short.", "Much longer.")
    commit(2)
    done.again(main).again(spanish, language="es")
    commit(3)
    assert outdated() == {"a"}
    done.edit("tex/es.tex", "Corto.\n", "Corto.\n% This still holds.\n")
    done.edit("tex/main.tex", "too\n", "")
    done.edit("tex/main.tex", r"entry{c}", r"entry{d}")
    commit(4)
    assert outdated() == {"b"} and done.problems == []
    assert "[[d]]" in (done.root / "translations/es/b.yaml").read_text()


def test_a_figure_keeps_its_panels_and_a_table_can_be_linked(tmp_path):
    book = Book(tmp_path / "web")
    book.put("../a.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    panels = [r"\includegraphics{a}", r"\[x\]", "Words"]
    figure = "".join(rf"\begin{{subfigure}}{{1cm}}{each}\caption{{}}\end{{subfigure}}" for each in panels)
    table = r"\begin{table}\caption{T}\label{t}\begin{tabular}{l}x\\y\end{tabular}\end{table}"
    text = rf"Table~\ref{{t}} \begin{{figure}}{figure}\caption{{All.}}\end{{figure}}{table}"
    book.cli("import-latex", book.put("../main.tex", term("a", text)))
    book.put("../CITATION.cff", "preferred-citation:\n  editors: [{family-names: Berg, given-names: Bo}]\n")
    succeed("git", "init", cwd=tmp_path)
    book.cli("build")
    page = book.page("terms/a.html")
    assert [text_of(each)[-3:] for each in page.select(".panels-3 > .panel")] == ["(a)", "(b)", "(c)"]
    assert text_of(page.select_one(".panels > figcaption")) == "Fig. 1. All."
    assert page.select_one(page.find("a", string="Table 1")["href"]).name == "table"
    assert "editor = {Berg, Bo}" in page.text and "author =" not in page.text


def test_only_an_edited_entry_is_converted_again(tmp_path, monkeypatch):
    done = Import(tmp_path).run(term("a", "A.") + term("b", r"\gls{a} \nosuch") + term("c", r"\glsdesc{a}"))
    converted, convert = [], entries.convert
    monkeypatch.setattr(entries, "convert", lambda t, *rest: converted.append(t.label) or convert(t, *rest))
    done.edit("tex/main.tex", "A.", "A\nB.")
    assert "main.tex:3: warning" in done.again().summary and converted == ["a", "c"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_repeated_import_equals_a_first_import(tmp_path, monkeypatch, seed):
    # Old and new problems are grouped apart, so only single problems can be compared.
    monkeypatch.setattr("site_gen.latex.causes.MAX_PLACES_PER_CAUSE", 1_000)
    choose = random.Random(seed).choice
    phrases = [
        *(rf"\{command}{{{key}}}" for command in ("gls", "Glspl", "ref", "cite") for key in "abc"),
        *(rf"\begin{{equation}}x\label{{{key}}}\end{{equation}}" for key in "ab"),
        *(r"\begin{figure}\includegraphics{p}\caption{P}\label{c}\end{figure}", r"\glsdesc{d}"),
        *("Words.", "\n\n", "% A remark.\n", r"$\rate$", r"\rate", r"\nosuch"),
    ]
    options = {
        "preamble": ["", "\n\n", r"\newcommand{\rate}{\eta}", r"\newcommand{\rate}{r}"],
        "refs.bib": ["", "@book{a, title={A}}", "@book{a, title={B}}\n@book{b, title={B}}"],
        "d": [term("d", "D."), term("d", "E.")],
        "image": ["p.svg", "p.png", "q.svg"],
    }
    state = {name: values[0] for name, values in options.items()} | {key: term(key, key) for key in "abc"}

    def imported(done):
        shutil.rmtree(done.folder / "tex", ignore_errors=True)
        done.write("tex/refs.bib", state["refs.bib"])
        done.write(f"tex/{state['image']}", '<svg xmlns="http://www.w3.org/2000/svg"/>')
        done.run(r"\bibliography{refs}" + "".join(state[name] for name in ("preamble", *"abcd")))
        lines = (line.removeprefix(f"{done.folder}/tex/") for line in done.summary.split("\n"))
        warnings = {line.replace("warning: ", "") for line in lines if "warning: " in line}
        files = {name: text for name, text in contents(done.entries).items() if ".latex" not in str(name)}
        # A cited record stays in references.bib, and macros.tex stays when it is empty.
        return {*done.problems, *warnings}, {n: t for n, t in files.items() if t and ".bib" not in str(n)}

    repeated = Import(tmp_path / "repeated")
    for step in range(15):
        if (name := choose([*options, *"abcabc"])) not in options:
            text = " ".join(choose(phrases) for _ in range(4))
            state[name] = term(name, f"Of {name}: {text}", choose(["", "plural=many,"]))
        elif name != "refs.bib" or len(state[name]) < 30:
            state[name] = choose(options[name][bool(state[name]) and name == "refs.bib" :])
        assert imported(repeated) == imported(Import(tmp_path / str(step))), step


@pytest.mark.slow
def test_pushing_latex_is_enough_for_the_workflow(tmp_path):
    def commit():
        succeed("git", "add", "-A", cwd=top)
        succeed("git", "-c", "user.name=A", "-c", "user.email=a@b.c", "commit", "-m.", cwd=top)

    top, web = tmp_path / "forest-terms", tmp_path / "forest-terms/web"
    succeed("git", "init", "--bare", tmp_path / "remote")
    succeed("git", "clone", tmp_path / "remote", top)
    new_dictionary(web, None, None)
    assert "Forest terms" in (web / "mkdocs.yml").read_text()
    shutil.rmtree(web / "demos")
    (web / "entries/mean.yaml").unlink()
    keys = [f"k{number}" for number in range(12)]
    (top / "main.tex").write_text("".join(term(key, key) for key in keys))
    succeed("site-gen", "import-latex", "../main.tex", cwd=web)
    commit()
    succeed("git", "config", "user.name", "A", cwd=top)
    succeed("git", "config", "user.email", "a@b.c", cwd=top)
    succeed("site-gen", "deploy", "--allow-dirty", "--no-verify", cwd=web)

    (top / "main.tex").write_text(term("k0", "Pushed."))
    commit()
    steps = yaml.safe_load((top / ".github/workflows/site.yml").read_text())["jobs"]["build"]["steps"]
    step = next(step for step in steps if step.get("name") == "Import the LaTeX")
    assert step["if"] == "hashFiles('web/entries/.latex-import.json') != ''"
    assert "::warning" not in succeed("bash", "-ec", step["run"][step["run"].index("site-gen") :], cwd=web)
    succeed("site-gen", "build", cwd=web)
    said = succeed("site-gen", "deploy", "--built", cwd=web)
    assert "addresses, such as k1." in said and "k11" not in said
    assert "Pushed." in succeed("git", "show", "gh-pages:terms/k0.html", cwd=tmp_path / "remote")
