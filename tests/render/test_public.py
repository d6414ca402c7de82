"""Only what was released reaches the site, and only as its real self."""

import base64
import os

import pytest
from support import contents, notebook

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{1:064}\nsize 9\n"
WRITES = """
import os, matplotlib.pyplot as plt
os.mkdir("raw")
for name in ("raw/rows.csv", "count.csv", "scan.png"):
    open(name, "w").write(name.upper())
plt.plot([1, 2])
plt.savefig("fit.png")
plt.savefig("fit.pdf")
plt.close()
"""


def offered(book):
    return {path.partition("-files/")[2] for path in contents(book.site) if "-files/" in path}


def test_a_draft_gives_a_published_demo_no_options(book):
    book.demo("fit", "print(1)")
    book.put("demos/new.csv", "EMBARGOED")
    book.entry("next", draft=True, demos=[{"script": "fit.py", "title": "EMBARGOED", "inputs": "new.csv"}])
    book.cli("build")
    assert not any(b"EMBARGOED" in content for content in contents(book.site).values())


@pytest.mark.slow
def test_a_demo_that_reads_private_data_offers_only_its_figures(book, tmp_path):
    book.demo("a", "N = 1  # @param [1, 2] {type:'raw'}" + WRITES, reads=str(tmp_path / "private"))
    assert "count.csv\n        raw/rows.csv\n        scan.png" in book.cli("build")
    assert offered(book) == {"fit.png", "fit.pdf"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("outputs", "files"),
    [("*.csv", {"count.csv"}), ("**/*.csv", {"count.csv", "raw/rows.csv"}), ("./raw/", {"raw/rows.csv"})],
)
def test_outputs_choose_the_files_and_leave_the_figures_on_the_page(book, outputs, files):
    book.demo("a", WRITES, outputs=outputs)
    book.cli("verify" if outputs == "*.csv" else "build")
    assert offered(book) == files and len(book.page("terms/a-demo.html").select(".demo-figure")) == 1


def test_an_output_that_is_never_written_is_a_problem(book):
    book.demo("a", WRITES, outputs="cuont.csv")
    assert "did you mean 'count.csv'" in book.cli("build", status=1)


def test_a_translation_whose_original_is_gone_is_not_published(book):
    book.entry("old", draft=True)
    translation = book.put("translations/es/old.yaml", "name: viejo\ndescription: Palabras.\n")
    book.put("translations/es/own.yaml", "name: propio\ndescription: Palabras.\n")
    book.commit()
    book.git("mv", "entries/old.yaml", "entries/new.yaml")
    for _ in ("before the commit", "after it"):
        [problem] = book.problems()
        assert problem.startswith("translations/es/old.yaml:1: its original, entries/old.yaml, is gone")
        book.commit()
    book.put(translation, translation.read_text() + "draft: false")
    assert book.read().translations["es"].entries.keys() == {"old", "own"}


def test_a_translation_that_was_rebased_onto_a_correction_is_out_of_date(book):
    def commit(day):
        book.git("add", "-A")
        book.git("commit", "-m", "Edit", "--date", f"2026-01-0{day}T12:00:00Z")

    book.entry("a", "Wrong.")
    book.entry("b", "Wrong.")
    book.git("init", "-b", "main")
    commit(1)
    book.git("switch", "-c", "spanish")
    book.entry("b", "Mended by the translator.")
    for key in "ab":
        book.put(f"translations/es/{key}.yaml", "description: Palabras.")
    commit(2)
    book.git("switch", "main")
    book.entry("a", "Right.")
    commit(3)
    book.git("rebase", "main", "spanish")
    assert "out of date (1): a\n" in book.cli("translations")


@pytest.mark.parametrize("path", ["entries/figures/a.png", "demos/rows.csv", "docs/logo.png"])
def test_a_git_lfs_pointer_is_not_taken_for_its_file(book, path):
    book.demo("a", "print(1)", inputs="rows.csv")
    book.entry("b", "![A](figures/a.png)")
    for each in ("entries/figures/a.png", "demos/rows.csv", "docs/logo.png"):
        book.put(each, POINTER if each == path else "real")
    said = book.cli("build", status=1)
    assert path in said and "git lfs pull" in said


