"""The page of a demo: its code, outputs, files and prose.

Start at `page.py`, which lists the addresses, and at `showcase.py`, which pairs a demo with its result.
`markup/` converts and sanitizes the demo's Markdown, reStructuredText and HTML.
"""
