"""Images, and pictures drawn by the installed TeX."""

from io import BytesIO

import pytest
from latex_kit import OTHERS, Import, needs_tex, term
from matplotlib.figure import Figure

from site_gen.latex.pictures import engine


def image(kind):
    Figure(figsize=(0.2, 0.2)).savefig(file := BytesIO(), format=kind)
    return file.getvalue()


def tikz(body):
    return rf"\begin{{tikzpicture}}{body}\end{{tikzpicture}}"


def svg_of(done, key):
    [file] = (done.entries / "figures").glob(f"{key}-*.svg")
    return file.read_text()


def test_figures_are_numbered_captioned_and_referred_to(tmp_path):
    done = Import(tmp_path)
    done.write("tex/art/a.png", image("png"))
    done.write("tex/art/more/a.png", image("png") + b"other")
    text = done.convert(
        r"""Abb.~\ref{f} \autoref{g} \includegraphics{a}
        \begin{figure}
          \begin{subfigure}{1cm}\includegraphics[width=1cm]{a}\caption{Left}\end{subfigure}
          \begin{subfigure}{1cm}\includegraphics{more/a.png}\caption{Right}\label{g}\end{subfigure}
          \caption{A \gls{leaf}, $x$.\label{f}}
        \end{figure}""",
        r"\usepackage[ngerman]{babel}\graphicspath{{art/}}",
    )
    references, alone, figure = text.split("\n\n")
    _, left, right, caption = (part.lstrip("> ") for part in figure.split("\n>\n"))
    assert (references, alone) == ("[Abb. 1](#figure-2) [Abb. 1b](#figure-2)", "![](figures/a.png)")
    assert (left, caption) == ("![(a) Left](figures/a.png)", "Abb. 1. A [[leaf]], $x$.")
    assert right.startswith("![(b) Right](figures/a-")
    assert len(done.dictionary.figures) == 2


def test_an_image_does_not_replace_the_dictionarys_own(tmp_path):
    done = Import(tmp_path)
    own = done.write("book/entries/figures/a.png", b"mine")
    done.write("tex/a.png", b"theirs")
    done.convert(r"\includegraphics{a}")
    assert own.read_bytes() == b"mine" and list(done.dictionary.figures.values()) == [b"theirs"]


def test_an_image_outside_the_sources_is_refused(tmp_path):
    done = Import(tmp_path)
    done.write("private.png", image("png"))
    assert done.convert(r"\includegraphics{../private}") == r"`\includegraphics{../private}`"
    assert "outside the folders" in done.problems[0]


def test_an_image_may_lie_anywhere_in_the_repository_but_in_a_hidden_folder(tmp_path):
    done = Import(tmp_path)
    done.write("art/a.png", image("png"))
    done.write(".git/b.png", image("png"))
    text = done.convert(r"\includegraphics{../art/a} \includegraphics{../.git/b}")
    assert text.split() == ["![](figures/a.png)", r"`\includegraphics{../.git/b}`"]


def test_a_reference_leads_to_another_entrys_figure(tmp_path):
    done = Import(tmp_path)
    done.write("tex/a.png", image("png"))
    other = term(
        "other", r"\includegraphics{a} \begin{figure}\includegraphics{a}\caption{A}\label{f}\end{figure}"
    )
    assert done.convert(r"Fig.~\ref{f}", other) == "[Fig. 1](other.html#figure-2) ([[other]])"


