"""The forms in which readers download a demo.

Start at `script.py` or `notebook.py`. `first_cell.py` writes a notebook's setup cell, which includes the
source of `notebook_figures.py`, and `archives.py` makes zip files.
"""
