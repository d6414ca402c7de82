"""The examples in the README and in the manual work as they are printed."""

import re
from typing import NamedTuple

import pytest
import yaml
from markdown_it import MarkdownIt
from support import PROGRAMS, REPOSITORY, Book, notebook, succeed, text_of

from site_gen.cli.main import make_parser
from site_gen.read.yaml import specs
from site_gen.read.yaml.symbols import parse_symbols

DOCS = REPOSITORY / "docs"


class Example(NamedTuple):
    """A fenced code block. `path` is the file that its title names, if it has one."""

    language: str
    path: str
    content: str


def examples(page):
    """Return the code blocks of a Markdown file."""
    fences = (token for token in MarkdownIt().parse(page.read_text()) if token.type == "fence")
    infos = ((*fence.info.partition(" title="), fence.content) for fence in fences)
    return [Example(language, title.strip('"'), content) for language, _, title, content in infos]


def save_files(book, page):
    """Write each example that names a file into the dictionary."""
    for example in examples(DOCS / page):
        if example.path:
            book.put(example.path, example.content)


class Terminal:
    """A shell that starts in a folder with a `.venv`, and remembers `source` and `cd` between commands."""

    def __init__(self, folder):
        self.folder, self.setup = folder, []
        folder.mkdir()
        (folder / ".venv").symlink_to(PROGRAMS.parent)

    def run(self, commands):
        """Run each line, and return all that they printed."""
        printed = ""
        for command in commands.splitlines():
            printed += succeed("bash", "-ec", "\n".join([*self.setup, command]), cwd=self.folder)
            if command.startswith(("source ", "cd ")):
                self.setup.append(command)
        return printed


@pytest.fixture
def terminal(tmp_path):
    return Terminal(tmp_path / "clone")


@pytest.mark.slow
def test_the_readme(terminal, tmp_path):
    make_commands, start, *files = examples(REPOSITORY / "README.md")
    for target in re.findall(r"^make (\w+)", make_commands.content, re.M):
        succeed("make", "--dry-run", target, cwd=REPOSITORY)
    terminal.run(start.content)
    for file in files:
        (tmp_path / "my-dictionary" / file.path).write_text(file.content)
    terminal.run("site-gen build")
    page = Book(tmp_path / "my-dictionary").page("terms/expectation.html")
    assert re.search(r"mean of 10,000 simulated rolls is 3\.\d{3}, so many", text_of(page))
    assert page.select(".claim") and page.select(".entry-figure .demo-param")


@pytest.mark.slow
def test_the_tutorial_from_top_to_bottom(terminal, tmp_path):
    root = tmp_path / "my-dictionary"
    for language, path, content in examples(DOCS / "tutorial.md"):
        if path:
            (root / path).write_text(content)
        elif language == "sh":
            terminal.run(content)
        elif language == "console":
            command, _, output = content.removeprefix("$ ").partition("\n")
            assert output in terminal.run(command)
        else:
            demo = root / "demos/median.py"
            script = demo.read_text()
            demo.write_text(script.replace("np.median(x)", "x.mean()"))
            assert content in terminal.run("! site-gen build")
            demo.write_text(script)
    page = Book(root).page("terms/median.html")
    assert page.select(".claim") and "is 3, and the mean 20." in text_of(page)


def test_how_to_use_notebooks(book):
    save_files(book, "how-to/notebooks.md")
    book.put("demos/rents.csv", "700\n900\n")
    book.put("demos/rents.ipynb", notebook("import numpy\naverage = numpy.loadtxt('rents.csv').mean()"))
    book.cli("build")
    assert "The average rent is 800 euros." in text_of(book.page("terms/rent.html"))


def test_how_to_share_helper_code(book):
    save_files(book, "how-to/helper-code.md")
    book.cli("build")
    assert "[ok] the sum of 1 to 100 is 5050" in book.printed("triangle")


def test_how_to_change_the_look(book):
    save_files(book, "how-to/look.md")
    book.configure(extra_css=["extra.css"])
    book.entry("a")
    book.cli("build")
    page = book.page("terms/a.html")
    assert "Found a mistake in a term?" in text_of(page) and page.select("link[href='../extra.css']")
    assert text_of(page.select_one(".site-footer")) == "Tests is written by our class."


def test_how_to_translate(book):
    save_files(book, "tutorial.md")
    save_files(book, "how-to/translate.md")
    book.entry("mean", "Unlike the [[median]].")
    book.put("translations/es/mean.yaml", "name: media")
    book.cli("build")
    text = text_of(book.page("es/terms/median.html"))
    assert "La mediana de 1, 2, 3, 4 y 90 es 3." in text and "Términos afines" in text


