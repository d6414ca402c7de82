"""`init`, `new`, `check` and `run`, and the command line itself."""

import json
import os
import pty
import shutil
import sys
from contextlib import nullcontext

import jsonschema
import pytest
import yaml
from support import REPOSITORY, contents, sh, succeed

from site_gen.problems import Problems
from site_gen.read.yaml.specs import EntrySpec, entry_schema, parse


def install(source, venv):
    succeed("uv", "venv", "--python", sys.executable, venv)
    succeed("uv", "pip", "install", "--python", venv, "-c", REPOSITORY / "requirements.lock", source)
    return venv / "bin/site-gen"


def install_line(dictionary):
    job = yaml.safe_load((dictionary / ".github/workflows/site.yml").read_text())["jobs"]["build"]
    return next(step["run"] for step in job["steps"] if "pip install" in step.get("run", "")).split()[-1]


@pytest.mark.slow
def test_the_wheel_makes_a_site_and_a_workflow_that_can_install_it(tmp_path):
    succeed("uv", "build", "--wheel", "--out-dir", tmp_path, REPOSITORY)
    program = install(next(tmp_path.glob("*.whl")), tmp_path / "venv")
    succeed(program, "init", tmp_path / "new")
    assert "1 check passed" in succeed(program, "build", cwd=tmp_path / "new/entries")
    assert (tmp_path / "new/site/terms/mean-demo.html").is_file()

    again = install(tmp_path / "new" / install_line(tmp_path / "new"), tmp_path / "again")
    assert "No problems" in succeed(again, "check", cwd=tmp_path / "new")


@pytest.mark.slow
def test_installed_from_a_local_repository_the_workflow_gets_a_wheel(tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(REPOSITORY / "site_gen", clone / "site_gen")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(REPOSITORY / name, clone)
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m."],
    ):
        succeed("git", *command, cwd=clone)
    succeed(install(f"git+{clone.as_uri()}", tmp_path / "venv"), "init", tmp_path / "new")
    assert (tmp_path / "new" / install_line(tmp_path / "new")).suffix == ".whl"


@pytest.mark.slow
def test_in_a_subfolder_the_workflow_goes_to_the_top_of_the_repository(tmp_path):
    succeed("git", "init", tmp_path)
    for name in ("books/ml", "other"):
        succeed("site-gen", "init", tmp_path / name)
    first, second = (tmp_path / ".github/workflows" / name for name in ("site.yml", "site-other.yml"))
    assert yaml.safe_load(first.read_text())["defaults"]["run"]["working-directory"] == "books/ml/"
    assert "other/.cache/site-gen" in second.read_text()


@pytest.mark.slow
def test_init_replaces_nothing_and_builds_when_emptied(tmp_path):
    (tmp_path / "Makefile").write_text("mine")
    assert "kept  Makefile" in succeed("site-gen", "init", tmp_path, "--site-url", "https://example.org/x")
    before = contents(tmp_path)
    assert sh("site-gen", "init", tmp_path).returncode == 1
    assert contents(tmp_path) == before and before["Makefile"] == b"mine"
    for folder in ("entries", "demos"):
        shutil.rmtree(tmp_path / folder)
    assert "0 entries" in succeed("site-gen", "build", cwd=tmp_path)


@pytest.mark.slow
def test_new_writes_entries_that_pass_and_fit_their_schema(book):
    for key in ("token", "no", "k-means++", "δέντρο"):
        book.program("new", key)
        entry = book.root / f"entries/{key}.yaml"
        schema = entry.parent / entry.read_text().split("\n")[0].partition("$schema=")[2]
        jsonschema.validate(yaml.safe_load(entry.read_text()), json.loads(schema.read_text()))
    assert "4 claims supported" in book.program("build")
    assert (book.root / "demos/token_demo.py").is_file()
    assert "has this key already" in book.program("new", "TOKEN", status=1)
    book.program("new", "../up", status=2)


def test_the_schema_is_current():
    assert (REPOSITORY / "entry.schema.json").read_text() == entry_schema()


