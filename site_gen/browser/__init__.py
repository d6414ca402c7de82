"""Runs a demo in the reader's browser, under Pyodide, with the code with which a build runs and shows it.

`assets/browser/worker.js` calls the steps of `session.py`. `edits.py` puts the reader's code into the script,
`packages.py` installs what that needs, and `report.py` turns a run into what fills the slots of a page.
"""
