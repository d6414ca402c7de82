"""The diff says what a change does to the site."""

import pytest
import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from support import Book, contents, sh, text_of

DEMO = """
def check(name, ok):
    print(f"[{'ok' if ok else 'FAIL'}] {name}")

# %% Sum
x = sum(map(int, open("data.csv").read().split()))
open("sum.svg", "w").write(f"<svg>{x}</svg>")
print("the sum is", x)
LIMIT = 100
check("it is small", x < LIMIT)
check(f"{x} is positive", x > 0)
"""


@pytest.fixture
def committed(book):
    book.put("demos/data.csv", "1\n2\n")
    book.put("demos/total.py", DEMO)
    claim(book, "positive")
    book.entry("quoter", "It is {{ total.x }}, or ${{ total.x:.1f }}$, below {{ total.LIMIT }}.")
    book.entry("bystander")
    book.commit()
    return book


def claim(book, check, text="It holds.", **options):
    demo = {"script": "total.py", "inputs": ["data.csv"], **options}
    book.entry("total", demos=[demo], claims=[{"text": text, "check": check}])


def edit(book, path, old, new):
    book.put(path, (book.root / path).read_text().replace(old, new))


def rendered(book, *arguments):
    lines = [line for line in book.cli("diff", *arguments).split("\n") if not line.startswith("[")]
    return BeautifulSoup(MarkdownIt("gfm-like", {"linkify": False}).render("\n".join(lines)), "html.parser")


def sections(book, *arguments):
    """The items under each heading, as a reviewer reads them."""
    headings = rendered(book, *arguments).select("h3")
    return {text_of(h): [text_of(li) for li in h.find_next("ul")("li", recursive=False)] for h in headings}


@pytest.mark.slow
def test_no_change_is_one_line_and_runs_nothing(committed):
    committed.cli("build")
    edit(committed, "entries/quoter.yaml", "name:", "# A comment moves the lines.\nname:")
    committed.put("demos/total.py", DEMO.lstrip().replace("\n", "\r\n").encode())
    committed.entry("sketch", draft=True)
    assert committed.cli("diff") == "Nothing on the site changes since `HEAD`.\n"


@pytest.mark.slow
def test_an_edit_of_data_reaches_prose_figures_and_output(committed):
    committed.put("translations/es/quoter.yaml", "name: citador\ndescription: Es {{ total.x }}.")
    committed.commit()
    committed.cli("build")
    committed.put("demos/data.csv", "1\n6\n")
    before = {path: data for path, data in contents(committed.root).items() if not path.startswith(".cache")}
    found = sections(committed)
    assert found == {
        "Checks": ["total: 3 is positive is now called 7 is positive"],
        "Quoted values": [
            "es/quoter quotes total.x: 3 → 7",
            "quoter quotes total.x: 3 → 7",
            "quoter quotes total.x: 3.0 → 7.0",
        ],
        "Demos": ["total: the input data.csv changed"],
        "Figures and outputs": [
            "total prints something else-the sum is 3 +the sum is 7 -[ok] 3 is positive +[ok] 7 is positive",
            "total: the figure sum.svg changed",
        ],
    }
    assert before.items() <= contents(committed.root).items()
    assert committed.git("status", "--porcelain") == " M demos/data.csv\n"
    committed.git("checkout", ".")
    assert "ran total" not in committed.cli("build")


@pytest.mark.slow
def test_conditions_are_quoted_as_written(committed):
    edit(committed, "demos/total.py", "LIMIT = 100", "LIMIT = 1e9")
    edit(committed, "demos/total.py", "x > 0)", 'x>0  or True)\ncheck("new", x != 0)')
    assert sections(committed)["Checks"] == [
        "total: it is small has another condition"
        " before: x < LIMIT; LIMIT = 100 after: x < LIMIT; LIMIT = 1e9",
        "total: 3 is positive has another condition before: x > 0 after: x>0 or True, which cannot fail",
        "total: added new: x != 0",
    ]


def test_a_demo_that_both_sides_share_runs_once(committed):
    assert committed.cli("diff").count("ran total") == 1


def test_layout_is_no_other_condition(committed):
    edit(committed, "demos/total.py", "x < LIMIT)", "(x\n  < LIMIT))  # Why not.")
    assert list(sections(committed)) == ["Demos"]


