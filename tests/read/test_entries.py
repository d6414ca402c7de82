"""Reading entry files: as people save them, and with their usual mistakes."""

import random
import unicodedata

import pytest
import yaml

from site_gen.read.yaml import loader
from site_gen.read.yaml.credit import Author, Credit, parse_credit

CLEAN = "name: Größe\nsynonyms: [size, extent]\ndescription: |\n  One.\n\n  Two $x$.\n"


@pytest.mark.parametrize(
    ("filename", "content"),
    [
        ("size.yml", CLEAN),
        ("deep/below/size.yaml", CLEAN),
        ("size.yaml", CLEAN.replace("\n", "\r\n")),
        ("size.yaml", "\ufeff" + CLEAN),
        ("size.yaml", f"---\n{CLEAN}...\n"),
        ("size.yaml", f"{CLEAN}---\n"),
        ("size.yaml", f"# a note\n{CLEAN}topic:\nsee_also:\n"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(book, filename, content):
    book.put(f"entries/{filename}", content.encode())
    entry = book.read().entries["size"]
    assert (entry.name.text, entry.description.text) == ("Größe", "One.\n\nTwo $x$.\n")
    assert [synonym.text for synonym in entry.synonyms] == ["size", "extent"]


@pytest.mark.parametrize("typed", ["no", "1.10", "NULL", "0x10", "2024-01-01", "1e3"])
def test_words_stay_as_typed_and_one_stands_for_a_list(book, typed):
    book.put("entries/a.yaml", f"name: {typed}\ndescription: {typed}\nsynonyms: {typed}\n")
    entry = book.read().entries["a"]
    assert entry.name.text == entry.description.text == entry.synonyms[0].text == typed


@pytest.mark.parametrize(
    ("content", "line", "advice"),
    [
        ("name: a\ndescription: b\nsynonims: c\n", 3, "did you mean 'synonyms'"),
        ("name: a\ndescription: b\ninputs: c.csv\n", 3, "each of the demos"),
        ("# A comment.\nname:a\ndescription: b\n", 2, "a space after the colon"),
        ("name: a\nsynonyms: [b, c\ndescription: d\n", 2, "close the list"),
        ("name: a\ndescription: b\nsee_also:\n- a\n- [[a]]\n", 5, "inner brackets"),
        ("name: a\ndescription: b\nsee_also:\n- a\n-\n", 5, "an empty item"),
        ("name: a\n", 1, "'description' is missing"),
        ("name: a\ndescription:\n", 2, "is empty"),
        ("name: a\ndescription: b\nname: c\n", 3, "twice"),
        ("name: a\ndescription: note: this\n", 2, "single quotes"),
        ("name: a\ndescription: [[gd]] is it\n", 2, "single quotes"),
        ("name: a\ndescription: [[gd]]\n", 2, "single quotes"),
        ("name: a\ndescription: {{ a.b }}\n", 2, "single quotes"),
        ("name: a\ndescription: *bold* words\n", 2, "single quotes"),
        ("name: a\ndescription: see issue #3 here\n", 2, "drops all"),
        ("name: a\ndescription: the # of rows\n", 2, "drops all"),
        ("name: a\ndescription: b\nabstract: It is\n  the\n  # of rows.\n", 5, "drops all"),
        ("name: a\ndescription: b\nclaims:\n  - text: the ## sign\n    check: d\n", 4, "drops all"),
        ("name: a\ndescription: null\n", 2, "write 'null'"),
        ("name: a\ndescription: b\nsynonyms: [$c$, loss $L(x, y)$]\n", 3, "after 'loss $L(x'"),
        ("name: a\ndescription: b\nsynonyms: [c,\n  $a, b, c$ rule]\n", 4, "after '$a'"),
        ("name: a\ndescription: b\nsynonyms: [f(g(x), y)]\n", 3, "whole item"),
        ('name: a\ndescription: "the angle \\theta"\n', 2, "\\theta"),
        ('name: a\ndescription: "$\\\\alpha + \\nu$"\n', 2, "\\nu"),
        ('name: a\ndescription: "$\\\\alpha + \\vx$"\n', 2, "\\vx"),
        ('name: a\ndescription: "$x^\\nrows$"\n', 2, "\\nrows"),
        ('name: a\ndescription: "$\\xbar$"\n', 2, "\\xbar"),
        ('name: a\ndescription: "in C:\\temp"\n', 2, "\\temp"),
        ("name: a\nsynonyms:\n\t- b\ndescription: c\n", 3, "tabs"),
        ('name: a\ndescription: "é,\n  then $\\theta$"\n', 3, "\\theta"),
        ('name: a\ndescription: "$\\nabla f$"\n', 2, "\\nabla"),
        ('name: a\ndescription: "$\\sigma$"\n', 2, "single quotes"),
        ('name: a\ndescription: "open\n', 2, "never closed"),
        ("name: a\ndescription: b\n---\nname: c\n", 4, "second document"),
        ("name: a\ndescription: b\nclaims:\n  - text: c\n    chek: d\n", 5, "did you mean 'check'"),
        ("name: a\ndescription: b\ndemos:\n  - script: a.py\n    timeout: 3s\n", 5, "without a unit"),
        ("name: a\ndescription: b\ndemos:\n  - script: a.py\n    timeout: inf\n", 5, "a number above 0"),
        ("name: a\ndescription: b\ndemos:\n  - script: a.py\n    style: cells\n", 5, "script or notebook"),
        ("name: a\ndescription: b\ndraft: maybe\n", 3, "true or false"),
        ("name: a\ndescription: b\nclaims:\n  - text: c\n    check: d\n  - words\n", 6, "each of the claims"),
        ("name: a\ndescription: b\ndemos:\n  - gone.py\n", 4, "no script or notebook"),
        ("name: a\ndescription: b\nclaims: {text: c, check: d}\n", 3, "needs a demo"),
        ("name: a\ndescription:\xa0b\n", 2, "no-break space"),
        ("name: a\ndescription: b\nclaims:\n- text:\xa0c\n", 4, "no-break space"),
        ("name: a\ndescription: b\nclaims:\n  - text: c\n    check:\xa0d\n", 5, "no-break space"),
        ("```yaml\nname: a\n```\n", 1, "Markdown fence"),
        ("just words\n", 1, "needs the lines"),
        ("name: a\ndescription: é\n".encode("latin-1"), 2, "UTF-8"),
        ("name: a\ndescription: b\n".encode("utf-16"), 1, "UTF-8"),
    ],
)
def test_a_mistake_has_its_line_and_a_fix(book, content, line, advice):
    book.put("entries/a.yaml", content)
    assert any(said.startswith(f"entries/a.yaml:{line}: ") and advice in said for said in book.problems()), (
        book.problems()
    )


def test_harmless_escapes_in_double_quotes_pass(book):
    book.put("entries/a.yaml", r"""name: a""" + "\n" + r'''description: "$5\nor $\\theta$ \"\u00e9\""''')
    assert book.read().entries["a"].description.text == '$5\nor $\\theta$ "é"'


@pytest.mark.parametrize("null", ["null", "~"])
def test_null_is_an_absent_field_except_as_a_name(book, null):
    absent = "".join(f"{field}: {null}\n" for field in ("abstract", "synonyms", "claims", "demos", "draft"))
    book.put("entries/a.yaml", f"name: {null}\ndescription: '{null}'\n{absent}")
    entry = book.read().entries["a"]
    assert (entry.name.text, entry.description.text, entry.abstract, entry.synonyms) == (null, null, None, ())
    citation = f"identifiers: {null}\nauthors:\n- family-names: Berg\n  given-names: {null}\n"
    assert parse_credit(citation) == Credit((Author("Berg"),))


def test_comments_and_commas_that_cut_nothing_pass(book):
    book.put("demos/a.py", "pass")
    book.put(
        "entries/a.yaml",
        """
        name: a # A comment.
        synonyms: [$x$, $y$, US$, CA$, $5 bill, $10 bill, $HOME, $PATH, b (c), '$L(x, y)$']
        abstract: # None yet.
        description: C# is one.
        # A comment.
        claims:
          - text: It holds.
            # A comment.
            check: holds  # A comment.
        """,
    )
    entry = book.read().entries["a"]
    assert (entry.name.text, len(entry.synonyms), entry.description.text) == ("a", 10, "C# is one.")
    assert entry.claims[0].check == "holds"


@pytest.mark.slow
def test_what_safe_dump_writes_is_read_back():
    pieces = ["word", "Größe", "回归", "😀", "the # of", "null", "a: b", "it's", '"so"', "(a, b)", "x" * 30]
    pieces += [r"$\theta + \nabla f(x, y)$", "$$\nx = \\frac{1}{2}\n$$", "$\\alpha +\ny$", "a\tb", "a\xa0b"]
    pieces += ["\x1b[0m", "a\u2028b", "a\x85b", "$$\nu = 1 \\\\\ng = 2\n$$"]
    generator = random.Random(1)

    def text():
        chosen = generator.choices(pieces, k=generator.randint(1, 12))
        return "".join(
            piece + generator.choice([" ", " ", "  ", "\n", " \n", "\r\n", "\t"]) for piece in chosen
        )

    for _ in range(1000):
        fields = {"description": text(), "synonyms": [text(), text().strip()]}
        options = {name: generator.random() < 0.5 for name in ("allow_unicode", "default_flow_style")}
        source = yaml.safe_dump(fields, width=generator.choice([20, 80]), **options)
        assert loader.load("a.yaml", source) == yaml.safe_load(source), source


def test_oversized_and_explosive_files_are_refused(book):
    book.put("entries/big.yaml", "name: a\ndescription: " + "x" * 1_000_001)
    levels = "".join(f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    book.put("entries/bomb.yaml", f"l0: &l0 lol\n{levels}")
    book.put("entries/deep.yaml", "name: " + "[" * 100 + "]" * 100)
    big, bomb, deep = book.problems()
    assert "limit of 1 MB" in big and "aliases expand" in bomb and "nested" in deep


def test_nothing_outside_the_dictionary_is_read(book, tmp_path):
    secret = tmp_path / "secret.py"
    secret.write_text("name = 1")
    book.demo("climbing", "pass", inputs="../../secret.py")
    book.demo("linking", "pass", inputs="*.csv")
    book.entry("absolute", demos=str(secret))
    book.entry("linked")
    book.entry("pictured", "![x](figures/x.png)")
    (book.root / "entries/figures").mkdir()
    for link in ("demos/data.csv", "demos/linked.py", "entries/entry.yaml", "entries/figures/x.png"):
        (book.root / link).symlink_to(secret)
    problems = book.problems()
    assert len(problems) == 6 and all("outside" in problem for problem in problems), problems


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"inputs": "../.git/config"}, "private files"),
        ({"inputs": ".."}, "private files"),
        ({"reads": "data"}, "starts with /"),
        ({"reads": "/"}, "holds the dictionary"),
        ({"network": "sometimes"}, "true or false"),
    ],
)
def test_a_demo_cannot_ask_for_too_much(book, options, words):
    book.put(".git/config", "")
    book.demo("a", "pass", **options)
    [problem] = book.problems()
    assert words in problem