@pytest.mark.parametrize(
    ("fields", "is_sound"),
    [
        ("demos: a.py", True),
        ("demos: [a.py, {script: b.py, style: notebook, timeout: 2.5, inputs: c.csv}]", True),
        ("demos: {script: a.py, style: , network: yes}", True),
        ("synonyms:\nclaims: {text: c, check: 1}", True),
        ("synonims: []", False),
        ("synonyms: [[a]]", False),
        ("claims: words", False),
        ("claims: [{text: c}]", False),
        ("demos: {script: a.py, style: cells}", False),
        ("demos: [{script: a.py, timeout: 0}]", False),
        ("draft: maybe", False),
    ],
)
def test_an_editor_and_the_build_judge_an_entry_alike(fields, is_sound):
    source = f"name: a\ndescription: b\n{fields}\n"
    assert (
        jsonschema.Draft202012Validator(json.loads(entry_schema())).is_valid(yaml.safe_load(source))
        == is_sound
    )
    with nullcontext() if is_sound else pytest.raises(Problems):
        parse(EntrySpec, "a", source)


@pytest.mark.slow
def test_run_prints_blocks_checks_and_where_files_are(book):
    book.demo("a", "# %% Save\nopen('n.csv', 'w').write('1')\nprint('[ok] saved')")
    book.entry("unrelated", "[[dangling]]")
    said = book.program("run", "demos/a.py")
    assert "── Save\n   [ok] saved\n" in said and "1 of 1 check passed" in said
    assert (book.root / said.partition("→ ")[2].split("\n")[0]).read_text() == "1"


@pytest.mark.slow
def test_wrong_usage(book, tmp_path):
    book.demo("alpha", "pass")
    assert "did you mean 'alpha'" in book.program("run", "alhpa", status=2)
    book.program("bulid", status=2)
    assert "site-gen init" in book.program("build", status=1, cwd=tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("site_name: a\n", "add '- site-gen'"),
        ("site_name: a\nplugins: [site-gen]", "theme: material"),
        ("site_name: a\ntheme: material\nplugins:\n- site-gen:\n    timout: 3", "5: Config value"),
        ("site_name: a\ntheme: material\nplugins:\n- site-gen:\n    timeout: 3s", "without a unit"),
        ("site_name: a\n\ttheme: material", "mkdocs.yml:2: "),
        ("site_name: a\ntheme: material\nplugins: [site-gen]\nsite_dir: entries", "overlaps entries/"),
    ],
)
def test_a_mistake_in_mkdocs_yml_is_a_problem(book, config, words):
    book.entry("a")
    book.put("mkdocs.yml", config)
    assert words in book.program("build", status=1) and (book.root / "entries/a.yaml").is_file()


@pytest.mark.slow
def test_check_finds_what_does_not_fit_the_site(book, tmp_path):
    book.configure(options={"featured": "nowhere"})
    book.entry(
        "a", "[Fine](../guide.html), [fine](a.html#top), [fine](https://example.org), [dead](guide.md)"
    )
    book.put("docs/guide.md", "# Guide")
    book.put("docs/terms/a.md", "# Mine")
    said = book.program("check", status=1)
    assert [line.split(": ")[0] for line in said.splitlines()] == [
        "docs/terms/a.md:1",
        "entries/a.yaml:3",
        "mkdocs.yml:3",
        "3 problems",
    ]
    assert "did you mean '../guide.html'" in said

    (tmp_path / "secret.txt").touch()
    (book.root / "docs/link.txt").symlink_to(tmp_path / "secret.txt")
    assert "leads outside" in book.program("check", status=1)


@pytest.mark.slow
def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(book):
    book.demo("a", "pass")
    book.put("demos/forgotten.py", "pass")
    ours, theirs = pty.openpty()
    process = book.start("run", stderr=theirs, env=os.environ | {"TERM": "xterm"})
    assert process.wait() == 0 and "━" in os.read(ours, 10_000).decode(errors="replace")
    book.demo("a", "print()")
    said = book.program("build")
    assert said.startswith("[1/1] ran a") and "\x1b" not in said and "demos/forgotten.py" in said
