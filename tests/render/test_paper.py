"""`pdf: true`: the PDFs, the LaTeX and the book."""

import io
import json
import re
import shutil
import sys
import zipfile
from textwrap import indent

import pytest
import yaml
from PIL import Image
from support import SITE_URL, Book, contents, succeed

from site_gen import layout
from site_gen.problems import Problems
from site_gen.publish.mkdocs.config import settings_in

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><text y="30">drawn</text></svg>'
TYPED = r'#read("a") \input{b} 100% ~c^ <d> @e // f -- g_h & {i} $5'
FORMULAS = [
    r"\hat x \widehat{xy} \bar x \overline{xy} \underline x \vec x \tilde x \dot x \overrightarrow{ab}",
    r"\underbrace{a+b}_{c} \overbrace{a}^{b} \xrightarrow{f} \overset{!}{=} \sqrt[3]{x} \binom nk \tfrac12",
    r"\sum_{i=1}^n \int_0^1 \int\limits_a^b \lim_{x \to 0} \argmin_w f'(x) g''^2 {x^2}^3 a \bmod b",
    r"\left(\frac ab \middle| c\right. \big[ x \Big\} \left\langle y \right\| \left] 0, 1 \right[ |x| -1",
    r"\R \mathcal{A} \mathscr{L} \mathfrak{g} \mathbf{w1} \boldsymbol{\theta} \mathbb{1}",
    r"1, \ldots, n \not x \lneq \mathsf{T} α ≤ \Gamma \begin{aligned} a &= b \\ &< c \end{aligned}",
    r"\cancel{x} \boxed{y} \phantom{z} {\color{red} w} \text{a\_b \textbf{c} 5\%} \# \& {}^a_b X \coloneqq",
    r"\begin{cases} a & \text{if } b \\ [c] & d \end{cases} \begin{pmatrix} 1 & 2 \\ 3 \end{pmatrix}",
    r"\left[\begin{array}{l|r} a & bbb \\ \hline ccc & d \end{array}\right]",
    r"\sum_{\substack{i \\ j}} \sideset{_a}{_b}\prod \smash{x} \llbracket x \rrbracket ⧄ \mathrm{d}x \! \;",
]
RICH = rf"""
It is {{{{ fit.x:.2f }}}}, or $x = {{{{ fit.x }}}}$, by [[plain]] and [[hidden]] [@knuth, p. 3].[^a]
Again.[^a]
Erdős said “α ≤ 1” ✓ ☃ *twice*
~~once [[plain]], [elsewhere](https://example.com/a_b?c=%20&d#e~f)~~.

`{TYPED}`

\begin{{align}} a &= b \label{{eq:first}} \\ &\leq \frac cd \nonumber \\ e &= f \tag{{A}} \end{{align}}

By $\eqref{{eq:first}}$ and $${" + ".join("abcdefghijklmnopqrstuvwxyz" * 2)}$$ it follows.

## Heading with $x^2$

| left | right |
|:--|--:|
| [cell] $$x$$ | noted[^b] |

3. third
   - [inner]
4. fourth

> Quoted.

```
code {{ # \end{{verbatim}}
```

![(a) First panel.](figures/a.svg)

![(b) Second panel.](figures/b.gif)

![From the demo.](fit-files/plot.svg)

[^a]: A footnote with $y$.[^c]
[^c]: A note on a note.
[^b]: A note in a table.
"""


def requirements(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"needs {missing[0]}")


def words_of(pdf):
    requirements("pdftotext")
    return " ".join(succeed("pdftotext", pdf, "-").split())


def urls_of(pdf):
    requirements("pdfinfo")
    return re.findall(r"Annotation +(\S+)", succeed("pdfinfo", "-url", pdf))


