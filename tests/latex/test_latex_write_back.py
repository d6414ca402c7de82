"""What the import writes into the book: its values, and the files of its pictures."""

import subprocess

import pytest
from latex_kit import Import, needs_tex, term
from support import succeed

from site_gen.latex.write_back import write_back
from site_gen.problems import Problems

SVG = '<svg xmlns="http://www.w3.org/2000/svg" id="{}"/>'
BOOK = r"\documentclass{article}\usepackage{demovalues}%s\begin{document}%s\end{document}"
ENTRY = r"\def\newglossaryentry#1#2{}" + term("a", "A.")


def written_back(done):
    return list(write_back(done.root, lambda *_: None, replaces_data=True))


def book_with(tmp_path, code, body, preamble=""):
    done = Import(tmp_path)
    done.write("book/demos/a.py", code)
    written_back(done.run(BOOK % (preamble + ENTRY, body)))
    return done


@pytest.mark.parametrize(
    ("body", "is_bracketed"),
    [
        (r"$\demovalue{a.x}^2$", True),
        (r"$a$$ 1 - \demovalue{a.x} $", True),
        ("\\begin{flalign*}\\demovalue{a.x}% A remark.\n^2\\end{flalign*}", True),
        (r"\[\text{if $b$ } c - \demovalue{a.x}\]", True),
        (r"\ensuremath{\demovalue{a.x}^2}", True),
        (r"\newcommand{\sq}[1]{$#1^2$}\def\x{\demovalue{a.x}} \sq{\x}", True),
        (r"\newenvironment{eq}{\[}{\]}\begin{eq}\demovalue{a.x}^2\end{eq}", True),
        (r"\$1 or $y = \demovalue{a.x}$ or \demovalue{a.x}!", False),
    ],
)
def test_a_number_in_the_body_is_bracketed_where_needed(tmp_path, body, is_bracketed):
    book_with(tmp_path, "x = -3\n", body)
    assert ("(-3)" in (tmp_path / "tex/demovalues.sty").read_text()) == is_bracketed


@needs_tex
def test_a_string_prints_as_its_characters(tmp_path):
    string = "2^10 {1,,2} \\x %#&$_~ <|> --\"'` a≤b\n\nc⊆α°"
    book_with(tmp_path, f"x = {string!r}\n", r"\demovalue{a.x}\par$\demovalue{a.x}$\thispagestyle{empty}")
    succeed("pdflatex", "-interaction=nonstopmode", "main.tex", cwd=tmp_path / "tex")
    printed = succeed("pdftotext", "main.pdf", "-", cwd=tmp_path / "tex")
    assert "".join(printed.split()) == "".join(string.split()) * 2


@needs_tex
def test_latex_names_a_character_that_the_book_cannot_print(tmp_path):
    book_with(tmp_path, "x = 'ж中'\n", r"$\demovalue{a.x}$", r"\DeclareUnicodeCharacter{0436}{zh}")
    command = ["pdflatex", "-interaction=nonstopmode", "main.tex"]
    log = subprocess.run(command, cwd=tmp_path / "tex", capture_output=True).stdout
    assert b"has the character U+4E2D" in log
    assert b"U+0436" not in log


def pictures(tmp_path, in_book, in_demo):
    """Import an entry that shows the images `in_book`, and whose demo writes those `in_demo`."""
    done = Import(tmp_path)
    for path in in_book:
        done.write(f"book/{path}", SVG.format("old"))
    lines = ["from pathlib import Path"]
    for path in in_demo:
        lines.append(f"Path({path!r}).parent.mkdir(exist_ok=True)")
        lines.append(f"Path({path!r}).write_text({SVG.format(path)!r})")
    done.write("book/demos/a.py", "\n".join(lines))
    images = " ".join(rf"\includegraphics{{{path}}}" for path in in_book)
    return done.again(done.write("book/main.tex", term("a", images)))


@pytest.mark.parametrize(
    "expected",
    [
        {"train/p.svg": "train/p.svg", "test/p.svg": "test/p.svg"},
        {"data/train/p.svg": "train/p.svg", "data/test/p.svg": "old"},
        {"train/p.svg": "train/p.svg", "p.svg": "p.svg"},
    ],
)
def test_the_longest_matching_path_wins(tmp_path, expected):
    done = pictures(tmp_path, expected, [path for path in expected.values() if path != "old"])
    written_back(done)
    for path, origin in expected.items():
        assert (done.root / path).read_text() == SVG.format(origin)


@pytest.mark.parametrize(
    ("in_book", "in_demo"),
    [
        (["p.svg"], ["train/p.svg", "test/p.svg"]),
        (["train/p.svg", "test/p.svg"], ["p.svg"]),
        (["test/p.svg"], ["train/p.svg"]),
    ],
)
def test_a_doubtful_match_is_refused(tmp_path, in_book, in_demo):
    done = pictures(tmp_path, in_book, in_demo)
    with pytest.raises(Problems) as refused:
        written_back(done)
    assert "so write the right file as" in refused.value.problems[0].message
    assert {(done.root / path).read_text() for path in in_book} == {SVG.format("old")}


def test_the_demos_own_input_is_not_replaced(tmp_path):
    done = pictures(tmp_path, ["raw/p.svg", "clean/p.svg"], ["p.svg"])
    done.edit("book/entries/a.yaml", "name: a", "name: a\ndemos: [{script: a.py, inputs: [../raw/p.svg]}]")
    assert written_back(done) == ["Replaced clean/p.svg with the file that its demo writes."]


def test_another_demos_input_is_not_replaced(tmp_path):
    done = pictures(tmp_path, ["raw/p.svg"], ["p.svg"])
    done.write("book/demos/b.py", "print(1)")
    done.write(
        "book/entries/b.yaml", "name: b\ndescription: B.\ndemos: [{script: b.py, inputs: [../raw/p.svg]}]"
    )
    with pytest.raises(Problems) as refused:
        written_back(done)
    assert "the demo b reads raw/p.svg" in refused.value.problems[0].message
