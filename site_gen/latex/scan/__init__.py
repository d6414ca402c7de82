"""Reads LaTeX files and collects their terms, macros and settings in a `LatexDocument`.

Start with `scanner.py`. `source.py` defines `Source` and the argument signatures that the whole importer
uses.
"""
