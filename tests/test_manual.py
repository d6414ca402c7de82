"""The manual's examples work."""

import re
import shlex

from markdown_it import MarkdownIt
from support import REPOSITORY

from site_gen.cli.main import parser
from site_gen.read.yaml import specs
from site_gen.read.yaml.symbols import parse_symbols


def examples(page):
    for token in MarkdownIt().parse((REPOSITORY / "docs" / page).read_text()):
        if token.type == "fence":
            language, _, title = token.info.partition(" title=")
            yield language, title.strip('"'), token.content


def test_the_tutorial_from_top_to_bottom(book):
    for language, path, content in examples("tutorial.md"):
        if path:
            book.put(path, content)
        elif language == "text":
            script = (book.root / "demos/median.py").read_text()
            book.put("demos/median.py", script.replace("np.median(x)", "x.mean()"))
            assert content in book.cli("build", status=1)
            book.put("demos/median.py", script)
        else:
            command, _, output = content.removeprefix("$ ").partition("\n")
            assert output in book.cli(*shlex.split(command)[1:])
    page = book.page("terms/median.html")
    assert page.select(".claim") and "is 3, and the mean 20." in page.get_text()


def test_the_example_entry_has_every_field():
    entry, symbols, path = (content for _, _, content in examples("entry-format.md"))
    assert specs.parse(specs.EntrySpec, "a", entry).given.keys() == set(specs.EntrySpec.fields)
    assert parse_symbols("a", symbols, None)[0].topic
    assert specs.parse(specs.PathSpec, "a", path).given.keys() == set(specs.PathSpec.fields)


def test_the_example_template(book):
    [(path, content)] = [(path, content) for _, path, content in examples("publishing.md") if path]
    book.put(path, content)
    book.entry("a")
    book.cli("build")
    assert "Found a mistake in a term?" in book.page("terms/a.html").get_text()


def test_every_command_is_in_the_manual():
    documented = re.findall(r"^\| `site-gen ([\w-]+)", (REPOSITORY / "docs/commands.md").read_text(), re.M)
    assert documented == re.findall(r"^    ([\w-]+)", parser().format_help(), re.M)
