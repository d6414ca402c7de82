"""Glossaries in other languages: shorthands, quotation marks, encodings, and numbers with units."""

import pytest
from latex_kit import Import, needs_tex, term


def babel(options):
    return rf"\usepackage[{options}]{{babel}}"


GERMAN = babel("ngerman")


@pytest.mark.parametrize(
    ("preamble", "latex", "reads"),
    [
        (GERMAN, r""""`Gr"o"se"' Ein"=Aus Auf"|lage "<a"> \"a""", "„Größe“ Ein-Aus Auflage «a» ä"),
        (GERMAN, r"\enquote{a \enquote{b}} \enquote*{c} \glqq d\grqq{}", "„a ‚b‘“ ‚c‘ „d“"),
        (GERMAN, r'$x \text{ f"ur } y \mbox{ \glqq ja\grqq}$', r"$x \text{ für } y \mbox{ „ja“}$"),
        (GERMAN, r'\verb|"a| \foreignlanguage{english}{"a" \enquote{b}} "a', '`"a` "a" “b” ä'),
        (GERMAN, r'{\shorthandoff{"}\shorthandon{~}"o}', '"o'),
        (GERMAN, r'{\selectlanguage{english}"a"} "a {\shorthandoff{"}"o\shorthandon{"}"o}', '"a" ä "oö'),
        (babel("ngerman,english"), r'"a" \begin{otherlanguage}{ngerman}"a\end{otherlanguage}', '"a" ä'),
        (babel("ngerman,shorthands=off"), '"a"', '"a"'),
        (GERMAN + r'\shorthandoff{"}', '"a"', '"a"'),
        (r"\usepackage{ngerman}", '"a', "ä"),
        (r"\setmainlanguage{german}", r'"a" \textfrench{\enquote{b}}', '"a" «\xa0b\xa0»'),
        (r"\setmainlanguage[babelshorthands]{german}", r'"a \begin{english}"a\end{english}', 'ä "a'),
        (
            babel("french"),
            r"\og un \fg et \frquote{deux} : 1\ier{}",
            "«\xa0un\xa0» et «\xa0deux\xa0»\xa0: 1ᵉʳ",
        ),
        (babel("french") + r"\newcommand{\up}{haut}", r"\up $x$", "haut$x$"),
        (babel("spanish"), r'?`1"o? ping"uino $\sen x$', r"¿1º? pingüino $\operatorname{sen} x$"),
        (babel("spanish,activeacute"), "Espa'na, ``m'as''", "España, “más”"),
        (babel("italian"), r"""l'area "<\`e">""", "l'area «è»"),
        (babel("finnish"), '"`a"\'', "„a”"),
        (babel("portuguese"), 'guarda"-chuva "=', 'guarda-chuva "='),
        (babel("swedish"), 'e"-post sto"pplikt', "e-post stopplikt"),
        ("", r"\si{\uA\GeV\yotta\m} \numlist{1;2}", r"$\mathrm{µA\,GeV\,Ym}$ $1,\ 2$"),
        (r"\DeclareSIUnit\kmh{\km\per\hour}\def\km{k}", r"\qty{3}{\kmh}", r"$3\,\mathrm{km\,h^{-1}}$"),
        (babel("finnish"), r'\enquote{linja"-auto}', "”linja-auto”"),
        (babel("english,greek"), r"\textlatin{a}\anoteleia\ \enquote{\textgreek{β}\textgamma}", "a· «βγ»"),
        (babel("greek"), r"$x_{\textlatin{max}} \text{\textgreek{αν} }$", r"$x_{\text{max}} \text{αν }$"),
        (babel("greek,english") + r"\begin{document}\selectlanguage{greek}", r"\enquote{α}", "«α»"),
        (GERMAN + r"\begin{abstract}\selectlanguage{english}\end{abstract}", '"a', "ä"),
        (GERMAN + r"\printglossaries\selectlanguage{english}", '"a', "ä"),
        ("", r"\num{1e-3} \num{2,5e3} \ang{90}", r"$1\times 10^{-3}$ $2{,}5\times 10^{3}$ $90^\circ$"),
        ("", r"\si{\metre\squared/\second}", r"$\mathrm{m^{2}/s}$"),
        ("", r"\si{kg/\square\metre} \si{\per kg}", r"$\mathrm{kg/m^{2}}$ $\mathrm{kg^{-1}}$"),
        ("", r"\SI{9.8}{\kilo\metre\per\second\squared}", r"$9.8\,\mathrm{km\,s^{-2}}$"),
        ("", r"$v = \qty{3}{m/s}$ \si{\kilo m.s^2}", r"$v = 3\,\mathrm{m/s}$ $\mathrm{km\,s^2}$"),
        ("", r"\SI{2}[\$]{\per\kg}", r"\(\$ 2\,\mathrm{kg^{-1}}\)"),
        ("", r"\SIrange{1}{5}{\percent}", r"$1\text{–}5\,\mathrm{\%}$"),
        (r"\newcommand{\num}{n}", r"\num{} $\num$", r"n $\num$"),
    ],
)
def test_text_reads_as_latex_prints_it(tmp_path, preamble, latex, reads):
    done = Import(tmp_path)
    assert done.convert(latex, preamble) == reads
    assert done.problems == []


