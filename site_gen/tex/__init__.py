"""Everything about TeX that does not depend on a dictionary. Reading, rendering and importing all use it.

`delimiters` finds formulas in text. `macros` parses definitions, `expansion` writes their uses out,
`respelling` replaces what math-core lacks, and `typesetter` has math-core turn the result into MathML.
`plain_text` turns MathML into one line of text, and `from_unicode` spells text as LaTeX.
`literal` spells a string that a book quotes.
"""
