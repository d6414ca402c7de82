"""Parses the Markdown of entries, and checks its links, citations, values and formulas.

Start at `parsed`, which defines `Prose`. `syntax`, `boxes`, `mistyped` and `foreign` hold the markdown-it
rules, `names` resolves links to entries, and `references` reports what cannot be resolved.
"""
