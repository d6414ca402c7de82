"""Renders the parsed prose of entries as HTML, Markdown or plain text.

Start at `text.py`, on which `html.py` and `markdown.py` build. `evidence.py` looks up the checks and values
that prose takes from demos.
"""
