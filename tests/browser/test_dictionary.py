"""The one test that builds our whole dictionary: every demo has to give its page's results in the browser."""

import json
import shutil

import pytest
from support import PROGRAMS, REPOSITORY, serving, succeed

# All demos run in one worker, which spares each of them the start of Python.
COMPARE = """async ([name, folder]) => {
  const { PythonWorker } = await import("/assets/site-gen/browser/python-worker.js");
  window.worker ??= new PythonWorker(folder, () => {});
  const load = (url) => fetch(new URL(url, `${location.origin}/terms/`));
  const bytesOf = async (url) => (await load(url)).arrayBuffer();
  const manifest = await (await load(`${name}.browser.txt`)).json();
  const { language } = await (await load(manifest.settings)).json();
  const [code, ...inputs] = await Promise.all([manifest.python, ...manifest.inputs].map(bytesOf));
  await worker.call("load", { pickled: manifest.pickled, language, code, inputs });
  return worker.call("compare");
}"""


@pytest.mark.slow
def test_every_demo_of_our_dictionary_agrees_in_the_browser(browser, pyodide_folder, tmp_path):
    dictionary = tmp_path / "dictionary"
    for folder in ["entries", "demos", "docs", "translations"]:
        shutil.copytree(REPOSITORY / folder, dictionary / folder)
    for file in ["mkdocs.yml", "symbols.yaml"]:
        shutil.copy(REPOSITORY / file, dictionary)
    succeed(PROGRAMS / "site-gen", "build", cwd=dictionary)
    (dictionary / "site/python").symlink_to(pyodide_folder)
    names = sorted(script.stem for script in dictionary.glob("demos/*.py"))
    assert len(names) >= 65

    disagreements = {}
    with serving(dictionary / "site") as url, browser.new_page() as page:
        page.goto(url)
        for name in names:
            comparison = json.loads(page.evaluate(COMPARE, [name, f"{url}python/"]))
            if not comparison["agrees"]:
                disagreements[name] = comparison["error"] or "other results"
    assert not disagreements
