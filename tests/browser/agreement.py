"""Runs many demos of a built site unchanged in one Python in the browser, which spares each its start."""

import json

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


def disagreements(page, site_url, pyodide_url, names):
    """The error, or else "other results", of each of these demos that does not agree with its page."""
    page.goto(site_url)
    found = {}
    for name in names:
        comparison = json.loads(page.evaluate(COMPARE, [name, pyodide_url]))
        if not comparison["agrees"]:
            found[name] = comparison["error"] or "other results"
    return found
