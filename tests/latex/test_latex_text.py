"""What becomes of the LaTeX in a description."""

import pytest
from latex_kit import OTHERS, Import, term

from site_gen.read.prose.syntax import PROSE

BIB = "@book{Ash, title={Trees}, year=2001}\n@book{Elm, title={Woods}, year=2002}\n"


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        (r"\gls{leaf} \glspl{leaf} \Gls{leaf}", "[[leaf]] [[leaf|leaves]] [[leaf|Leaf]]"),
        (r"\GLSpl{leaf}, \glsdisp{leaf}{a \emph{blade}}", "[[leaf|LEAVES]], [[leaf|a *blade*]]"),
        (r"\glspl{root cap}, \glsname{root cap}", "[[root-cap|RCs]], [[root-cap]]"),
        (r"\gls{par}, \Acrfull{par}", "[[par]], [[par|Photosynthetically active radiation (PAR)]]"),
        (
            r"\gls{leaf}[y] \Acrfull{par}[s] \gls{leaf} [b]",
            "[[leaf|leafy]] [[par|Photosynthetically active radiations (PAR)]] [[leaf]] [b]",
        ),
        (
            r"\ac{par} \acsp{par} \Acl{par} $\acs{par}$",
            "[[par]] [[par|PARs]] [[par|Photosynthetically active radiation]] $\\text{PAR}$",
        ),
        (r"a\glssymbol{leaf}\glsuseri{leaf}b", "ab"),
        (r"a\ifhmode b\else c\fi d \iffalse e\fi $\ifmmode x\else y\fi$", "abd $x$"),
        (r"\emph{a }b \textbf{c} {\itshape d} e \texttt{f\_g}", "*a* b **c** *d* e `f_g`"),
        (r"\"a \'{e} \c c \H{o} \'\i{} \ss{} 1--2 ``x'' 5\,\%", "ä é ç ő í ß 1–2 “x” 5 %"),
        ("one% a {comment\n  two\\index{x} three\\\\ four\n \nfive", "onetwo three\n\nfour\n\nfive"),
        (
            r"\url{https://a.org/b%20c} \href{https://a.org/\#x}{there}",
            "<https://a.org/b%20c> [there](https://a.org/#x)",
        ),
        (r"\verb|a_%b| \ensuremath{x} \( y \)", "`a_%b` $x$ $y$"),
        (r"a\footnote{See \gls{leaf}.} b", "a[^1] b\n\n[^1]: See [[leaf]]."),
        (r"\begin{quote}a\par b\end{quote}", "> a\n>\n> b"),
        (r"\begin{description}\item[a] b\item[c] d\end{description}", "- **a** b\n- **c** d"),
        (
            r"\begin{enumerate}\item a \begin{itemize}\item b\end{itemize}"
            r"\item\label{i} c\end{enumerate}\ref{i}",
            "1. a\n\n   - b\n\n2. c\n\n2",
        ),
        (r"\[ \text{per \gls{leaf}} \label{x} \]", "$$\n\\text{per \\text{leaf}}\n$$"),
        (r"\begin{proof}[Sketch] Clear.\end{proof}", "**Proof (Sketch).** Clear."),
    ],
)
def test_conversion(tmp_path, latex, markdown):
    done = Import(tmp_path)
    assert done.convert(latex) == markdown
    assert done.problems == []


@pytest.mark.parametrize(
    ("latex", "reads"),
    [
        (r"a*b*c, \_x\_, \$5 and \$6, <b>", "a*b*c, _x_, $5 and $6, <b>"),
        (r"[[leaf]] [@Ash] [a](b) [1] \{\{ a.b \}\}", "[[leaf]] [@Ash] [a](b) [1] {{ a.b }}"),
        ("1) first", "1) first"),
        ("- dash " + "word - 2. + " * 30 + "end", "- dash " + "word - 2. + " * 30 + "end"),
        (r"\emph{(a)}b and c\textbf{(d)}", "(a)b and c(d)"),
    ],
)
def test_text_is_never_taken_for_markup(tmp_path, latex, reads):
    opening, inline, _ = PROSE.parse(Import(tmp_path).convert(latex))
    assert opening.type == "paragraph_open"
    assert "".join(" " if token.type == "softbreak" else token.content for token in inline.children) == reads


def test_a_digit_after_a_formula_leaves_it_a_formula(tmp_path):
    done = Import(tmp_path).run(term("plant", r"$\pm$5"))
    assert [
        reference.token.content for reference in done.dictionary.entries["plant"].description.find("math")
    ] == [r"\pm"]


def test_citations_keep_their_locator(tmp_path):
    done = Import(tmp_path)
    done.write("tex/refs.bib", BIB)
    text = done.convert(r"\cite[Ch.~2]{Ash} \citep[see][p. 3]{Ash, Elm} \cite{Oak}", r"\bibliography{refs}")
    assert text == r"[@Ash, Ch. 2] see [@Ash; @Elm, p. 3] `\cite{Oak}`"
    assert done.problems == ["main.tex:1: the bibliography has no 'Oak'; the citation stays as source"]