def compiled(program, tex, folder):
    requirements(program)
    log = succeed(program, "-halt-on-error", "-interaction=nonstopmode", tex, cwd=folder)
    assert "Missing character" not in log + (folder / f"{tex.stem}.log").read_text(errors="replace")
    return folder / f"{tex.stem}.pdf"


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("paper"), options={"pdf": True})
    Image.new("P", (120, 80)).save(gif := io.BytesIO(), "gif")
    book.put("entries/figures/a.svg", SQUARE)
    book.put("entries/figures/b.gif", gif.getvalue())
    book.put("entries/macros.tex", r"\newcommand{\R}{\mathbb{R}} \DeclareMathOperator*{\argmin}{arg\,min}")
    book.put("entries/references.bib", "@book{knuth, author={D. Knuth}, title={On $x^2$ \\& Art}, year=1968}")
    book.put("demos/fit.py", f"x = 2\nopen('plot.svg', 'w').write({SQUARE!r})\nprint('[ok] it is two')\n")
    book.put("symbols.yaml", "- topic: Sets\n  symbols:\n  - symbol: $\\R$\n    meaning: The reals.\n")
    claims = [{"text": "The value is two.", "check": "it is two"}]
    fields = {"name": "rich #1 $k$", "demos": ["fit.py"], "see_also": ["plain"], "claims": claims}
    book.put("entries/rich.yaml", f"{yaml.dump(fields)}description: |{indent(RICH, '  ')}")
    book.entry("plain", "See [it](rich.html#figure-2) or [this](rich.html#nowhere).", former_keys=["bare"])
    book.entry("hidden", draft=True)
    book.entry("formulas", "\n\n".join(f"${tex}$ $${tex}$$" for tex in FORMULAS))
    book.put("translations/el/plain.yaml", "name: απλό\ndescription: Ένας όρος με $x^2$ και [[rich]].\n")
    book.cli("build")
    return book


def assert_is_whole(words):
    for part in (
        *("It is 2.00", "by plain term and hidden term [1, p. 3]", "By (1) and", "(A)", "Heading with"),
        *("[cell]", "3. third", "Quoted.", r"code { # \end{verbatim}", "(b) Second panel.", "From the demo."),
        *("A footnote with", "A note on a note.", "A note in a table."),
        *("The value is two.", "fit.py: it is two", "Knuth: On"),
    ):
        assert part in words
    assert words.count("A footnote with") == 1 and words.count("drawn") == 2
    assert TYPED.replace(" ", "") in words.replace(" ", "")


@pytest.mark.slow
@pytest.mark.parametrize("address", ["terms/rich.pdf", "dictionary.pdf"])
def test_a_pdf_has_all_of_an_entry(printed, address):
    assert_is_whole(words_of(printed.site / address))


@pytest.mark.slow
def test_the_zip_compiles_with_all_of_an_entry(printed, tmp_path):
    zipfile.ZipFile(printed.site / "terms/rich.tex.zip").extractall(tmp_path)
    pdf = compiled("pdflatex", tmp_path / "rich.tex", tmp_path)
    assert_is_whole(words_of(pdf))
    assert "https://example.com/a_b?c=%20&d#e%7Ef" in urls_of(pdf)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["rich", "formulas"])
def test_the_tex_compiles_alone(printed, tmp_path, key):
    assert key in words_of(compiled("pdflatex", printed.site / f"terms/{key}.tex", tmp_path))


@pytest.mark.slow
def test_a_translation_in_another_script(printed, tmp_path):
    by_latex = compiled("lualatex", printed.site / "el/terms/plain.tex", tmp_path)
    for pdf in (by_latex, printed.site / "el/terms/plain.pdf", printed.site / "el/dictionary.pdf"):
        assert "Ένας όρος" in words_of(pdf)
        assert f"{SITE_URL}el/terms/rich.html" in urls_of(pdf), "an untranslated entry has a Greek page too"


