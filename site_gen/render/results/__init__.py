"""What pages show of one run of a demo, whether a build or the reader's browser has made that run.

Start at `run_view.py`. `slots.py` lists the places of a page that a run fills. The browser runs this code
too, so it imports only the standard library, Jinja and the modules that `demo/browser_files.py` lists.
"""
