"""Nothing stale is published, and nothing runs again without need."""

import os
import random
import re
import shutil
import sys
import sysconfig
import zipfile
from http.server import SimpleHTTPRequestHandler

import pytest
from publish.edits import EDITS, THEME_EDITS, write_linked
from support import PROGRAMS, contents, demos_that_wrote, serving, sh, succeed, wait_until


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


def test_other_line_ends_run_nothing_again(book):
    book.demo("a", b"# %% One\nprint(1)\n")
    assert ran(book) == {"a"}
    book.demo("a", b"\xef\xbb\xbf# %% One\r\nprint(1)\r\n")
    assert ran(book) == set()


@pytest.mark.slow
def test_a_stored_script_gives_the_same_site_until_its_style_changes(book):
    book.demo("a", "# %% [markdown]\n# Words.\n# %%\nn = 2  # @param [2, 3]\n40 + n")
    book.cli("build")
    first = contents(book.site)
    shutil.rmtree(book.site)
    book.cli("build")
    assert contents(book.site) == first and "42" not in book.printed("a")
    book.entry("a", demos=[{"script": "a.py", "style": "notebook"}])
    book.cli("build")
    assert "42" in book.printed("a")


def test_what_a_demo_reads_or_takes_from_above_its_folder_counts(book, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    source = f"import os\nos.system('cat ../assets/*.txt {outside}/*')"
    book.demo("a", source, inputs="../assets/*.txt", reads=str(outside))
    book.put("assets/1.txt", "a")
    (outside / "word").write_text("old")
    book.cli("build")
    assert "Nothing has changed" in book.cli("build")
    for file, content, printed in [
        (outside / "word", "new", "anew"),
        (book.root / "assets/2.txt", "b", "abnew"),
    ]:
        file.write_text(content)
        book.cli("build")
        assert book.printed("a") == printed
    assert str(outside) in book.page("terms/a-demo.html").select_one(".demo-reads").get_text()
    assert not list(book.site.rglob("word"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "content", "shown"),
    [
        ("../outside/word.txt", "new", "new"),
        ("../outside/more.txt", "", "more.txt"),
        (
            "entries/a.yaml",
            "name: renamed\ndescription: x\ndemos: [{script: a.py, reads: OUTSIDE}]",
            "renamed",
        ),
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
        open("has-read", "w").close()
        while not os.path.exists({str(tmp_path / "saved")!r}):
            time.sleep(0.02)
        """,
        reads=str(outside),
    )
    build = book.start("build")
    wait_until(lambda: demos_that_wrote("has-read", build))
    book.put(path, content.replace("OUTSIDE", str(outside)))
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


@pytest.mark.slow
def test_installing_a_package_runs_every_demo_again(book, tmp_path):
    succeed("uv", "venv", "--python", sys.executable, tmp_path / "venv")
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    # A plain path in this file would count as a package that is installed in place, and be slow to watch.
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    build = (tmp_path / "venv/bin/python", "-m", "site_gen", "build")
    book.demo("a", "print(1)")
    assert "1 ran" in succeed(*build, cwd=book.root) and "0 ran" in succeed(*build, cwd=book.root)
    succeed("uv", "pip", "install", "--python", tmp_path / "venv", "six")
    assert "1 ran" in succeed(*build, cwd=book.root)

    # A package that is installed in place changes without an installation.
    module = book.put("../project/ours/__init__.py", "WORD = 'old'")
    book.put("../project/pyproject.toml", "")
    (packages / "project.pth").write_text(str(module.parent.parent.resolve()))
    book.demo("a", "import ours\nprint(ours.WORD)")
    for word in ("old", "newer"):
        module.write_text(f"WORD = {word!r}")
        succeed(*build, cwd=book.root)
        assert book.printed("a") == f"{word}\n"


def test_a_failure_ends_the_stored_success(book, tmp_path):
    book.demo("a", f"import os\nassert not os.path.exists({str(tmp_path / 'broken')!r})")
    book.cli("build")
    (tmp_path / "broken").touch()
    book.cli("run", "--force", status=1)
    book.cli("build", status=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"41", b"14")]
)
def test_a_damaged_cache_or_site_does_no_harm(book, damage):
    book.demo("a", "print(40 + 1)")
    book.cli("build")
    good = contents(book.site)
    for folder in (book.site, book.root / ".cache"):
        for path, content in contents(folder).items():
            if path != "assets/site-gen/files.json":  # Without its list, a site's folder is refused.
                (folder / path).write_bytes(damage(content))
        book.cli("build")
        assert contents(book.site) == good


@pytest.mark.slow
def test_two_builds_at_once(book):
    book.demo("a", "import time\ntime.sleep(1)\nprint('done')")
    builds = [book.start("build") for _ in range(2)]
    said = "".join(build.communicate()[0] for build in builds)
    assert [build.returncode for build in builds] == [0, 0]
    assert said.count("1 ran") == 1 and book.printed("a") == "done\n"


@pytest.mark.slow
def test_an_unchanged_build_does_not_load_mkdocs(book):
    book.demo("a", "print(1)")
    imports = {"env": {"PYTHONPROFILEIMPORTTIME": "1"}}
    assert " mkdocs\n" in book.program("build", **imports)
    assert not re.search(r" (mkdocs|yaml|markdown_it|jinja2)\n", book.program("build", **imports))


def clean_builds_after_edits(book, tmp_path, seed, edits):
    rng = random.Random(seed)
    for step in range(5):
        for edit in rng.sample(list(edits.values()), rng.randint(1, 3)):
            edit(book, rng, rng.randrange(1000))
        clean = shutil.copytree(
            book.root, tmp_path / str(step), ignore=shutil.ignore_patterns("site", ".cache")
        )
        book.cli("build", cwd=clean)
        yield contents(clean / "site")


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "edits"), [(0, EDITS), (1, EDITS), (2, EDITS), (3, EDITS | THEME_EDITS)])
def test_after_random_edits_a_rebuild_equals_a_clean_build(book, tmp_path, seed, edits):
    write_linked(book)
    book.cli("build")
    for expected in clean_builds_after_edits(book, tmp_path, seed, edits):
        book.cli("build")
        assert contents(book.site) == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", [5, 6])
def test_after_random_edits_the_preview_equals_a_clean_build(book, tmp_path, seed):
    write_linked(book)
    # A preview does not watch git, and names no commit.
    edits = {name: edit for name, edit in (EDITS | THEME_EDITS).items() if name != "commit"}
    with book.previewed() as preview:
        book.url = preview.url
        book.configure(site_url=preview.url)
        ever = set()
        for expected in clean_builds_after_edits(book, tmp_path, seed, edits):
            ever.update(expected)
            wait_until(lambda site=expected: all(preview.get(path) == site.get(path) for path in ever))


@pytest.mark.slow
@pytest.mark.parametrize("program", ["site-gen", "mkdocs"])
def test_a_slow_demo_does_not_hold_up_the_report_of_a_broken_link(book, program):
    book.demo("a", "__import__('time').sleep(10**6)", timeout=10**6)
    book.entry("b", "See [[nothing]].")
    done = sh(program, "build", cwd=book.root)
    assert done.returncode == 1 and "entries/b.yaml" in done.stdout and "site_gen/" not in done.stdout
    book.demo("a", "print('mended')")
    book.entry("b")
    assert "1 ran" in book.cli("build")


@pytest.mark.slow
def test_a_demo_that_starts_a_program_runs_again_when_one_changes(book, tmp_path):
    starts = {
        "listed": "subprocess.run(['outer'])",
        "shell": "os.system('outer')",
        "replaced": "os.execvp('outer', ['outer'])",
        "found": "print(open(shutil.which('inner')).read().split()[-1])",
        "from_c": "ctypes.CDLL(None).system(b'outer')",
    }
    for name, code in starts.items():
        book.demo(name, f"import ctypes, os, shutil, subprocess\n{code}")
    book.demo("plain", "print(1)")
    book.put("../bin/outer", "#!/bin/sh\ninner").chmod(0o755)
    path = {"PATH": f"{PROGRAMS}:{tmp_path}/first:{tmp_path}/bin:{os.environ['PATH']}"}
    for folder, word, count in [("bin", "old", 6), ("bin", "new", 5), ("first", "earlier", 5)]:
        book.put(f"../{folder}/inner", f"#!/bin/sh\necho {word}").chmod(0o755)
        assert f"{count} ran" in book.program("build", env=path)
        assert {book.printed(name) for name in starts} == {f"{word}\n"}
    assert "Nothing has changed" in book.program("build", env=path)


@pytest.mark.slow
def test_deleting_the_environments_gets_newer_versions(book, tmp_path, monkeypatch):
    def end_cacheable_headers(handler, end=SimpleHTTPRequestHandler.end_headers):
        handler.send_header("Cache-Control", "max-age=600")
        end(handler)

    def release(version):
        with zipfile.ZipFile(book.put(f"../index/ours/ours-{version}-py3-none-any.whl", b""), "w") as wheel:
            about = f"ours-{version}.dist-info"
            wheel.writestr("ours.py", f"print({version})")
            wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: ours\nVersion: {version}\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", f"ours.py,,\n{about}/METADATA,,\n")

    monkeypatch.setattr(SimpleHTTPRequestHandler, "end_headers", end_cacheable_headers)
    release(1)
    with serving(tmp_path / "index") as url:
        header = f"# /// script\n# dependencies = ['ours']\n# [[tool.uv.index]]\n# url = '{url}'\n# ///"
        book.demo("a", f"{header}\nimport ours")
        book.cli("build")
        release(2)
        assert "Nothing has changed" in book.cli("build") and book.printed("a") == "1\n"
        shutil.rmtree(book.root / ".cache/site-gen/environments")
        book.cli("build")
        assert book.printed("a") == "2\n"


def test_the_cache_drops_what_it_holds_of_a_deleted_demo(book):
    book.demo("gone", "print(1)")
    book.demo("draft", "print(2)")
    book.cli("build")
    book.entry("draft", draft=True)
    for path in ("demos/gone.py", "entries/gone.yaml"):
        (book.root / path).unlink()
    book.cli("build")
    cached = " ".join(contents(book.root / ".cache"))
    assert "runs/draft/" in cached and "gone" not in cached
