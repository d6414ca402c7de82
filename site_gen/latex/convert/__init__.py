"""Converts the LaTeX of glossary terms and symbols to Markdown.

Start with `entries.py`. `converter.py` parses LaTeX into nodes and calls a function from `rules/` for each.
The rules return the pieces defined in `pieces.py`, which `markdown.py` joins into text.
"""