@pytest.mark.slow
def test_how_to_keep_writing_latex(terminal):
    _, start, options, demo, entry, _ = (example.content for example in examples(DOCS / "how-to/latex.md"))
    (terminal.folder / "main.tex").write_text(r"\newglossaryentry{leaf}{name=leaf, description={Is green.}}")
    terminal.run("git init\n" + start.replace("site-gen serve\n", ""))
    config = terminal.folder / "web/mkdocs.yml"
    config.write_text(config.read_text().partition("plugins:")[0] + options)
    (terminal.folder / "pythondemos").mkdir()
    for path, content in {"accuracy.py": demo, "helpers.py": ""}.items():
        (terminal.folder / "pythondemos" / path).write_text(content)
    (terminal.folder / "main.tex").write_text(r"\usepackage{demovalues}" + entry)
    assert "1 claim supported" in terminal.run("site-gen import-latex\nsite-gen build")
    assert "Here it is 0.67" in text_of(Book(terminal.folder / "web").page("terms/accuracy.html"))


def test_the_example_entry_has_every_field():
    entry, path, symbols = (example.content for example in examples(DOCS / "reference/entries.md"))
    assert specs.parse(specs.EntrySpec, "a", entry).given.keys() == set(specs.EntrySpec.fields)
    assert specs.parse(specs.PathSpec, "a", path).given.keys() == set(specs.PathSpec.fields)
    assert parse_symbols("a", symbols, None)[0].topic


@pytest.mark.parametrize("form", ["print", "assert"])
def test_the_example_checks_claims_and_values(book, form):
    page = DOCS / "reference/claims.md"
    *checks, in_text, listed = (example.content for example in examples(page))
    [check] = (check for check in checks if check.startswith(form))
    rows = re.findall(r"^\| `(.+)` \| `(.+)` \| (.+) \|$", page.read_text(), re.M)
    assignments, quotes, shown = zip(*rows, strict=True)
    book.put("demos/fit.py", "\n".join(["from fractions import *", "bias = 0", check, *assignments]))
    book.entry("fit", yaml.safe_load(in_text)["description"] + " ".join(quotes), **yaml.safe_load(listed))
    book.cli("build")
    entry = book.page("terms/fit.html")
    assert tuple(map(text_of, entry.select(".entry-description .value"))) == shown
    assert len(entry.select(".claim")) == 2


def test_the_example_docstring_and_sliders(book):
    [docstring], [sliders] = (examples(DOCS / f"reference/{name}.md") for name in ("demos", "sliders"))
    book.demo("fit", f"{docstring.content}\n# [B-fit]\n{sliders.content}")
    book.cli("build")
    page = book.page("terms/fit-demo.html")
    assert text_of(page.select_one(".demo-intro")) == "Fit a line to five points."
    assert text_of(page.select_one(".demo-caption")) == "Solve the normal equations."
    assert [each["data-param"] for each in page.select(".demo-param")] == ["RATE", "KERNEL", "SIZE"]


def test_the_example_configuration_and_template(book):
    save_files(book, "reference/configuration.md")
    save_files(book, "reference/templates.md")
    book.entry("mean", see_also=["sum"])
    book.entry("sum", "Adds numbers.")
    book.cli("build")
    page = book.page("terms/mean.html")
    assert page.select_one("a[title='Adds numbers.']")["href"].endswith("sum.html")
    assert "CC BY 4.0" in text_of(page.select_one(".site-footer"))


def test_the_listed_blocks_are_those_of_the_templates():
    rows = re.findall(
        r"^\| `(\w+\.html)` \| ([`\w, ]+) \|$", (DOCS / "reference/templates.md").read_text(), re.M
    )
    assert rows
    for name, blocks in rows:
        template = (REPOSITORY / "site_gen/render/templates" / name).read_text()
        assert re.findall(r"\w+", blocks) == re.findall(r"{% block (\w+)", template)


def test_every_command_and_option_is_in_the_manual(capsys):
    usages = dict(
        re.findall(r"^\| `site-gen ([\w-]+)(.*?)`", (DOCS / "reference/commands.md").read_text(), re.M)
    )
    assert list(usages) == re.findall(r"^    ([\w-]+)", make_parser().format_help(), re.M)
    for command, usage in usages.items():
        with pytest.raises(SystemExit):
            make_parser().parse_args([command, "--help"])
        options = set(re.findall(r"--[\w-]+", capsys.readouterr().out)) - {"--help", "--jobs"}
        assert set(re.findall(r"--[\w-]+", usage)) == options


def test_the_front_page_links_to_every_page_of_the_manual():
    linked = set(re.findall(r"\]\((.+?\.md)\)", (DOCS / "manual.md").read_text()))
    assert linked == {str(page.relative_to(DOCS)) for page in DOCS.rglob("*.md")} - {"index.md", "manual.md"}


def test_every_link_leads_to_a_file_and_its_heading():
    for page in [REPOSITORY / "README.md", REPOSITORY / "CHANGELOG.md", *DOCS.rglob("*.md")]:
        inline = (child for token in MarkdownIt().parse(page.read_text()) for child in token.children or ())
        for link in (token.attrs["href"] for token in inline if token.type == "link_open"):
            if "://" not in link:
                path, _, anchor = link.partition("#")
                headings = re.findall(r"^#+ (.+)", (page.parent / (path or page.name)).read_text(), re.M)
                anchors = {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings}
                assert not anchor or anchor in anchors, f"{page.name} links to {link}"
