"""The list of symbols, in the forms that books give it."""

import pytest
import yaml
from latex_kit import OTHERS, Import

TABLE = r"""\section*{List of Symbols}
\subsection*{Sizes} \begin{tabular}{ll} $m$ & Mass. \\ $n$ & Number. \end{tabular}
\subsection*{Times} \begin{tabular}{ll} $t$ & Time. \end{tabular}"""


def symbols(done):
    topics = yaml.safe_load((done.root / "symbols.yaml").read_text())
    return [(t["topic"], each["symbol"], each["meaning"].strip()) for t in topics for each in t["symbols"]]


@pytest.mark.parametrize(
    "listing",
    [
        r"\begin{align} &\binom{n}{k} &\quad& \parbox{1cm}{A \gls{leaf}.} \notag \\[2mm]\hline\end{align}",
        r"\begin{tabular}{ll}\hline\bf Symbol & Meaning \\ $\binom{n}{k}$ & A \gls{leaf}. \end{tabular}",
        r"\begin{longtable}{ll} a & b \\ \endhead $\binom{n}{k}$ & A \gls{leaf}. \end{longtable}",
        r"\begin{description} \item[$\binom{n}{k}$] A \gls{leaf}. \end{description}",
        r"\nomenclature{$\binom{n}{k}$}{A \gls{leaf}.}",
        r"\input{rows}",
    ],
)
def test_each_form_of_list(tmp_path, listing):
    done = Import(tmp_path)
    done.write("tex/rows.tex", r"\begin{tabular}{ll} $\binom{n}{k}$ & A \gls{leaf}. \end{tabular}")
    after = r"\chapter{Data} \begin{tabular}{ll} $x$ & 1 \end{tabular} \end{document}"
    done.run(OTHERS + r"\chapter{Notation}" + listing + after)
    assert (symbols(done), done.problems) == ([("Notation", r"$\binom{n}{k}$", "A [[leaf]].")], [])


@pytest.mark.slow
def test_symbols_are_merged_one_by_one(tmp_path):
    done = Import(tmp_path).run(TABLE)
    done.edit("book/symbols.yaml", "Mass.\n", "Weight.\n    # Mine.\n    - {symbol: $o$, meaning: Own.}\n")
    done.edit(
        "book/symbols.yaml", "Time.\n", "Time.\n- topic: Mine\n  symbols:\n  - {symbol: $p$, meaning: P.}\n"
    )
    done.run(TABLE.replace("Number.", "Count.").replace("Time.", r"Time. \\ $u$ & Age."))
    assert [f"{topic} {meaning}" for topic, _, meaning in symbols(done)] == [
        *("Sizes Weight.", "Sizes Own.", "Sizes Count."),
        *("Times Time.", "Times Age.", "Mine P."),
    ]
    assert "# Mine." in (done.root / "symbols.yaml").read_text() and done.problems == []
    done.run(TABLE.replace("Mass.", "Bulk.").replace("Times", "Dates"))
    [problem] = done.problems
    assert problem.startswith("symbols.yaml:3") and "Weight." in problem and "Bulk." in problem
    assert [topic for topic, _, _ in symbols(done)] == ["Sizes", "Sizes", "Sizes", "Dates", "Mine"]
