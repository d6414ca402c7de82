"""Links, math, citations and values inside Markdown."""

import pytest

from site_gen.problems import Place
from site_gen.read.prose.parsed import Prose
from site_gen.read.prose.references import foreign_markup
from site_gen.read.yaml.text import Text
from site_gen.tex.plain_text import plain_math
from site_gen.tex.typesetter import Typesetter, as_text


def found(markdown, kind):
    return [reference.token.content for reference in Prose(Text.at(Place("a"), markdown)).find(kind)]


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        ("$a$, $$b$$, \\(c\\) and \\[d\\]", ["a", "b", "c", "d"]),
        ("$5 or $10, and $20-$30", []),
        ("it costs $5, so $x$ is cheap", ["x"]),
        ("`$a$` and \\$b\\$", []),
        ("$a_1 * b_2 * c$", ["a_1 * b_2 * c"]),
        ("so\n$$\na\n+ b\n- c\n$$\nholds", ["a\n+ b\n- c"]),
        ("- item\n\n  $$\n  a\n  $$", ["a"]),
        ("\\begin{align}a &= b\\end{align}", ["\\begin{align}a &= b\\end{align}"]),
        ("| a | b |\n|---|---|\n| $|x|$ | $\\|w\\|$ |", ["|x|", "\\|w\\|"]),
        ("$x \\text{ if $y$}$", ["x \\text{ if $y$}"]),
    ],
)
def test_what_is_math(markdown, formulas):
    assert found(markdown, "math") == formulas


@pytest.mark.parametrize(
    ("ending", "reads"),
    [(r"\\[1.2ex]", "ab"), (r"\\* [-\jot]", "ab"), (r"\\*", "ab"), (r"\\ [0,1]", "a[0,1]b")],
)
def test_the_space_after_a_row_is_not_typeset(ending, reads):
    [mathml] = Typesetter([]).typeset(((rf"\begin{{aligned}}[t] a {ending} b \end{{aligned}}", True),))
    assert as_text(mathml) == reads


def test_code_and_matrices_are_no_links():
    assert found("`[[a]]` [[1, 2], [3, 4]] $[[b]]$ [[c|$[0,1]$]]\n\n    [[d]]", "term") == ["c"]


@pytest.mark.parametrize("style", ["|", ">", "|-"])
def test_each_broken_reference_has_its_own_line(book, style):
    book.entry("gradient")
    book.put("entries/references.bib", "@book{Bishop2006, title={T}}")
    lines = ["`[[gradeint]]` is code.", "[[gradeint]]", "[@Bishop2007, p. 1]", "", "- $\\nope$", "- $x^$"]
    lines += ["", "{{ none.x }}", "![a](https://example.org/a.png)"]
    book.put("entries/a.yaml", f"name: a\ndescription: {style}\n" + "".join(f"  {line}\n" for line in lines))
    expected = {
        4: "mean 'gradient'",
        5: "mean 'Bishop2006'",
        7: "nope",
        8: "bad TeX",
        10: "'none'",
        11: "figure",
    }
    for problem, (line, words) in zip(book.problems(), expected.items(), strict=True):
        assert problem.startswith(f"entries/a.yaml:{line}: ") and words in problem


def test_a_key_wins_and_only_a_used_ambiguity_is_a_problem(book):
    book.entry("loss", name="loss function", synonyms="cost")
    book.entry("deficit", name="loss", synonyms="cost")
    book.entry("user", "[[LOSS]]")
    assert book.read().names["LOSS"] == "loss"
    book.entry("user", "[[cost]]")
    [problem] = book.problems()
    assert "deficit or loss" in problem


def test_a_key_shows_the_name_even_where_a_synonym_is_spelled_like_it(book):
    book.entry("svm", name="support vector machine", synonyms="SVM")
    book.entry("loss", name="loss")
    book.entry("LapMat")
    shows_name = book.read().names.is_bare_key
    assert [shows_name(typed) for typed in ("svm", "lapmat", "SVM", "Loss")] == [True, True, False, False]