def test_without_tex_the_text_imports(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = Import(tmp_path)
    text = done.convert(rf"\ref{{f}}\begin{{figure}}{tikz('x')}\caption{{Sap.}}\label{{f}}\end{{figure}}")
    assert text == f"1\n\n```latex\n{tikz('x')}\n```\n\nFig. 1. Sap."
    assert done.problems == ["main.tex:1: this picture stays as source: TeX is not installed"]
    assert "apt install" in done.summary


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """One import of many pictures, since loading the preamble takes most of the time."""
    done = Import(tmp_path_factory.mktemp("drawn"))
    private = done.write(".private.tex", "private")
    done.write(".git/description", "")
    done.write("assets/far.csv", "x y\n1 2\n2 3\n")
    done.write("assets/style.sty", r"\RequirePackage{xcolor}\definecolor{far}{HTML}{AB1234}")
    (done.write("tex/data.csv", "x y\n1 2\n2 3\n").parent / "link.tex").symlink_to(private)
    done.write("tex/a.png", image("png"))
    done.write("tex/b.pdf", image("pdf"))
    descriptions = {
        "broken": tikz("\n\\nosuch"),
        "linked": tikz(r"\node{\Glspl{leaf} $\size$ \eqref{e}};")
        + r"\begin{equation}x\label{e}\end{equation}",
        "spelled": tikz(r"\node{Leaves $n$ (1)};"),
        "plot": tikz(r"\begin{axis}\addplot[sap] table {data.csv};\end{axis}"),
        "far": tikz(r"\begin{axis}\addplot[far] table {../assets/far.csv};\end{axis}"),
        "photo": tikz(r"\node{\includegraphics{a}};"),
        "greek": r"\tikz\node{\Gls{φύλλο}};",
        "φύλλο": "Green.",
        "pdf": r"\includegraphics{b}",
        "absolute": tikz(rf"\node{{\input{{{private}}}}};"),
        "symlink": tikz(r"\node{\input{link}};"),
        "shell": tikz(rf"\node{{a\immediate\write18{{touch {done.folder}/touched}}}};"),
        "script": tikz(r"\node{a\special{dvisvgm:raw <script/>}};"),
    }
    preamble = r"\usepackage{nosuchpackage,../assets/style}\definecolor{sap}{HTML}{12AB34}\def\size{n}"
    done.source = preamble + "".join(term(*each) for each in descriptions.items()) + OTHERS
    return done.run(done.source)


@pytest.mark.slow
@needs_tex
def test_links_macros_and_references_work_in_a_picture(drawn):
    assert sorted(svg_of(drawn, "linked").split("\n")) == sorted(svg_of(drawn, "spelled").split("\n"))


@pytest.mark.slow
@needs_tex
def test_data_colors_images_and_other_scripts_arrive(drawn):
    assert "#12ab34" in svg_of(drawn, "plot") and "#ab1234" in svg_of(drawn, "far")
    assert "data:image/png;base64," in svg_of(drawn, "photo")
    assert ">Φ</text>" in svg_of(drawn, "greek")
    assert drawn.text("pdf") == "![](figures/b.svg)"
    assert drawn.progress[-1][:2] == (12, 12)


@pytest.mark.slow
@needs_tex
def test_failures_are_reported_at_their_line(drawn):
    assert "main.tex:1: warning: the package nosuchpackage is not installed" in drawn.summary
    assert (
        drawn.problems[0] == r"main.tex:2: this picture stays as source: Undefined control sequence \nosuch"
    )
    assert r"\nosuch" in drawn.text("broken")


@pytest.mark.slow
@needs_tex
def test_a_picture_reaches_no_shell_script_or_outside_file(drawn):
    assert not (drawn.folder / "touched").exists()
    assert all(drawn.text(key).startswith("```latex") for key in ("absolute", "symlink", "script"))


@pytest.mark.slow
@needs_tex
def test_only_changed_pictures_are_drawn_again_and_none_is_lost_without_tex(drawn, monkeypatch):
    again = Import(drawn.folder)
    again.write("tex/data.csv", "x y\n1 5\n")
    monkeypatch.setenv("PATH", str(drawn.folder))
    again.run(drawn.source)
    assert sum("stays as an earlier import made it" in problem for problem in again.problems) == 1
    assert "Wrote 0 files" in again.summary


@pytest.mark.slow
@needs_tex
def test_an_endless_picture_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "TIME_LIMIT", 0.5)
    (tmp_path / "loop.tex").write_text(r"\def\a{\a}\a")
    with pytest.raises(engine.PictureError, match=r"more than 0\.5 s"):
        engine.Engine(engine.Folders([]), tmp_path).run_latex(tmp_path, "loop", "loop.tex")


def panel(content):
    return rf"\begin{{minipage}}{{1cm}}{content}\end{{minipage}}"


IMAGE, CAPTION = r"\includegraphics{a}", "Fig. 1. (a) A, (b) B"


@pytest.mark.parametrize(
    ("parts", "reads"),
    [
        (IMAGE + panel(r"\[x\]" + panel("(b)")), f"| ![] | $$ x $$ (b) | {CAPTION}"),
        (panel("1, 2" + panel("(a)")) + panel(IMAGE), f"| 1, 2 (a) | ![] | {CAPTION}"),
        (panel(IMAGE + r"\caption*{one} (a)") + panel(IMAGE + "(b)"), f"| ![(a) one] | ![(b)] | {CAPTION}"),
        (IMAGE + IMAGE + r"\\ (a) \hfill (b)", f"| ![(a)] | ![(b)] | {CAPTION}"),
        (
            IMAGE + r"\begin{subfigure}{1cm}Words.\caption{Right}\end{subfigure}",
            f"| ![] | Words. (a) Right | {CAPTION}",
        ),
        (IMAGE + panel(r"(a) \hspace{1em} (b)"), f"![{CAPTION}]"),
        (IMAGE + IMAGE, f"![{CAPTION}] ![]"),
    ],
)
def test_panels_keep_their_order_and_labels(tmp_path, parts, reads):
    done = Import(tmp_path)
    done.write("tex/a.png", image("png"))
    text = done.convert(rf"\begin{{figure}}{parts}\caption{{(a) A, (b) B}}\end{{figure}}")
    text = text.removeprefix("> [!FIGURE]").replace("\n>\n", " | ").replace(">", "")
    assert text.replace("(figures/a.png)", "").split() == reads.split()


@pytest.mark.parametrize("caption", [r"\caption{", r"\caption[Short]{", r"\caption {"])
def test_a_minipage_with_a_caption_is_a_figure_of_its_own(tmp_path, caption):
    done = Import(tmp_path)
    done.write("tex/a.png", image("png"))
    parts = panel(IMAGE + caption + "Left}") + panel(IMAGE + caption + "Right}")
    text = done.convert(rf"\begin{{figure}}{parts}\end{{figure}}")
    assert text == "![Fig. 1. Left](figures/a.png)\n\n![Fig. 2. Right](figures/a.png)"
