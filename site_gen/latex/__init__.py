"""Imports LaTeX glossaries as entry files. A build never imports this package.

Start with `importer.py`, which decides what to import, and `single_import.py`. `scan/` reads the definitions,
`convert/` turns them into Markdown, `pictures/` makes the figures, and `merge/` writes the result without
losing anyone's edits. `languages/` describes babel's languages.
"""