@pytest.mark.slow
def test_links_leave_an_entry_but_stay_in_the_book(printed):
    assert f"{SITE_URL}terms/rich.html#figure-2" in urls_of(printed.site / "terms/plain.pdf")
    pages = {url.partition("#")[0] for url in urls_of(printed.site / "dictionary.pdf") if "/terms/" in url}
    assert pages == {f"{SITE_URL}terms/fit-demo.html"}
    listed = succeed("pdftotext", "-raw", "-f", "2", "-l", "2", printed.site / "dictionary.pdf", "-")
    assert re.search(r"List of symbols\W+3\s+formulas term\W+4\s+plain term\W+\d\s+rich", listed)
    assert "The reals." in words_of(printed.site / "dictionary.pdf")


@pytest.mark.slow
def test_the_site_leads_to_them(printed):
    terms = {term["key"]: term for term in json.loads((printed.site / "terms.json").read_text())["terms"]}
    assert terms["plain"]["pdf"] == f"{SITE_URL}terms/plain.pdf"
    assert printed.page("index.html").select('a[href="dictionary.pdf"]')
    for key, tex in {"plain": "plain.tex", "rich": "rich.tex.zip"}.items():
        links = [link["href"] for link in printed.page(f"terms/{key}.html").select(".entry-tools a")]
        assert links[-2:] == [f"../terms/{key}.pdf", f"../terms/{tex}"]
    assert "plain term" in words_of(printed.site / "terms/bare.pdf")
    assert not list(printed.site.glob("terms/hidden.*"))


def test_only_what_changed_is_set_again_and_the_bytes_repeat(book):
    def stored():
        folder = book.root / layout.PAPERS
        return {path: (folder / path).stat().st_mtime_ns for path in layout.paths_under(folder)}

    book.configure(options={"pdf": True})
    book.put("entries/figures/a.svg", SQUARE)
    book.entry("drawn", "![](figures/a.svg)")
    book.entry("same")
    book.entry("gone")
    book.cli("build")
    before = stored()
    book.put("entries/figures/a.svg", SQUARE.replace("90", "80"))
    (book.root / "entries/gone.yaml").unlink()
    book.cli("build")
    changed = {path: time != before[path] for path, time in stored().items()}
    assert changed == {
        "dictionary.pdf": True,
        "terms/drawn.pdf": True,
        "terms/drawn.tex.zip": True,
        "terms/same.pdf": False,
    }
    site = contents(book.site)
    shutil.rmtree(book.root / ".cache")
    book.cli("build")
    assert contents(book.site) == site


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("![](figures/broken.png)", "entries/bad.yaml:2: this picture cannot go into a PDF"),
        ("The letter \U00030000.", "entries/bad.yaml:1: no installed font has the letter"),
    ],
)
def test_what_cannot_be_set_is_a_problem(book, text, message):
    book.configure(options={"pdf": True})
    book.put("entries/figures/broken.png", b"\x89PNG and no more")
    book.put("entries/bad.yaml", f"name: bad\ndescription: '{text}'\n")
    assert message in book.cli("build", status=1)


def test_without_a_site_address_links_are_relative(book):
    book.configure(options={"pdf": True}, site_url="")
    book.entry("first", "See [the index](../browse/a-z.html).")
    book.cli("build")
    assert "../browse/a-z.html" in urls_of(book.site / "terms/first.pdf")
    assert urls_of(book.site / "dictionary.pdf") == ["browse/a-z.html"]


def test_without_typst_the_option_is_a_problem(book, monkeypatch):
    book.configure(options={"pdf": True})
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(Problems, match=r"mkdocs.yml:\d+: PDFs need Typst; it is the extra \[pdf\]"):
        settings_in(book.root)


def test_latex_keeps_the_names_of_its_spaces(book):
    book.configure(options={"pdf": True})
    book.entry("a", r"It is $a \quad b \, c$.")
    tex = book.render().files["terms/a.tex"]()
    assert r"\quad" in tex and r"\," in tex and r"\hspace{1" not in tex
