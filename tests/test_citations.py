"""Cited works, and the record that an entry offers of itself."""

import shutil
from dataclasses import replace

import pytest
from support import succeed, text_of

from site_gen.read.bibliography import parse_works


def work(fields, others=""):
    problems = []
    works = parse_works(f"@misc{{a, {fields}}}\n{others}", problems)
    assert not problems
    return works["a"]


@pytest.mark.parametrize(
    ("title", "reads"),
    [
        (r"Trees\textnormal{, vol. 2}", "Trees, vol. 2"),
        (r"On $\ell_1$ and $\alpha$ norms", "On ℓ₁ and α norms"),
        (r"When p {\textless} n in \(O(1/k^2)\) and \ensuremath{\alpha}", "When p < n in O(1/k²) and α"),
        (r"\texttt{scikit} \& \mbox{co}---a~tour", "scikit & co—a tour"),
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
        (r"doi={10.1/a}, note={\url{https://a.org}}", "https://doi.org/10.1/a", "https://a.org, doi:10.1/a"),
        (r"howpublished={\url{notes.pdf}}", None, "notes.pdf"),
    ],
)
def test_an_address_outside_the_url_field(fields, url, details):
    work = parse_works(f"@misc{{a, title={{T}}, {fields}}}", [])["a"]
    assert (work.url, work.details) == (url, details)


@pytest.mark.parametrize(
    ("typed", "reads"),
    [
        (r"Mart{\'{\i}}n, Ana and others", "Ana Martín et al."),
        (
            "family=Berg, given=Eva, prefix=van den, useprefix=true and King, Jr., M.",
            "Eva van den Berg and M. King Jr.",
        ),
        ("A. Aho and {Barnes and Noble} and van Gogh, V.", "A. Aho, Barnes and Noble and V. van Gogh"),
        ("A. Aho, B. Berg, C. Cho, D. Dow", "A. Aho, B. Berg, C. Cho, D. Dow"),
    ],
)
def test_names(typed, reads):
    assert work(f"author={{{typed}}}").authors == reads


@pytest.mark.parametrize(
    ("fields", "details"),
    [
        ("year=2020, month=July", "July 2020"),
        ("year=2020, month=Sept, organization={IEEE}", "IEEE, September 2020"),
        ("year={in press}, pages={e12--e13}", "pp. e12–e13, in press"),
        ("date={2021-02-03}, eprint={2101.00001}, eprinttype={arxiv}", "February 3, 2021, arXiv:2101.00001"),
        ("journal={arXiv:2101.00001}, eprint={2101.00001}", "arXiv:2101.00001"),
        ("crossref={whole}, pages=7", "Workshop, p. 7, 2020"),
    ],
)
def test_details(fields, details):
    assert work(fields, "@proceedings{Whole, title={Workshop}, year=2020, doi={10.1/p}}").details == details


def test_the_words_of_a_reference_are_in_the_pages_language():
    german = replace(work("author={A. Aho and B. Berg}, month=mar, year=2020"), language="de")
    assert (german.authors, german.details) == ("A. Aho und B. Berg", "März 2020")


@pytest.mark.parametrize("field", [r"doi={doi:10.1000/a\_b--c}", "note={No. 7, doi: 10.1000/a_b--c.}"])
def test_a_doi_is_a_link(field):
    cited = work(f"url={{https://example.org}}, {field}")
    assert [address for _, address in cited.linked_details if address] == ["https://doi.org/10.1000/a_b--c"]


def test_an_undefined_string_and_a_doubling_one_are_problems():
    doubling = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    problems = []
    works = parse_works(f"@misc{{a, journal=jmlr}}\n@string{{s0 = {{ha}}}}\n{doubling}@misc{{b,}}", problems)
    assert [problem.place.line for problem in problems[:2]] == [1, 18] and "expand" in problems[1].message
    assert list(works) == ["b"]


def test_a_page_typesets_a_title_and_escapes_the_rest(book):
    book.put(
        "entries/references.bib", r"@misc{A, title={<i> $\ell_1$}, subtitle={Why?}, note={<b> doi:10.1/a}}"
    )
    book.entry("a", "[@A]")
    book.cli("build")
    listed = book.page("terms/a.html").select_one(".references li")
    assert text_of(listed) == "<i> ℓ1: Why? <b> doi:10.1/a." and listed.select("cite msub")


def record_of(book, key):
    return book.page(f"terms/{key}.html").select_one(".entry-bibtex").get_text()


def test_the_offered_record_follows_the_citation_file(book):
    book.configure(site_author="Ann Aho, Bo Berg and Cy Cho")
    book.entry("a")
    book.cli("build")
    assert "author = {{Ann Aho} and {Bo Berg} and {Cy Cho}}" in record_of(book, "a")
    book.put(
        "CITATION.cff",
        """
        authors:
          - {family-names: Berg, given-names: Eva, name-particle: van den}
          - name: Barnes and Noble
        identifiers: [{type: url, value: "https://example.org/10.2/no"}, {type: doi, value: 10.5281/zenodo.1}]
        date-released: 2019-03-04
        """,
    )
    book.cli("build")
    for line in (
        "author = {van den Berg, Eva and {Barnes and Noble}}",
        "{10.5281/zenodo.1}",
        "year = {2019}",
    ):
        assert line in record_of(book, "a")
    book.put("CITATION.cff", "title: T\nauthors: Eva Berg\n")
    assert book.problems()[0].startswith("CITATION.cff:2: 'authors' has to be a list")


def test_the_offered_record_compiles_and_loses_no_character(book, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("needs TeX")
    names = [r"set {a \ b & 50% <_#~^|>", r"$\sigma$-field of $\mathbb{R}^n$, $\hat\w_1$ and $\|\w\|^2$"]
    names += ["σ ≤ Ω – Erdős–Rényi, Łąka, Đorđe «þ» ’ß’", r"$\w^\top \mathcal{X}' \ge \sqrt{\epsilon}$"]
    book.configure(site_name="R&D {words", site_author="Müller, Jörg and Ås, Eva")
    book.put("entries/macros.tex", r"\newcommand{\w}{\mathbf{w}}")
    for number, name in enumerate(names):
        book.entry(f"é_{number}", name=name)
    book.commit()
    book.cli("build")
    records = [record_of(book, f"é_{number}") for number in range(len(names))]
    assert r"set \textbraceleft{}a \textbackslash{} b" in records[0] and r"$\sigma$-field" in records[1]
    (tmp_path / "r.bib").write_text("\n".join(records))
    body = r"\nocite{*}\bibliographystyle{abbrv}\bibliography{r}"
    (tmp_path / "t.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    latex = ["pdflatex", "-halt-on-error", "t"]
    for command in (latex, ["bibtex", "t"], latex):
        succeed(*command, cwd=tmp_path)
    year = succeed("git", "log", "-1", "--format=%cs", cwd=book.root)[:4]
    listed = " ".join((tmp_path / "t.bbl").read_text().replace("~", " ").split())
    assert listed.count(r"J. M{\"u}ller and E. {\r{A}}s") == listed.count(year) == len(names)
