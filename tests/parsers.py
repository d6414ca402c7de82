"""Each parser of ours as a function of one text, and the pieces that its inputs are made of."""

import random
from contextlib import suppress

from site_gen.problems import Place, Problems, suggestion
from site_gen.read.citations.bibliography import parse_works
from site_gen.read.prose import syntax
from site_gen.read.prose.mistyped import mistakes_in_tex
from site_gen.read.prose.parsed import Prose, parse_label
from site_gen.read.yaml import loader
from site_gen.read.yaml.credit import parse_credit
from site_gen.read.yaml.text import Text
from site_gen.render.prose.browser_math import adjust_for_browsers, wrap_inline_formulas
from site_gen.render.safe_svg import safe_svg
from site_gen.tex.macros import parse_macros
from site_gen.tex.plain_text import plain_math
from site_gen.tex.typesetter import TexError, Typesetter

MACROS = (
    r"\def\twice#1{#1#1} \newcommand{\opt}[2][x]{#1^{#2}} \def\lb{\left(} \def\rb{\right)} \def\w{\mathbf w}"
)


def read_prose(source):
    text = Text.at(Place("a"), source)
    list(parse_label(text).find("math"))
    parsed = Prose(text)
    for reference in parsed.inline_references:
        parsed.place_of(reference)
    syntax.VALUE.findall(source)
    list(mistakes_in_tex(source))


def read_yaml(source):
    with suppress(Problems):
        loader.load("a", source)
    with suppress(Problems):
        parse_credit(source)


def read_tex(source, typesetter=Typesetter(parse_macros(MACROS, []))):  # noqa: B008
    with suppress(TexError):
        [mathml] = typesetter.typeset(((source, False),))
        plain_math(mathml)
        wrap_inline_formulas(adjust_for_browsers(mathml))


def read_macros(source):
    read_tex(r"\a{x}\b{y}", Typesetter(parse_macros(source, [])))


def read_bibtex(source):
    for work in parse_works(source, []).values():
        assert all(isinstance(words, str) for words in (work.authors, work.title, work.details))
        assert "".join(words for words, _ in work.linked_details) == work.details
        assert (work.url or "http").startswith("http")


def read_fields(source):
    names = "author title note pages edition year month doi url eprint"
    for name in names.split()[len(source) % 2 :: 2]:
        read_bibtex(f"@misc{{a, {name} = {{{source}}}}}")


def read_svg(source):
    safe = safe_svg(f"<svg>{source}</svg>".encode())
    assert safe_svg(safe) == safe


def pieces(listed):
    typed = (piece.replace("␣", " ").replace("⏎", "\n") for piece in listed.split())
    return [*typed, *" \n\ta1é😀\xa0\x85\u2028\0\ufdd1"]


PARSERS = {
    "prose": (
        read_prose,
        pieces(r"""
            [[ ]] [ ] | {{ }} { } a.v : . $ $$ \( \) \[ \] \ \begin{align} \end{align} \text{ [@ @k ; ,
            ` ( ) ![ * _ ~~ < > & -␣ >␣ ⏎⏎ ⏎␣␣ |-|⏎ [^a] [^a]:␣ [[a]] $x$ {{␣a.v␣}} [a](b) [a]:␣b⏎ #␣
            ```⏎
        """),
    ),
    "yaml": (
        read_yaml,
        pieces(r"""
            a:␣ -␣ [ ] { } , " ' \ \t \\( $ $$ &x␣ *x | > # ␣# !t␣ ?␣ ---⏎ %YAML ⏎␣␣ \u00 \ud800
            \U7fffffff authors:␣ identifiers:␣ doi:␣ 10.1/ name:␣ a:␣" "⏎
        """),
    ),
    "tex": (
        read_tex,
        pieces(r"""
            { } ^ _ ' & \\ $ % [ ] ( ) # \ \text{ \sqrt \hat \widehat \overline \frac \left( \right)
            \big( \! \twice \twice{ \opt \opt[ \lb \rb \w \def\a#1{ \def\a{ \a \a{ #1 \let \label{
            \eqref{ \tag{ \smash[b] \not \begin{align} \end{align} \begin{eqnarray} \end{eqnarray}
            \mathscr \vspace{ \color{red} < \bf \limits
        """),
    ),
    "macros": (
        read_macros,
        pieces(r"""
            \def\a \def\b \def\a#1{ \newcommand{\a} \newcommand\b[1]{ \newcommand{\a}[1][ [2] { } ] #1
            #2 \a \b \a{ \b{ \left( \begin{x} % \ \providecommand\a{} \DeclareMathOperator*{\a}{
            \usepackage \nosuch }⏎
        """),
    ),
    "bibtex": (
        read_bibtex,
        pieces(r"""
            @misc{a, @misc{b, @string{s= @comment @preamble{ @ ⏎@ { } ( ) " # , = s s#s July title=
            author= crossref= year= {a} }⏎ % \ @misc{a,title=" "}
        """),
    ),
    "fields": (
        read_fields,
        pieces(r"""
            {a} {} \' \" \i \v \ \\ $ $x$ \( \) \url{a} \href{a} \href \ensuremath \emph \frac \sqrt
            \begin{a} % & ~ - -- , ␣and␣ others family= given= = von␣ A␣ 10.1/ doi: https:// arXiv: 2020
            -02 -31 ² . <span␣class="nocase">
        """),
    ),
    "svg": (
        read_svg,
        pieces(r"""
            <g> </g> <style> </style> <script> </script> <g␣style=" "/> <a␣href=" url( ) // https:
            @import ; \ \75 &#10; &lt; & <![CDATA[ ]]> <!-- --> ' image-set(
        """),
    ),
    "suggestions": (lambda source: suggestion(source, [source[::-1], source[1:], "a"]), pieces("b ab ß")),
}


def fuzz(name, seed, rounds):
    """Short mixtures find crashes. Long repetitions find what grows with the square, or faster."""
    (read, parts), chance = PARSERS[name], random.Random(seed)

    def mixture(fewest, most):
        return "".join(chance.choices(parts, k=chance.randint(fewest, most)))

    for _ in range(rounds):
        unit = mixture(1, 3)
        repeated = mixture(0, 2) + unit * (chance.choice([100, 3000, 20_000]) // len(unit)) + mixture(0, 2)
        for source in [*(mixture(1, 14) for _ in range(20)), repeated]:
            print(ascii(source[:60]), len(source), flush=True)  # The last line names the input at fault.
            read(source)
