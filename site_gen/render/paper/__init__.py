"""The dictionary on paper: each entry as PDF and as LaTeX, and all of them as a book.

`prose.py` walks Markdown and `formula.py` walks MathML. Both are spelled in a `Notation`, Typst or LaTeX.
Formulas come from the MathML and not from what was typed, so whatever a page can show also compiles.
"""
