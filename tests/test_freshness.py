"""Nothing stale is published, and nothing runs again without need."""

import os
import random
import shutil
import sys

import pytest
from support import contents, succeed, wait_until


def ran(book):
    runs = book.runs()
    assert not runs.problems
    return runs.results.keys() - runs.reused


def test_a_demo_runs_again_for_its_script_and_inputs_alone(book):
    book.demo("a", "print(open('n.txt').read())", inputs="*.txt")
    book.demo("b", "print(1)")
    book.put("demos/n.txt", "1")
    assert ran(book) == {"a", "b"}
    book.entry("b", "Other words.", demos=[{"script": "b.py", "title": "Another title"}])
    assert ran(book) == set()
    book.put("demos/n.txt", "2")
    assert ran(book) == {"a"}
    book.put("demos/more.txt", "")
    book.put("demos/b.py", "print(2)")
    assert ran(book) == {"a", "b"}


@pytest.mark.parametrize(
    "reading",
    [
        "print(open(FOLDER + '/word.py').read())",
        "sys.path.append(FOLDER); import word; print(word.WORD)",
        "from multiprocessing import get_context\nfrom pathlib import Path\nif __name__ == '__main__':\n"
        "    print(get_context('spawn').Pool(1).apply(Path(FOLDER, 'word.py').read_text))",
        "print([os.path.getsize(entry) for entry in os.scandir(FOLDER) if open(entry)])",
    ],
)
def test_any_other_file_that_it_opened_counts(book, tmp_path, reading):
    (outside := tmp_path / "outside").mkdir()
    (outside / "word.py").write_text("WORD = 'old'")
    book.demo("a", f"import os, sys\nFOLDER = {str(outside)!r}\n{reading}")
    book.cli("build")
    first = book.printed("a")
    assert "0 ran" in book.cli("build")
    (outside / "word.py").write_text("WORD = 'newer'")
    book.cli("build")
    assert book.printed("a") != first


def test_a_file_that_it_looked_for_in_vain_counts(book, tmp_path):
    book.demo("a", f"try:\n    open({str(tmp_path / 'later')!r})\nexcept OSError:\n    pass")
    assert (ran(book), ran(book)) == ({"a"}, set())
    (tmp_path / "later").touch()
    assert ran(book) == {"a"}


@pytest.mark.parametrize(
    ("path", "content", "shown"),
    [
        ("../outside/word.txt", "new", "new"),
        ("../outside/more.txt", "", "more.txt"),
        ("entries/a.yaml", "name: renamed\ndescription: x", "renamed"),
        ("mkdocs.yml", "site_name: Retitled\ntheme: material\nplugins: [site-gen]", "Retitled"),
    ],
)
def test_a_file_saved_during_a_build_is_in_the_next(book, tmp_path, path, content, shown):
    outside = book.put("../outside/word.txt", "old").parent.resolve()
    book.demo(
        "a",
        f"""
        import os, time
        print(os.listdir({str(outside)!r}), open({str(outside / "word.txt")!r}).read())
        os.makedirs({str(tmp_path / "has-read")!r}, exist_ok=True)
        while not os.path.exists({str(tmp_path / "saved")!r}):
            time.sleep(0.02)
        """,
    )
    build = book.start("build")
    wait_until((tmp_path / "has-read").exists)
    book.put(path, content)
    (tmp_path / "saved").touch()
    assert build.wait() == 0
    book.cli("build")
    assert shown in book.page("terms/a-demo.html").get_text()


def test_an_edit_that_keeps_size_and_time_is_seen(book):
    book.demo("a", "print(1)")
    book.cli("build")
    before = (book.root / "demos/a.py").stat()
    os.utime(book.put("demos/a.py", "print(2)"), ns=(before.st_atime_ns, before.st_mtime_ns))
    book.cli("build")
    assert book.printed("a") == "2\n"