def test_two_things_cannot_share_an_address(book):
    book.entry("svm")
    book.put("entries/more/SVM.yml", "name: b\ndescription: c\n")
    book.demo("fit", "pass")
    book.entry("fit-demo")
    assert ["both want the address" in problem for problem in book.problems()] == [True, True]


def test_keys_are_letters_of_any_script(book):
    for key in ("kmeans++", "δέντρο", "回归", "वृक्ष", unicodedata.normalize("NFD", "größe-ä")):
        book.entry(key)
    book.entry("all", "[[kmeans++]] [[ΔΈΝΤΡΟ]] [[回归]] [[वृक्ष]] [[größe-ä]]")
    assert len(book.read().entries) == 6
    book.entry("two words")
    [problem] = book.problems()
    assert "two-words.yaml" in problem


def test_leftovers_of_editors_are_passed_over(book):
    book.entry("a")
    for name in ("._a.yaml", ".#a.yaml", "a.yaml~", ".ipynb_checkpoints/a.yaml"):
        book.put(f"entries/{name}", b"\0\5")
    assert list(book.read().entries) == ["a"]


def test_inputs_are_globs_and_folders_beside_the_script(book):
    for path in ("data/a.csv", "data/b.csv", "data/.DS_Store", "more/deep/c.txt", "unlisted.csv"):
        book.put(f"demos/{path}", "1")
    book.demo("fit", "pass", inputs=["data/*", "./more", "*.py"])
    assert list(book.read().demos["fit"].inputs) == ["data/a.csv", "data/b.csv", "more/deep/c.txt"]