@pytest.mark.slow
def test_claims(committed):
    claim(committed, "is positive")
    assert "Claims" not in sections(committed)
    claim(committed, "small")
    assert sections(committed)["Claims"] == [
        "total: It holds. is tied to another check before: total: 3 is positive after: total: it is small"
    ]
    claim(committed, "positive", "It always holds.")
    assert sections(committed)["Claims"] == [
        "total: added It always holds., tied to positive",
        "total: removed It holds., tied to positive",
    ]


@pytest.mark.slow
def test_entries_addresses_rights_and_other_files(committed, tmp_path):
    committed.entry("unwanted")
    committed.commit()
    (committed.root / "entries/unwanted.yaml").unlink()
    claim(committed, "positive", network=True, reads=[str(tmp_path / "data")], varies=["Sum"])
    (tmp_path / "data").mkdir()
    (committed.root / "entries/bystander.yaml").unlink()
    committed.entry("renamed", former_keys=["bystander"])
    committed.entry("quoter", "Other words.")
    committed.put("docs/about.md", "# About")
    committed.put("entries/macros.tex", r"\newcommand{\R}{\mathbb{R}}")
    committed.commit()
    found = sections(committed, "HEAD~1")
    rights = ["network: true", f"reads: {tmp_path}/data", "varies: Sum"]
    assert found["What demos may do"] == [f"total now has {right}" for right in rights]
    assert found["Entries"] == [
        "bystander: gone",
        "quoter: changed in description"
        "- It is {{ total.x }}, or ${{ total.x:.1f }}$, below {{ total.LIMIT }}. + Other words.",
        "renamed: added",
        "unwanted: gone",
    ]
    assert "added: macros.tex" in found["Addresses"]
    assert {"gone: terms/unwanted.html", "added: terms/renamed.html", "added: about.html"} <= {
        *found["Addresses"]
    }
    assert "gone: terms/bystander.html" not in found["Addresses"] and "Figures and outputs" not in found


def test_a_failing_check_is_reported_with_the_rest(committed):
    committed.put("demos/data.csv", "500")
    found = sections(committed)
    assert "demos/total.py:9" in found["The working tree does not build"][0]
    assert "total: it is small now fails" in found["Checks"] and found["Quoted values"]
    committed.commit()
    committed.put("demos/data.csv", "no number")
    found = sections(committed)
    assert list(found) == ["The working tree does not build", "HEAD does not build", "Demos"]


def test_names_and_output_stay_text(committed):
    sly = "`` <img src=x> [a](b) **c** @team | ``` <!--"
    edit(committed, "demos/total.py", "it is small", sly)
    edit(
        committed, "demos/total.py", "LIMIT = 100", "LIMIT = 100; print('```\\n# Fine\\x0b````\\n<b>\\u202e')"
    )
    claim(committed, "positive", "A [link](https://example.org).\n\n# Title")
    page = rendered(committed)
    assert {tag.name for tag in page()} <= {"h2", "h3", "ul", "li", "p", "code", "pre", "strong"}
    assert sly in map(text_of, page("code")) and r"+<b>\u202e" in page.pre.get_text()


@pytest.mark.slow
def test_a_dictionary_in_a_subfolder_and_a_commit_from_before_it(tmp_path):
    outer, book = Book(tmp_path), Book(tmp_path / "sub folder")
    outer.put(".gitattributes", "*.yaml export-ignore")
    (book.root / "mkdocs.yml").rename(tmp_path / "aside")
    outer.commit()
    (tmp_path / "aside").rename(book.root / "mkdocs.yml")
    book.entry("a")
    assert sections(book)["Entries"] == ["a: added"]
    outer.commit()
    book.entry("a", "Other words.")
    assert sections(book)["Entries"][0].startswith("a: changed in description")