def test_tables(tmp_path):
    text = Import(tmp_path).convert(r"""Table~\ref{t}. \begin{table}\caption{Sizes}\label{t}
        \begin{tabular}{@{}l|*{2}{r}}\toprule kind & $|x|$ & n \\ \hline
        \multicolumn{2}{c}{\glspl{leaf}} & 3 \\ \end{tabular}\end{table}""")
    assert text.split("\n\n") == [
        "[Table 1](#table-1).",
        "Table 1. Sizes",
        "| kind            | $|x|$ | n   |\n"
        "| ---             | --:   | --: |\n"
        "| [[leaf|leaves]] |       | 3   |",
    ]


def test_equations_are_numbered_within_each_entry(tmp_path):
    equations = r"\begin{align} a \\ b \label{eq_b} \end{align} By (\ref{eq_b}), \eqref{eq_b}."
    done = Import(tmp_path).run(term("one", equations) + term("two", r"By \eqref{eq_b} and \ref{gone}."))
    assert done.text("one").endswith(r"By $\eqref{eq_b}$, $\eqref{eq_b}$.")
    assert done.text("two") == r"By [(2)](one.html#eq.5f.b) ([[one]]) and `\ref{gone}`."
    assert done.problems == [r"main.tex:2: this reference dangles: no entry numbers a \label{gone}"]


def test_own_macros_and_environments(tmp_path):
    preamble = r"""
        \newcommand{\species}[2][Quercus]{\emph{#1 #2}} \newcommand\tool{Sap\xspace} \def\R{\mathbb{R}}
        \newcommand{\be}{\begin{equation}} \newcommand{\ee}{\end{equation}} \let\eps\varepsilon
        \newenvironment{aside}[1]{\begin{quote}#1:}{\end{quote}}
    """
    latex = r"\species{robur} \tool is \def\k{2}$\R^\k\eps$ \be x \ee \begin{aside}{Note} hi\end{aside}"
    done = Import(tmp_path)
    assert done.convert(latex, preamble).split("\n\n") == [
        r"*Quercus robur* Sap is $\R^2\eps$",
        "$$\n\\begin{equation} x \\end{equation}\n$$",
        "> Note: hi",
    ]
    assert r"\newcommand{\R}{\mathbb{R}}" in (done.entries / "macros.tex").read_text()


@pytest.mark.parametrize(
    "closing",
    [
        r"\\ See also: \gls{leaf}, \gls{root cap}.",
        r"\textit{See also} \Glspl{leaf} and \gls{root cap}",
        r"\par Βλέπε επίσης: \gls{leaf}, \gls{root cap}.",
        r"\\ Katso myös: \gls{leaf} ja \gls{root cap}.",
        r"\\ Voir aussi~: \gls{leaf}, \gls{root cap}.",
    ],
)
def test_a_closing_see_also(tmp_path, closing):
    done = Import(tmp_path)
    assert done.convert(f"It grows. {closing}") == "It grows."
    assert done.entry("plant")["see_also"] == ["leaf", "root-cap"]


def test_see_also_in_the_last_item_of_a_list(tmp_path):
    done = Import(tmp_path)
    assert done.convert(r"\begin{itemize}\item a \\ See also: \gls{leaf}.\end{itemize}") == "- a"
    assert done.entry("plant")["see_also"] == ["leaf"]


def test_see_also_within_a_sentence_stays(tmp_path):
    done = Import(tmp_path)
    assert done.convert(r"See also \gls{leaf} for more.") == "See also [[leaf]] for more."
    assert "see_also" not in done.entry("plant")


def test_the_yaml_is_wrapped_block_text(tmp_path):
    done = Import(tmp_path).run(term("plant", r"Many \glspl{root cap} and $a + b$. " * 20) + OTHERS)
    lines = (done.entries / "plant.yaml").read_text().splitlines()
    assert lines[:2] == ["name: plant", "description: |"]
    assert len(lines) > 6 and max(map(len, lines)) <= 100


def test_what_cannot_be_converted_stays_visible(tmp_path):
    done = Import(tmp_path)
    text = done.convert("a \\sparkle[2]{b}\n$\\nosuch$\n\\gls{gone} \\begin{odd}c\\end{odd}")
    assert text == r"a `\sparkle[2]{b}` `$\nosuch$` `\gls{gone}` `\begin{odd}c\end{odd}`"
    assert [problem.split(": ")[0] for problem in done.problems] == [f"main.tex:{n}" for n in (1, 2, 3, 3)]


@pytest.mark.parametrize("latex", [r"\loop", r"$\loop$", r"\twice", r"$\twice$"])
def test_an_endless_macro_is_stopped(tmp_path, latex):
    done = Import(tmp_path)
    assert latex in done.convert(latex, r"\def\loop{a\loop}\def\twice{{\twice}{\twice}}")
    assert len(done.problems) == 1


def test_no_address_becomes_a_relative_link(tmp_path):
    text = Import(tmp_path).convert(r"\url{www.a.org} \href{notes.pdf}{Notes} \url{a/b.html} [c](d)")
    assert text == "[www.a.org](https://www.a.org) Notes (notes.pdf) a/b.html &#91;c&#93;(d)"
