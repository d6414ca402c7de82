"""The TeX and BibTeX that a build reads, as real documents write them."""

import pytest

from site_gen.read.bibliography import parse_works
from site_gen.read.macros import parse_macros
from site_gen.read.tex import Typesetter, as_text

MACROS = r"""
\newcommand{\norm}[1]{\mleft\lVert #1 \mright\rVert}
\def\bmx{\begin{bmatrix}} \def\emx{\end{bmatrix}}
\newcommand\lb{\left(} \newcommand\rb{\right)}
"""


@pytest.mark.parametrize(
    ("tex", "reads"),
    [
        (r"\norm{x}", "‖x‖"),
        (r"\bmx a \emx", "[a]"),
        (r"\lb a \rb", "(a)"),
        (r"a\linebreak b", "ab"),
        (r"\text{5\% of}", "5%\xa0of"),
        (r"\substack{a\\b}", "ab"),
        (r"\begin{alignat*}{2}a&b\end{alignat*}", "ab"),
    ],
)
def test_formulas(tex, reads):
    typesetter = Typesetter(parse_macros(MACROS, []))
    assert as_text(typesetter.typeset(((tex, False),))[0]) == reads


def test_an_argument_that_a_macro_ignores_is_not_shown():
    [mathml] = Typesetter(parse_macros(r"\newcommand{\first}[2]{#1}", [])).typeset(
        ((r"\first{a}{b}", False),)
    )
    assert "<mphantom><mi>b</mi>" in mathml


def test_a_sized_bracket_with_a_script_has_a_row_to_grow_in():
    [mathml] = Typesetter(()).typeset(((r"\big( x \big)^2", False),))
    assert "<msup><mrow><mo minsize" in mathml


def test_labels_may_hold_any_character():
    equations = r"\begin{align} a \label{eq_ä} \\ b \label{eq ä} \end{align}"
    _, reference = Typesetter(()).typeset(((equations, True), (r"\eqref{eq ä}", False)))
    assert as_text(reference) == "(2)"


@pytest.mark.parametrize(
    ("title", "reads"),
    [
        (r"Trees\textnormal{, vol. 2}", "Trees, vol. 2"),
        (r"On $\ell_1$ and $\alpha$ norms", "On ℓ1 and α norms"),
        (r"{\em B\"aume} in \LaTeX, 100%", "Bäume in LaTeX, 100%"),
    ],
)
def test_titles(title, reads):
    assert parse_works(f"@book{{a, title={{{title}}}}}", [])["a"].title == reads


@pytest.mark.parametrize(
    ("edition", "reads"),
    [("2", "2nd edition"), ("11", "11th edition"), ("5th ed.", "5th ed."), ("New", "New edition")],
)
def test_editions(edition, reads):
    assert parse_works(f"@book{{a, edition={{{edition}}}}}", [])["a"].details == reads


@pytest.mark.parametrize(
    ("fields", "url", "details"),
    [
        (r"howpublished={\url{https://a.org/~b_c}}, year=2000", "https://a.org/~b_c", "2000"),
        (r"howpublished={\url{www.a.org}}", "https://www.a.org", ""),
        (r"note={At https://a.org/b--c, in May}", "https://a.org/b--c", "At https://a.org/b--c, in May"),
        (r"note={See \href{https://a.org}{the site}}", "https://a.org", "See the site"),
        (r"doi={10.1/a}, note={\url{https://a.org}}", "https://doi.org/10.1/a", "https://a.org"),
        (r"howpublished={\url{notes.pdf}}", None, "notes.pdf"),
    ],
)
def test_an_address_outside_the_url_field(fields, url, details):
    work = parse_works(f"@misc{{a, title={{T}}, {fields}}}", [])["a"]
    assert (work.url, work.details) == (url, details)