@pytest.mark.parametrize(("latex", "fault"), [(r"\textgreek{l'ogos}", "Latin"), (r"\SI{1}{\ell\foo}", "foo")])
def test_what_is_not_understood_is_reported(tmp_path, latex, fault):
    done = Import(tmp_path)
    text = done.convert(latex)
    assert text.startswith("`") and text.endswith(latex[-7:] + "`")
    assert [fault in problem for problem in done.problems] == [True]


@pytest.mark.parametrize(
    "words", [r"S.\,a.", r"\textbf{Voir aussi :}", "Βλ. και", r"V\'ease tambi\'en:", r"\emph{\seealsoname}"]
)
def test_local_words_for_see_also(tmp_path, words):
    done = Import(tmp_path)
    assert done.convert(rf"Text. {words} \gls{{leaf}}.", babel("french")) == "Text."
    assert done.entry("plant")["see_also"] == ["leaf"]


def test_names_keys_and_records(tmp_path):
    done = Import(tmp_path)
    record = r"""
        @book{müller, author={M"uller, A. and B{\"o}ll, H.}, title={Ma"se f\"ur \enquote{Körper}}}
        @book{en, title={An "old" \foreignlanguage{english}{tale}}, langid={english}}"""
    done.write("tex/lit.bib", record.encode("mac-roman"))
    latex = r"""\usepackage[applemac]{inputenc}\bibliography{lit}
        \newglossaryentry{größe}{name={Gr"o"se}, plural={Gr"o"sen}, description={\cite{müller,en}}}"""
    done.run((GERMAN + latex + term("maß", r"\glspl{größe}")).encode("mac-roman"))
    assert done.entry("größe") == {"name": "Größe", "plural": "Größen", "description": "[@müller; @en]\n"}
    assert (done.text("maß"), done.problems) == ("[[größe|Größen]]", [])
    works = done.dictionary.works
    assert (works["müller"].authors, works["müller"].title) == ("A. Müller and H. Böll", "Maße für „Körper“")
    assert works["en"].title == 'An "old" tale'


@pytest.mark.slow
@needs_tex
def test_a_picture_from_sources_for_another_engine(tmp_path):
    done = Import(tmp_path)
    preamble = r"""\usepackage{fontspec,polyglossia}\setmainfont{No Such Font}
        \setmainlanguage[babelshorthands=true]{german}
        \newglossaryentry{größe}{name={Gr"o"se λ}, description={Ein Maß.}}"""
    picture = r"\tikz\node{„Größe“ «é» \textgreek{φ} \textenglish{a} \glqq b\grqq \enquote{c} \gls{größe}};"
    assert done.convert(picture, preamble).startswith("![](figures/plant-")
    (svg,) = (done.entries / "figures").iterdir()
    assert "φ</text>" in svg.read_text() and "λ</text>" in svg.read_text()
    assert done.problems == []
