"""A small dictionary that uses every feature, for the tests of pages."""

from support import Book

HOSTILE = '</title><script>alert(1)</script> "quoted" & {{ 7*7 }}'

FIT = '''
    """Fits a*b*c with <b>tags</b>."""
    import matplotlib.pyplot as plt
    # %% Fit
    accuracy, tiny, hostile = 0.8583, 1.5e-5, "<i>50%</i>"
    print("  [ok] beats the majority rule")
    print("<script>alert(1)</script> **bold** $x$\\n```\\n\\ta")
    print(*range(1000, 1200), sep="\\n")
    wide = "a line of code that is far wider than the screen of a phone, so that it has to scroll by itself"
    open("table.csv", "w").write("<i>x</i>,y\\n" + "1,2\\n" * 50)
    open("notes.md", "w").write("# no page")
    open(".hidden #1?.txt", "w").write("kept")
    # %% [markdown]
    # A *note* with $x^2$.
    # %% Plot
    plt.plot([1, 2])
    plt.savefig("fit.png")
'''

FIT_TEXT = r"""
Found by [[gd]], [[Steepest Descent]] or [[kmeans++|seeding]], not `[[gd]]` [@Mueller, Sec. 4.1; @Other].
It is right for {{ fit.accuracy:.1% }}, within $\epsilon = {{ fit.tiny:.1e }}$, says {{ fit.hostile }}.[^1]
A List<int> costs $5 or $10. See $\eqref{loss}$ and [@Mueller].

\begin{equation}\label{loss} \w^\top x = a + b + c + d + e + f + g + h + i + j + k + l + m + n \end{equation}

![The line $y = x$, after [[gd]].](figures/line.svg)

| rule | a rather wide column of a table | and another one that is wide too |
|---|---|---|
| $|x|$ | [[gd|down]] | Donaudampfschifffahrtsgesellschaftskapitän |

[^1]: A footnote.
"""


def write_sample(root, **config):
    book = Book(root, repo_url="https://github.com/acme/ml", **config)
    book.put("docs/index.md", "# Welcome\n\nOur own words, and [an entry](terms/gd.md).")
    book.put("docs/about.md", "# About\n\nWritten in Zanzibar.\n\n```python\nx = 1  # code\n```")
    book.put("entries/macros.tex", r"\newcommand{\w}{\mathbf{w}}")
    book.put(
        "entries/references.bib",
        r"""
        @book{Mueller, author={M{\"u}ller, K. and Li, A.}, title={Pattern {R}ecognition}, year=2006}
        @misc{Other, title={Another}, url={javascript:alert(1)}}
        """,
    )
    book.put("entries/figures/line.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90"/>')
    book.put(
        "entries/paths/tour.yaml", "title: A tour\nintroduction: Start at [[gd]].\nterms: [gd, fit, kmeans++]"
    )
    book.put("demos/fit.py", FIT)
    claims = [{"text": "It beats the majority.", "check": "beats the   majority"}]
    book.entry("fit", FIT_TEXT, name="fitting", topic="Methods", see_also=["hostile"], claims=claims)
    gd = {"name": "gradient descent", "synonyms": "steepest descent", "topic": "methods"}
    book.entry("gd", "Takes steps.", abstract=r"Walks down $\nabla f$.", **gd)
    book.entry(
        "kmeans++", "Seeds $k$ centres, e.g. far apart. A steepest descent follows.", name="$k$-means++"
    )
    book.entry("hostile", HOSTILE, name=HOSTILE, abstract=HOSTILE, synonyms=HOSTILE, topic=HOSTILE)
    book.entry("δέντρο", "Links to [[hostile]].", name="Δέντρο απόφασης")
    book.cli("build")
    return book
