"""The printable dictionary: each entry as PDF and as LaTeX, and all entries as a book.

Start at `files.py`. `prose.py` converts Markdown and `formula.py` converts MathML, both through a `Notation`,
which writes Typst or LaTeX. Formulas come from the MathML and not from the typed TeX, so whatever a page can
show also compiles.
"""
