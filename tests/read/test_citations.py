"""Cited works, and the record that an entry offers of itself."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from support import succeed, text_of

from site_gen.read.citations.bibliography import parse_works
from site_gen.read.citations.works import Work
from site_gen.read.dictionary import read_dictionary
from site_gen.read.model import DemoDefaults
from site_gen.read.yaml.credit import Credit, parse_credit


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
        ("eprint={ABC123}, year=2020", "2020, ABC123"),
        (r"howpublished={\noopsort{$a$}See $b$}", "See b"),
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


ACCEPTED = {
    "repeated key": "@misc{a, title={T}}\n@misc{A, title={U}}",
    "repeated field": "@misc{a, title={T}, TITLE={U}}",
    "undefined string": "@misc{a, journal=jmlr, title=what # {T}}",
    "text between records": "Notes } by { me\n@misc{z, title={Z}}, and so on\n@misc{a, title={T}}",
    "address between records": "Ask me@example.org\nor @me (today)\n@misc{a, title={T}}",
    "address in a comment": "@misc{z, title={Z}} % by me@example.org\n@misc{a, title={T}}",
    "address in @comment": "@comment{by me@example.org}\n@Comment mine\n@misc{a, title={T}}",
    "@ starts a line of a value": "@misc{a, note={Follow\n@me (or not)\n@}, title={T}}",
    "% starts a line of a value": '@misc{a, note={Some 5\n% of all}, annote="5\n% too", title={T}}',
    "records on one line": "@misc{z, title={Z} year=1} @misc{a, title={T}}",
    "parentheses": '@string(t = "T")\n@misc(a, note="(a)", annote={b)}, title=t)',
    "preamble": '@preamble{"\\def\\a@b{c}"}\n@string{t={T}}@misc{z}\n@misc{a, title=t,}',
    "repeated string": "@string{t={U}}\n@string{T={T}}\n@misc{a, title=t}",
    "missing crossref": "@misc{a, title={T}, crossref={none}}",
    "no key": "@misc{, title={Z}}\n@misc{a, title={T}}",
}


@pytest.mark.parametrize("source", ACCEPTED.values(), ids=ACCEPTED)
def test_what_bibtex_passes_over_is_no_problem(source):
    problems = []
    assert (parse_works(source, problems)["a"].title, problems) == ("T", [])


@pytest.mark.skipif(not shutil.which("bibtex"), reason="bibtex is not installed")
@pytest.mark.parametrize("source", ACCEPTED.values(), ids=ACCEPTED)
def test_bibtex_itself_gives_the_same_title(source, tmp_path):
    (tmp_path / "refs.bib").write_text(f"{source}\n\n")
    (tmp_path / "titles.bst").write_text(
        "ENTRY {title} {} {}\nFUNCTION {misc} {title write$ newline$}\nREAD\nITERATE {call.type$}\n"
    )
    (tmp_path / "main.aux").write_text("\\citation{a}\n\\bibdata{refs}\n\\bibstyle{titles}\n")
    subprocess.run(["bibtex", "main"], cwd=tmp_path, capture_output=True, check=False)
    assert (tmp_path / "main.bbl").read_text().strip() == parse_works(source, [])["a"].title


def test_comments_within_a_record_are_left_out():
    assert work("title={T\n  % old\n U}, % why {\n% year={1,\n note={5% of}").title == "T U"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("@misc{a,\n title={T}\n year=2000}", "line 3: syntax error: '}' expected"),
        ("@misc{a, title={T}", "premature end"),
        ("@misc{a, title={{T}, year=2000}", "premature end"),
        ("@misc a, title={T}}", "'{' expected"),
        ("@string{j = {J}\n@string{k = }\n@misc{a, journal=k}", "@string k on line 2"),
        ("@misc{a, note={" + "x" * 100_000 + "}}", "longer than"),
        (
            "@string{s0 = {ha}}\n"
            + "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
            + "@misc{a, title=s60}",
            "too long",
        ),
    ],
    ids=range(7),
)
def test_a_broken_record_is_left_out_with_its_reason(source, reason):
    problems = []
    works = parse_works(f"{source}\n@misc{{b,}}", problems)
    assert (list(works), problems) == (["b"], []) and reason in works.unreadable["a"]


def test_a_broken_record_fails_a_build_only_if_it_is_cited(book):
    book.put("entries/references.bib", "@misc{a, title={T}}\n@misc{b, title={T}\n year=2000}\n")
    book.entry("a", "[@a]")
    book.cli("build")
    book.entry("a", "[@b]")
    assert "'b' in references.bib cannot be read; line 3: syntax error" in str(
        read_dictionary(book.root, DemoDefaults())[1][0]
    )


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


@pytest.mark.slow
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


@pytest.mark.parametrize(
    ("typed", "shown"), [("A Bo", "A Bo (ed.)"), ("A Bo and C Do", "A Bo and C Do (eds.)")]
)
def test_editors_are_marked_as_such(typed, shown):
    assert Work("key", {"editor": typed}).authors == shown


def test_the_doi_and_year_of_a_preferred_citation_are_not_the_dictionarys():
    paper = "preferred-citation: {doi: 10.1234/paper, year: 2020}\n"
    assert parse_credit(paper) == Credit()
    assert parse_credit(f"{paper}doi: 10.1234/own").doi == "10.1234/own"
