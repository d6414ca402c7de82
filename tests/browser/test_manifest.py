"""What a build hands to the browser, and how the reader's code goes into the script."""

import ast
import base64
import io
import json
import pickle
import re
import sys
import zipfile

import pytest
from support import REPOSITORY

from site_gen import addresses
from site_gen.browser.edits import EditedScript
from site_gen.publish.mkdocs.config import settings_in
from site_gen.render.demo.manifest_file import _packages
from site_gen.render.site import Site
from site_gen.run.runner import Runs

PRIVATE = """
    # %% tags=["remove-cell"]
    # A private remark.
    password = "need" + "ed"
    print("[ok] un" + "seen")
    # %% Shown
    RATE = 1  # @param [1, 2]
    kept = RATE + 41
    print(kept)
"""


def manifest_of(book, name="a"):
    return pickle.loads(
        base64.b64decode(json.loads(book.render().files[addresses.manifest(name)]())["pickled"])
    )


def test_the_shipped_code_imports_only_itself_and_what_pyodide_has(book):
    book.demo("a", "print(1)")
    archive = zipfile.ZipFile(io.BytesIO(book.render().files[addresses.BROWSER_PYTHON]()))
    shipped = {
        name.removesuffix(".py").replace("/", ".") for name in archive.namelist() if name.endswith(".py")
    }
    for module in shipped:
        for node in ast.parse(archive.read(module.replace(".", "/") + ".py")).body:
            if isinstance(node, ast.ImportFrom) and not node.level and node.module.startswith("site_gen"):
                assert {node.module, f"{node.module}.{node.names[0].name}"} & shipped, module
            elif isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                package = getattr(node, "module", node.names[0].name).partition(".")[0]
                assert package in {
                    *sys.stdlib_module_names,
                    "jinja2",
                    "markupsafe",
                    "IPython",
                    "traitlets",
                    "packaging",
                }


def test_the_cleaner_keeps_every_class_of_the_templates_for_a_run():
    cleaner = (REPOSITORY / "site_gen/render/assets/browser/cleaner.js").read_text()
    for name in ("run.html", "parts/run.html", "parts/outputs.html"):
        template = (REPOSITORY / "site_gen/render/templates" / name).read_text()
        classes = " ".join(re.findall(r'class="([a-z -]+)', template)).split()
        assert set(classes) - set(re.findall(r"[\w-]+", cleaner)) <= {"demo-frame"}


def test_a_manifest_holds_nothing_that_the_site_hides(book):
    book.demo("a", PRIVATE)
    book.entry("a", "{{ a.kept }}")
    manifest = manifest_of(book)
    assert list(manifest.default_result.values) == ["kept"]
    assert not re.search(b"remark|needed|unseen", pickle.dumps(manifest))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("print(1)", {"network": True}),
        ("print(1)", {"reads": "/usr/share"}),
        ("__import__('os').system('true')", {}),
    ],
)
def test_a_demo_that_needs_more_than_a_browser_has_no_button(book, source, options):
    book.demo("a", source, **options)
    site = book.render()
    assert (
        "demo-edit" not in site.pages["terms/a-demo.html"]().html
        and addresses.manifest("a") not in site.files
    )


def test_pypi_is_never_asked_for_a_package_from_elsewhere(book):
    def packages(tools):
        header = f"# /// script\n# dependencies = ['ours', 'six>=1']\n{tools}# ///\n"
        book.demo("a", header + "print(1)")
        dictionary = book.read()
        site = Site(dictionary, settings_in(book.root), Runs())
        return _packages(site.original.showcases["a"])

    assert packages("").from_pypi == {"ours": "ours", "six": "six>=1"}
    from_git = packages("# [tool.uv.sources]\n# ours = {git = 'https://example.org/ours'}\n")
    assert from_git.unavailable == ["ours"] and list(from_git.from_pypi) == ["six"]
    with_index = packages("# [[tool.uv.index]]\n# url = 'https://example.org/simple'\n")
    assert not with_index.from_pypi and with_index.from_pyodide == ["ours", "six"]


def test_a_value_keeps_the_line_numbers_and_an_edit_moves_later_blocks(book):
    book.demo("a", '"""Words."""\nN = 1  # @param [1, 2]\n# %% A\nx = N\n# %% B\nprint(x)')
    manifest = manifest_of(book)
    valued = EditedScript.of(manifest, {}, {2: "N = 5"}).job({})
    assert valued.block_lines == manifest.job.block_lines and b'"""\nN = 5\n' in valued.script
    edited = EditedScript.of(manifest, {1: "x = 1\nx = 2\nx = 3\nx = 4"}, {}).job({})
    assert edited.block_lines == (1, 3, 7) and edited.script.split(b"\n")[7] == b"print(x)"


def test_code_that_a_gallery_hides_is_a_marker_in_the_editor(book):
    hidden = "# sphinx_gallery_start_ignore\ny = 2\n# sphinx_gallery_end_ignore"
    book.demo("a", f'"""\nTitle\n=====\n"""\n# %%\n# Words.\n\nx = 1\n{hidden}\nprint(x + y)')
    block = json.loads(book.render().files[addresses.manifest("a")]())["blocks"][-1]
    assert block["code"] == "x = 1\n# … hidden code 1 …\nprint(x + y)"
    assert block["hidden"] == {"# … hidden code 1 …": "y = 2"}