def test_installing_a_package_runs_every_demo_again(book, tmp_path):
    succeed("uv", "venv", "--python", sys.executable, tmp_path / "venv")
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "ours.pth").write_text("\n".join(path for path in sys.path if os.path.isabs(path)))
    build = (tmp_path / "venv/bin/python", "-m", "site_gen", "build")
    book.demo("a", "print(1)")
    assert "1 ran" in succeed(*build, cwd=book.root) and "0 ran" in succeed(*build, cwd=book.root)
    succeed("uv", "pip", "install", "--python", tmp_path / "venv", "six")
    assert "1 ran" in succeed(*build, cwd=book.root)


def test_a_failure_ends_the_stored_success(book, tmp_path):
    book.demo("a", f"import os\nassert not os.path.exists({str(tmp_path / 'broken')!r})")
    book.cli("build")
    (tmp_path / "broken").touch()
    book.cli("run", "--force", status=1)
    book.cli("build", status=1)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"41", b"14")]
)
def test_a_damaged_cache_or_site_does_no_harm(book, damage):
    book.demo("a", "print(40 + 1)")
    book.cli("build")
    good = contents(book.site)
    for folder in (book.site, book.root / ".cache"):
        for path, content in contents(folder).items():
            (folder / path).write_bytes(damage(content))
        book.cli("build")
        assert contents(book.site) == good


def test_two_builds_at_once(book):
    book.demo("a", "import time\ntime.sleep(1)\nprint('done')")
    builds = [book.start("build") for _ in range(2)]
    said = "".join(build.communicate()[0] for build in builds)
    assert [build.returncode for build in builds] == [0, 0]
    assert said.count("1 ran") == 1 and book.printed("a") == "done\n"


def test_an_unchanged_build_does_not_load_mkdocs(book):
    book.demo("a", "print(1)")
    imports = {"env": {"PYTHONPROFILEIMPORTTIME": "1"}}
    assert " mkdocs\n" in book.cli("build", **imports)
    assert " mkdocs\n" not in book.cli("build", **imports)


def random_edit(book, rng):
    n, key = rng.randrange(1000), rng.choice("abc")
    source = (
        f"share = {n}\nprint('[ok] fine', open('n.txt').read())\nopen('out{n % 2}.csv', 'w').write('{n}')"
    )
    edits = [
        lambda: book.entry(key, f"[[hub]] has {{{{ fit.share }}}}, $\\w_{{{n}}}$ [@W].", topic=f"T{n % 2}"),
        lambda: (book.root / f"entries/{key}.yaml").unlink(missing_ok=True),
        lambda: book.entry("hub", name=f"hub {n}", abstract=f"Number {n}."),
        lambda: book.put("demos/fit.py", source),
        lambda: book.put("demos/n.txt", str(n)),
        lambda: book.put("entries/macros.tex", f"\\newcommand{{\\w}}{{{n}}}"),
        lambda: book.put("entries/references.bib", f"@book{{W, title={{Work {n}}}}}"),
        lambda: book.put("entries/paths/p.yaml", f"title: Path {n}\nterms: [hub, fit]"),
        lambda: book.put(f"docs/{rng.choice(['index', 'about'])}.md", f"# Page {n}\n[hub](terms/hub.md)"),
        lambda: book.put("templates/partials/site-footer.html", f"<footer>{n}</footer>"),
        lambda: book.put("templates/parts/fetch.py.jinja", f"# {n}"),
        lambda: book.configure(site_name=f"Site {n}"),
    ]
    rng.choice(edits)()


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_a_rebuild_equals_a_clean_build(book, tmp_path, seed):
    book.demo("fit", "share = 1", inputs="n.txt")
    book.put("demos/n.txt", "0")
    book.put("entries/macros.tex", "\\newcommand{\\w}{w}")
    book.put("entries/references.bib", "@book{W, title={Work}}")
    book.entry("hub")
    book.entry("a", "[[hub]] has {{ fit.share }}, $\\w$ [@W].")
    book.cli("build")
    rng = random.Random(seed)
    for step in range(6):
        for _ in range(rng.randint(1, 3)):
            random_edit(book, rng)
        book.cli("build")
        clean = shutil.copytree(
            book.root, tmp_path / str(step), ignore=shutil.ignore_patterns("site", ".cache")
        )
        book.cli("build", cwd=clean)
        assert contents(book.site) == contents(clean / "site")