def test_a_link_to_a_broken_entry_is_not_blamed(book):
    book.put("entries/broken.yaml", "name: [")
    book.entry("user", "[[broken]]")
    assert [problem.split(":")[0] for problem in book.problems()] == ["entries/broken.yaml"]


def test_see_also_and_paths_are_checked(book):
    book.entry("a", see_also=["nowhere"])
    book.put("entries/paths/tour.yaml", "title: Tour\nterms:\n  - a\n  - lost\n")
    assert [problem.split(": ")[0] for problem in book.problems()] == [
        "entries/a.yaml:4",
        "entries/paths/tour.yaml:4",
    ]


@pytest.mark.parametrize(
    "typed",
    [
        *("{{ mean:g }}", "{{ a.b }", "{ a.b }}", "{{a.b", "{{ a.b } }", "{{ .b }}", "${{ mean:.2f }}$"),
        *("[[mean]", "[mean]]", "[[mean", "[[mean|]]", "[[mean|words]", "[[0/1 loss]", "[@Key", "*[[mean]*"),
        *("[[mean] on $(0, 1]$", "[[a|{{ mean }}]]"),
    ],
)
def test_a_mistyped_form_is_a_problem_with_its_line(book, typed):
    book.put("entries/a.yaml", f"name: a\ndescription: >\n  A mean, `[[mean]`,\n  or {typed} and\n  [[a]].\n")
    [problem] = book.problems()
    assert problem.startswith("entries/a.yaml:4: ") and " is not a " in problem


@pytest.mark.parametrize(
    "text",
    [
        "[[1, 2], [3, 4]]",
        "[[a, b], [c, d]]",
        "[[[a, b], [c]]]",
        "[[0, 1), [1, 2)]",
        "{{a}, {b, c}}",
        "{a, {b}}",
    ],
)
def test_nested_lists_and_sets_stay_text(text):
    parsed = Prose(Text.at(Place("a"), text))
    assert not parsed.inline_references and [token.content for token in parsed.tokens[1].children] == [text]


@pytest.mark.parametrize(
    "typed",
    [r"\{{ mean:g }}", r"\{{ a.b }", r"\{\{ a.b }}", r"\[[mean]", r"\[[mean]]", r"\[\[mean\]\]", r"\[@Key"],
)
def test_a_backslash_keeps_a_form_as_text(typed):
    parsed = Prose(Text.at(Place("a"), typed))
    assert not parsed.inline_references and parsed.tokens[1].children[0].content == typed.replace("\\", "")


def test_an_inset_is_not_taken_for_its_escaped_twin():
    [reference] = Prose(Text.at(Place("a"), r"\{{ a.b }} is {{ a.b }}")).inline_references
    assert reference.start == 14


def test_a_link_may_end_a_remark_in_brackets():
    assert found("[see [[gd]]]", "term") == ["gd"]


@pytest.mark.slow
def test_a_flood_of_problems_is_cut_short(book):
    book.entry("a", " ".join(f"[[lost{number}]]" for number in range(5000)))
    problems = book.problems()
    assert len(problems) == 201 and any("stops here" in problem for problem in problems)


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\overline{x} \underline{x} \underbar{x}", "x\u0304x\u0332x\u0332"),
        (r"\ddot{x} \check{x} \acute{x} \grave{x}", "x\u0308x\u030cx\u0301x\u0300"),
        (r"\breve{x} \mathring{x} \widetilde{x} \dot{\hat{x}}", "x\u0306x\u030ax\u0303x\u0302\u0307"),
        (r"\overrightarrow{AB} \underleftarrow{x}", "(AB)\u20d7x\u20ee"),
        (r"\overline{x+y}", "(x+y)\u0304"),
        (r"\underbrace{x+y}_n", "(x+y)_n"),
        (r"\sqrt[3]{x} + \binom{n}{k}\phantom{0}", "³√x+(n; k)"),
    ],
)
def test_plain_text_keeps_the_meaning_of_a_formula(tex, plain):
    [mathml] = Typesetter([]).typeset(((tex, False),))
    assert plain_math(mathml) == plain


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\frac{(a)+(b)}{2}", "((a)+(b))/2"),
        (r"\frac{1}{(n-1)}", "1/(n−1)"),
        (r"\sqrt{2x} - \sqrt{2}x", "√(2x)−√2x"),
        (r"\begin{eqnarray*} A &=& \begin{matrix} 1 & 2 & 3 \end{matrix} \end{eqnarray*}", "1 2 3"),
    ],
)
def test_a_formula_keeps_its_grouping(tex, plain):
    assert plain_math(Typesetter([]).typeset(((tex, True),))[0]).endswith(plain)


