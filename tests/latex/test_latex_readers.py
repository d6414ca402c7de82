"""The TeX that a build reads, as real documents write it."""

import pytest

from site_gen.tex.macros import parse_macros
from site_gen.tex.typesetter import Typesetter, as_text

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
    assert as_text(mathml) == "a"


def test_a_sized_bracket_with_a_script_has_a_row_to_grow_in():
    [mathml] = Typesetter(()).typeset(((r"\big( x \big)^2", False),))
    assert "<msup><mrow><mo minsize" in mathml


def test_labels_may_hold_any_character():
    equations = r"\begin{align} a \label{eq_ä} \\ b \label{eq ä} \end{align}"
    _, reference = Typesetter(()).typeset(((equations, True), (r"\eqref{eq ä}", False)))
    assert as_text(reference) == "(2)"