def test_a_reworded_entry_shows_its_words_and_no_addresses(book):
    opening = "One two three four five six seven: the area"
    book.entry("a", f"{opening} under\nthe curve.")
    book.entry("b", "See [[a]].")
    book.commit()
    book.put("entries/references.bib", "@book{Ash, author={Robert Ash}, title={Probability}, year=2000}")
    book.entry("a", f"{opening}\nbeneath the curve [@Ash].", plural="areas")
    page = rendered(book)
    assert page.pre.get_text().splitlines() == [
        "@@ description @@",
        "- … five six seven: the area under the curve.",
        "+ … five six seven: the area beneath the curve [@Ash].",
        "@@ plural @@",
        "+ areas",
    ]
    assert [text_of(heading) for heading in page("h3")] == ["Entries"]


@pytest.mark.slow
@pytest.mark.parametrize("words", ["Other words.", r"It needs $\new$."])
def test_a_change_with_no_reason_in_the_report_is_listed_beside_one_with_a_reason(book, words):
    book.put("entries/macros.tex", r"\newcommand{\R}{x}")
    book.entry("a")
    book.entry("b", r"It is $\R$.")
    book.commit()
    book.put("entries/macros.tex", r"\newcommand{\R}{y}\newcommand{\new}{z}")
    book.entry("a", words)
    addresses = sections(book)["Addresses"]
    assert "changed: terms/b.html" in addresses
    assert ("changed: terms/a.html" in addresses) == ("new" in words)


@pytest.mark.slow
@pytest.mark.parametrize("changed", ["helper.py", "theme/main.html"])
def test_what_a_hook_or_the_theme_changes_is_listed(book, changed):
    book.entry("a")
    book.put("hook.py", "import helper\ndef on_post_page(output, **_):\n    return output + helper.WORD")
    book.put("helper.py", "WORD = 'one'")
    book.put("theme/main.html", '{% extends "base.html" %}{% block footer %}one{% endblock %}')
    book.configure(hooks=["hook.py"], theme={"name": "material", "custom_dir": "theme"})
    book.commit()
    assert not sections(book)
    edit(book, changed, "one", "other")
    # This process has imported the helper already, so only a new one sees the edit.
    assert "changed: `terms/a.html`" in book.program("diff")


def test_what_keeps_it_from_comparing(book, tmp_path):
    book.entry("a", "A [[dead link]].")
    assert "there is no history" in book.cli("diff", status=1)
    book.commit()
    book.entry("a")
    said = book.cli("diff", status=1)
    assert "HEAD does not build" in said and "entries/a.yaml:2:" in said
    assert "git knows no commit 'mian'" in book.cli("diff", "mian", status=2)
    book.put("docs/index.md", "Welcome.")
    book.commit()
    book.git("clone", "--depth", "1", book.root.as_uri(), tmp_path / "shallow")
    assert "git fetch --unshallow" in book.cli("diff", "HEAD~1", status=1, cwd=tmp_path / "shallow")


@pytest.mark.slow
def test_the_workflow_writes_both_reports_into_the_jobs_summary(tmp_path):
    book, summary = Book(tmp_path / "book"), tmp_path / "summary.md"
    (book.root / "mkdocs.yml").unlink()
    book.cli("init", ".")
    book.commit()
    book.demo("sly", 'print("[ok] <img src=x> ``` [a](b)")')
    book.commit()
    job = yaml.safe_load((book.root / ".github/workflows/site.yml").read_text())["jobs"]["build"]
    [script] = [step["run"] for step in job["steps"] if "site-gen audit" in step.get("run", "")]
    done = sh(
        "bash",
        "-eo",
        "pipefail",
        "-c",
        script,
        cwd=book.root,
        env={"GITHUB_STEP_SUMMARY": str(summary), "RUNNER_TEMP": str(tmp_path)},
    )
    page = BeautifulSoup(MarkdownIt().render(summary.read_text()), "html.parser")
    assert done.returncode == 1 and "sly: added" in page.get_text() and not page.select("img, a")
    assert (
        "cannot fail  <img src=x> ``` [a](b)" in page.pre.get_text()
        and "1 check in 1 demo" in page.pre.get_text()
    )


def test_a_displayed_value_is_quoted_like_a_printed_one(book):
    book.put("demos/a.py", "# In[1]:\n\n6 * 7\n")
    book.entry("a")
    book.commit()
    edit(book, "demos/a.py", "7", "8")
    said = book.cli("diff")
    assert "-42\n  +48\n" in said and "display" not in said