@pytest.mark.slow
def test_a_repository_that_git_refuses_is_an_error(book):
    book.entry("a")
    book.commit()
    said = book.program(
        "build", status=1, env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "HOME": str(book.root)}
    )
    assert "safe.directory" in said


def test_names_that_no_path_can_have_are_problems(book):
    book.put("entries/a.yaml", 'name: a\ndescription: A.\ndemos:\n- script: a.py\n  reads: "/a\\u0000b"')
    assert "entries/a.yaml:5" in book.cli("build", status=1)
    book.entry("a")
    book.put(os.fsdecode(b"docs/caf\xe9.md"), "# Menu")
    assert "name is not UTF-8" in book.cli("build", status=1)


def published(site):
    """All that a site in memory offers, as one text in lower case."""
    files = [make() for address, make in site.files.items() if not address.startswith("assets/")]
    texts = [content if isinstance(content, str) else content.decode("latin-1") for content in files]
    return "\n".join([*site.files, *texts, *(make().html for make in site.pages.values())]).lower()


def removed(source, *tags, **fields):
    return {"source": source, "metadata": {"tags": ["remove-cell", *tags]}, **fields}


def test_what_a_tag_removes_is_published_nowhere(book):
    picture = {"a.png": {"image/png": base64.b64encode(b"secret picture").decode()}}
    cells = [
        removed("secret note ![](attachment:a.png)", cell_type="markdown", attachments=picture),
        removed("secret_code = 1", "skip-execution"),
        removed("word = 'sec' + 'ret'\nprint('[ok]', word)\nopen('a.txt', 'w').write(word)"),
        "print('[ok] shown')\nexit()",
        removed("secret_after_the_exit = 1"),
    ]
    book.put("demos/a.ipynb", notebook(*cells))
    book.entry("a")
    everything = published(book.render())
    assert "shown" in everything and "secret" not in everything


def test_a_removed_check_is_shown_only_where_a_claim_cites_it(book):
    book.put("demos/a.ipynb", notebook(removed("print('[ok] the', 'sec' + 'ret holds')")))
    book.entry("a", '[It holds]{check="holds"}.')
    book.entry("b", demos=["a.ipynb"])
    site = book.render()
    assert "the secret holds" in site.pages["terms/a.html"]().html
    assert 'id="check-hidden"' in site.pages["terms/a-demo.html"]().html
    others = [site.pages[f"terms/{name}.html"]().html for name in ("b", "a-demo")]
    assert "secret" not in "".join([*others, site.files["terms/a-embed.html"]()])


@pytest.mark.slow
@pytest.mark.parametrize("failing", ["float(word)", "raise SystemExit(word)"])
def test_an_error_at_another_value_quotes_no_private_data(book, tmp_path, failing):
    (tmp_path / "private").write_text("secret")
    opening = f"N = 1  # @param [1, 2]\nword = open('{tmp_path}/private').read()"
    expected = {"source": "float(word * (N - 1))", "metadata": {"tags": ["raises-exception"]}}
    book.put("demos/a.ipynb", notebook(opening, expected, f"if N == 2: {failing}"))
    book.entry("a", demos=[{"script": "a.ipynb", "reads": f"{tmp_path}/private"}])
    everything = published(book.render())
    assert "valueerror" in everything and "secret" not in everything


def test_an_error_in_a_removed_cell_has_only_its_type(book):
    book.put("demos/a.ipynb", notebook("N = 1  # @param [1, 2]", removed("if N == 2: float('sec' + 'ret')")))
    book.entry("a")
    everything = published(book.render())
    assert "valueerror" in everything and "secret" not in everything


@pytest.mark.slow
def test_diff_shows_no_removed_output(book):
    book.entry("a")
    book.put("demos/a.ipynb", notebook(removed("print('sec' + 'ret', 1)")))
    book.commit()
    for code in ("print('[ok] sec' + 'ret', 2)", "float('sec' + 'ret')"):
        book.put("demos/a.ipynb", notebook(removed(code)))
        report = book.cli("diff")
        assert "its code changed" in report and "secret" not in report