def test_entries_share_a_demo_whose_options_stand_once(book):
    book.demo("fit", "pass", timeout=7)
    book.entry("also", demos="fit.py")
    demo = book.read().demos["fit"]
    assert (demo.entries, demo.limits.timeout) == (("fit", "also"), 7)
    book.entry("also", demos=[{"script": "fit.py", "timeout": 8}])
    assert "other options" in book.problems()[0]


@pytest.mark.parametrize("name", ["token", "operator", "numpy"])
def test_a_script_must_not_hide_a_module(book, name):
    book.demo(name, "pass")
    [problem] = book.problems()
    assert problem.startswith(f"demos/{name}.py:1") and f"{name}_demo.py" in problem


def test_a_path_is_left_out_of_each_language_in_which_it_has_only_drafts(book):
    book.entry("a")
    book.entry("b", draft=True)
    book.put("entries/figures/plan.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    book.put("entries/paths/plan.yaml", "title: SECRET\nintroduction: '![A](figures/plan.svg)'\nterms: [b]")
    book.put("entries/paths/mixed.yaml", "title: Mixed\nterms: [a, b]")
    book.put("translations/de/a.yaml", "name: A\ndescription: Worte.")
    book.put("translations/de/paths/plan.yaml", "title: SECRET")
    book.put("translations/es/a.yaml", "name: A\ndescription: Palabras.")
    book.put("translations/es/paths/plan.yaml", "title: Plan\nterms: [a]")
    book.cli("build")
    site = book.root / "site"
    files = [file for file in site.rglob("*") if file.is_file()]
    revealing = [file for file in files if file.stem == "plan" or b"SECRET" in file.read_bytes()]
    assert {file.relative_to(site).parts[0] for file in revealing} == {"es"}
    assert (site / "de/paths/mixed.html").exists()


def test_an_unmatched_input_suggests_no_file_from_outside_the_dictionary(book):
    book.put("../a.csv", "private")
    book.demo("a", "print(1)", inputs="../*.csv")
    [problem] = book.problems()
    assert "no file matches" in problem and "a.csv" not in problem
