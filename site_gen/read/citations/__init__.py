"""Reads `references.bib`, and formats the works that entries cite.

Start at `bibliography`, which parses the records. `works` formats one record, and `bibtex_text` converts the
LaTeX in its fields.
"""