def test_a_claim_in_the_text_is_read_with_its_line(book):
    book.put("demos/a.py", "")
    book.put(
        "entries/a.yaml",
        r"""
        name: a
        description: |
          [[[a]] lies in $[0, 1)$]{check="one"}, [a link](a.html) is none, nor is `[b]{check="c"}`.

          > [!NOTE]
          > It is [like [[a|this]]]{check="two"}.

          | a | b |
          |---|---|
          | [small]{check="|x| is \"small\""} | c |
        """,
    )
    claims = [
        (claim.text.text, claim.check, claim.check.place.line) for claim in book.read().entries["a"].claims
    ]
    assert claims == [
        ("[[a]] lies in $[0, 1)$", "one", 3),
        ("like [[a|this]]", "two", 6),
        ("small", '|x| is "small"', 10),
    ]


@pytest.mark.parametrize("typed", ['[a] {check="b"}', "[a]{check=b}", '[a]{check="b}', '[[a]]{check="b"}'])
def test_a_mistyped_claim_is_a_problem(book, typed):
    book.entry("a", typed)
    [problem] = book.problems()
    assert '[the statement]{check="words of its check"}' in problem


def test_a_claim_needs_an_entry_with_a_demo(book):
    book.entry("a", '[It holds]{check="b"}.')
    book.put("entries/paths/p.yaml", "title: P\nterms: [a]\nintroduction: '[It holds]{check=\"b\"}'")
    in_entry, in_path = book.problems()
    assert "a claim needs a demo" in in_entry and "only in an entry's abstract or description" in in_path


def test_a_translation_lists_no_claim_that_its_text_makes(book):
    book.put("demos/a.py", "")
    book.entry("a", claims=[{"text": "One.", "check": "one"}, {"text": "Two.", "check": "two"}])
    book.put("translations/es/a.yaml", "description: '[Uno]{check=\"one\"}.'")
    assert [claim.text.text for claim in book.read().translations["es"].entries["a"].claims] == [
        "Uno",
        "Two.",
    ]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        (r"Let $x = \frac{1}{2} be small.", "opens no formula"),
        ("Let $ x $ be small.", "opens no formula"),
        ("Then $2x is even.", "opens no formula"),
        (r"It is \emph{small}.", "*words*"),
        (r"[[a|See \citep[p. 2]{Key}]]", "[@Key]"),
        (r"A \gls{a}.", "[[key]]"),
        (r"So \mathbf{x} is.", "dollar signs"),
        ("<details><summary>Why?</summary>So.</details>", "> [!ANSWER]"),
        ("CO<sub>2</sub>", "$x_1$"),
        (r"It costs $5, $1,000.50, $2M, 3 $ or US$ 4, paid in \$.", None),
        (r"A List<int>, a<b, C:\Users, `\emph{a} $`, \\emph{a} and \<details>.", None),
    ],
)
def test_other_markup_gets_one_warning_with_our_spelling(book, typed, advice):
    book.put("entries/a.yaml", f"name: a\ndescription: |\n  First $x$.\n  {typed}\n")
    warnings = list(foreign_markup(book.read()))
    assert [(w.place.line, advice in str(w)) for w in warnings] == [(4, True)] * bool(advice)


@pytest.mark.parametrize("markdown", [">\n```\n[!FIGURE]", ">\n\n    [!FIGURE]", "> # [!FIGURE]"])
def test_a_figures_marker_counts_only_as_a_quotes_first_paragraph(markdown):
    tokens = Prose(Text.at(Place("a"), markdown)).tokens
    assert tokens[0].type == "blockquote_open"
