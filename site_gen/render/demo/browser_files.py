"""The files with which a browser runs demos: our own Python code, a language's words, and the manifests."""

import base64
import json
from functools import partial
from pathlib import Path

from site_gen import addresses
from site_gen.render.context import Context
from site_gen.render.demo.manifest_file import manifest_file
from site_gen.render.downloads.archives import zipped
from site_gen.render.keys import Keys
from site_gen.render.recipe import Files, Recipe
from site_gen.render.results import allowed_html

PACKAGE_FOLDER = Path(__file__).parent.parent.parent
# `site_gen/browser/` needs these files of ours. A test checks that none is missing.
BROWSER_SOURCE_PATTERNS = """
    browser/*.py addresses.py cache.py items.py limits.py problems.py
    read/demos/block.py read/demos/encoding.py read/demos/formats/cells.py
    run/asserts.py run/checks.py run/job.py run/result.py run/variation.py run/output/*.py
    run/process/scratch.py run/worker/audit_hook.py run/worker/blocks.py run/worker/execution.py
    run/worker/imports.py run/worker/landlock.py run/worker/protocol.py run/worker/recording/*.py
    render/results/*.py render/prose/cited_words.py render/prose/quoting.py render/safe_svg.py
    render/templates/run.html render/templates/parts/run.html render/templates/parts/outputs.html
    render/templates/parts/common.html
""".split()  # noqa: SIM905


def browser_files(context: Context) -> Files:
    """Yield what a browser needs to run the demos that it can run, if there are any."""
    if not context.settings.pyodide:
        return
    runnable_demos = [
        name for name in context.dictionary.demos if context.showcases[name].could_run_in_browser
    ]
    if not runnable_demos:
        return

    for name in runnable_demos:
        recipe = Recipe(make=partial(manifest_file, name), key=partial(Keys.of_demo, name=name))
        yield addresses.manifest(name), recipe

    # The next two files depend only on what all files share, such as the settings and our own code.
    yield addresses.BROWSER_SETTINGS, Recipe(_settings_json, key=Keys.of_shared_only)
    if not context.is_translation:  # All languages share one archive.
        yield addresses.BROWSER_PYTHON, Recipe(_python_archive, key=Keys.of_shared_only)


def _python_archive(_: Context) -> bytes:
    """Return a zip file of those modules and templates of site-gen that run in the browser."""
    files: list[Path] = []
    for pattern in BROWSER_SOURCE_PATTERNS:
        files += PACKAGE_FOLDER.glob(pattern)
    contents_by_path = {}
    for file in sorted(files):
        path_in_archive = str(file.relative_to(PACKAGE_FOLDER.parent))
        contents_by_path[path_in_archive] = file.read_bytes()
    return zipped(contents_by_path)


def _settings_json(context: Context) -> str:
    """Return the JSON with a language's words, and with the lists by which a page cleans displayed HTML."""
    language = {
        "tag": context.language.tag,
        "original_lang": str(context.text.original_lang),
        "catalogs": [base64.b64encode(catalog).decode() for catalog in context.language.compiled_catalogs],
    }
    allowed_markup = {
        "tags": allowed_html.TAGS,
        "attributes": allowed_html.ATTRIBUTES,
        "classes": allowed_html.CLASSES,
        "styles": allowed_html.STYLES,
        "pictureStyles": allowed_html.PICTURE_STYLES,
        "schemes": allowed_html.URL_SCHEMES,
        "unsafeStyle": allowed_html.UNSAFE_STYLE.pattern,
        "inlineMedia": allowed_html.INLINE_MEDIA.pattern,
    }
    # JSON has no sets, so `default` writes each as a sorted list.
    return json.dumps({"language": language, "allowed": allowed_markup}, default=sorted, sort_keys=True)
